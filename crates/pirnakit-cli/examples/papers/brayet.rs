//! Tables 1 and 2 of Brayet et al. 2014, and their sweep over the k of Kn.

use std::sync::Arc;

use pirnakit::Result;
use pirnakit::evaluate::{Protocol, Sampling, draw, hold_out, score_model};
use pirnakit::model::{PredictOptions, Predictor, TrainOptions, train};
use pirnakit::runtime::seeded;
use serde_json::json;

use crate::page::{NONE, Page, published};
use crate::published::{BRAYET_TABLE_1, BRAYET_TABLE_2, NEW_PIRNAS};
use crate::study::{DEFAULT, Dataset, Study, candidate};

const FOLDS: usize = 5;
const MEASURES: [&str; 4] = ["ACC", "SP", "SE", "PPV"];
const NEIGHBOURS: [usize; 8] = [1, 2, 3, 4, 8, 16, 27, 50];
/// Kn has 1,275 features at k = 50, which at the paper's sizes would take longer than all else together.
const SWEEP_SAMPLE: usize = 2000;

pub fn table_1(study: &Study, dataset: &Dataset, page: &mut Page) -> Result<()> {
    page.text(format!("### Table 1, {}: cross-validation", dataset.name));
    let options = [
        json!({"kernels": ["km"]}),
        json!({"kernels": ["kd"]}),
        json!({"kernels": ["kn"]}),
        json!({"method": "pirpred", "fusion": "mean"}),
        json!({"method": "pirpred", "fusion": "gmkl"}),
        json!({"method": "zhang"}),
    ];
    let others =
        [("Liu et al. (Pibomd)", "pibomd"), ("Seyeddokht et al.", "seyeddokht"), (DEFAULT, "default")];
    let in_paper = BRAYET_TABLE_1.iter().zip(options).map(|((name, _), options)| candidate(name, options));
    let mut candidates: Vec<_> =
        in_paper.chain(others.map(|(name, method)| candidate(name, json!({"method": method})))).collect();
    candidates.retain(|(name, _)| dataset.has_loci() || !(name.contains("Kd") || name.contains("Kn")));
    let results =
        study.compare(dataset, &candidates, &study.protocols(dataset, FOLDS, dataset.species.sample()))?;

    let in_paper = BRAYET_TABLE_1.iter().map(|(name, by_species)| {
        let [accuracy, sd, rest @ ..] = by_species[dataset.species as usize];
        (*name, format!("{accuracy:.2} ± {sd:.2} / {}", published(&rest)))
    });
    let unpublished = others
        .iter()
        .map(|(name, _)| *name)
        .chain(results.0[0].baselines.iter().map(|rule| rule.name.as_str()));
    let rows = in_paper.chain(unpublished.map(|name| (name, NONE.to_owned())));
    let rows: Vec<_> = rows.map(|(name, published)| [name.to_owned(), name.to_owned(), published]).collect();
    page.sizes(&results);
    page.comparison("Method", &MEASURES, &rows, &results);
    page.margins(&results);
    Ok(())
}

pub fn table_2(study: &Study, datasets: &[Dataset], page: &mut Page) -> Result<()> {
    page.text("### Table 2: new piRNAs");
    page.text(
        "Each method is trained on one sample and judges piRNAs that are not in it; under the strict protocol they lie in other blocks. \
         Calling everything would score 1, so our columns add the specificity on as many new negatives.",
    );
    let mut rows = Vec::new();
    for dataset in datasets {
        let [pirpred, server, zhang] = BRAYET_TABLE_2.map(|(name, called)| {
            let called = called[dataset.species as usize];
            (name, format!("{called} of {NEW_PIRNAS}, {:.2}", called as f64 / NEW_PIRNAS as f64))
        });
        let methods = [
            (pirpred, if dataset.has_loci() { Ok("pirpred") } else { Err("no loci") }),
            (server, Err("we have neither its model nor its training data")),
            (zhang, Ok("zhang")),
            ((DEFAULT, NONE.to_owned()), Ok("default")),
        ];
        // One fold is held out, so there are as many as leave it the paper's number of piRNAs.
        let folds = (dataset.data.class_sizes()[1] / NEW_PIRNAS).max(3);
        let protocols = study.protocols(dataset, folds, dataset.species.sample());
        for ((name, published), method) in methods {
            let ours = match method {
                Ok(method) => {
                    let (_, options) = candidate(name, json!({"method": method}));
                    protocols
                        .iter()
                        .map(|protocol| judge_new(study, dataset, &options, protocol))
                        .collect::<Result<_>>()?
                }
                Err(reason) => vec![format!("cannot be rerun: {reason}"), NONE.to_owned()],
            };
            rows.push([vec![dataset.name.clone(), name.to_owned(), published], ours].concat());
        }
    }
    page.table(&["Data", "Method", "Published: called, SE", "Ours", "Strict"], rows);
    Ok(())
}

fn judge_new(
    Study { job, .. }: &Study,
    dataset: &Dataset,
    options: &TrainOptions,
    protocol: &Protocol,
) -> Result<String> {
    let (training, test) = hold_out(&dataset.data, protocol)?;
    let model = train(
        &draw(&training, protocol.sampling, &mut seeded(protocol.seed))?,
        options,
        &dataset.references,
        job,
    )?;
    let predictor =
        Predictor::new(Arc::new(model), PredictOptions { raw: true, ..PredictOptions::default() })?;
    let sampling = Sampling { sample: Some(NEW_PIRNAS), ..protocol.sampling };
    let scored = score_model(&test, "", &predictor, sampling, protocol.seed, job)?;
    let (mean, all) = (scored.metrics.mean, scored.positives);
    Ok(format!(
        "{:.0} of {all}, {:.3} (SP {:.3})",
        mean.sensitivity * all as f64,
        mean.sensitivity,
        mean.specificity
    ))
}

pub fn sweep_over_k(study: &Study, dataset: &Dataset, page: &mut Page) -> Result<()> {
    page.text(format!("### Kn alone at each k, {}", dataset.name));
    if !dataset.has_loci() {
        page.text("Cannot be rerun: no loci.");
        return Ok(());
    }
    let sweep = format!("k={}", NEIGHBOURS.map(|k| k.to_string()).join(","));
    let (_, options) = candidate("Kn", json!({"kernels": ["kn"]}));
    let results = study.sweep(dataset, &options, &sweep, &study.protocols(dataset, FOLDS, SWEEP_SAMPLE))?;
    let [accuracy, _, specificity, sensitivity, ppv] = BRAYET_TABLE_1[2].1[dataset.species as usize];
    let row = |(k, outcome): (&usize, &pirnakit::evaluate::Outcome)| {
        let figures =
            if *k == 4 { published(&[accuracy, specificity, sensitivity, ppv]) } else { NONE.to_owned() };
        [k.to_string(), outcome.name.clone(), figures]
    };
    page.text("The paper gives this sweep as a plot, and finds accuracy stable from k = 4. Our sample is smaller than in Table 1, to save time.");
    page.sizes(&results);
    page.comparison(
        "k",
        &MEASURES,
        &Vec::from_iter(NEIGHBOURS.iter().zip(&results.0[0].methods).map(row)),
        &results,
    );
    page.sweep_plots(&format!("k-{}", dataset.name), &results);
    Ok(())
}
