//! Tables 2 and 3 of Seyeddokht et al. 2016, and their choice of kernel and γ.

use pirnakit::Result;
use pirnakit::evaluate::{Protocol, Sampling, draw};
use pirnakit::model::TrainingData;
use pirnakit::runtime::{DEFAULT_SEED, seeded};
use serde_json::json;

use crate::page::{NONE, Page, published};
use crate::published::{BEST_GAMMAS, SEYEDDOKHT_ROWS, SEYEDDOKHT_TABLE_2, SEYEDDOKHT_TABLE_3};
use crate::study::{DEFAULT, Dataset, Study, candidate};

const FOLDS: usize = 10;
const KERNELS: [&str; 4] = ["linear", "polynomial", "sigmoid", "rbf"];
const GAMMAS: [&str; 9] = ["0.001", "0.005", "0.01", "0.02", "0.04", "0.06", "0.08", "0.2", "1"];
const ONE_CLASS: &str = "rbf, one-class";

/// As many rows of each class as the paper has.
fn papers_sample(dataset: &Dataset, most_rows: usize) -> Result<Dataset> {
    let of_class = |label: bool| {
        let sample = Some(SEYEDDOKHT_ROWS[usize::from(label)].min(most_rows));
        let drawn = draw(&dataset.data, Sampling { sample, match_length: false }, &mut seeded(DEFAULT_SEED))?;
        let rows = drawn.rows();
        Ok::<_, pirnakit::Error>(
            rows.select(&Vec::from_iter((0..rows.len()).filter(|&row| rows.labels[row] == label))),
        )
    };
    let mut rows = of_class(true)?;
    rows.append(of_class(false)?);
    Ok(Dataset {
        data: TrainingData::new(rows)?,
        name: dataset.name.clone(),
        references: dataset.references.clone(),
        ..*dataset
    })
}

fn unpublished(name: &str) -> [String; 3] {
    [name, name, NONE].map(String::from)
}

pub fn tables(study: &Study, dataset: &Dataset, page: &mut Page) -> Result<()> {
    page.text("### Table 2: the feature subsets");
    let dataset = papers_sample(dataset, study.most_rows)?;
    let protocols = study.protocols(&dataset, FOLDS, usize::MAX);
    let subsets = SEYEDDOKHT_TABLE_2.map(|(subset, ..)| candidate(subset, json!({"features": subset})));
    let kernels = KERNELS.map(|kernel| candidate(kernel, json!({"method": "seyeddokht", "kernel": kernel})));
    let rivals = [
        candidate("zhang", json!({"method": "zhang"})),
        candidate("pibomd", json!({"method": "pibomd"})),
        candidate("km", json!({"kernels": ["km"]})),
        candidate(ONE_CLASS, json!({"one_class": true})),
        candidate(DEFAULT, json!({})),
    ];
    let results = study.compare(&dataset, &[&subsets[..], &kernels, &rivals].concat(), &protocols)?;
    let rules: Vec<_> = results.0[0].baselines.iter().map(|rule| unpublished(&rule.name)).collect();

    page.text(format!("The data is {}. To match lengths, long negatives are cut into pieces, and those of one RNA stay in one fold.", dataset.name));
    page.sizes(&results);
    let rows = SEYEDDOKHT_TABLE_2.map(|(subset, holds, figures)| {
        [format!("{subset}: {holds}"), subset.to_owned(), published(&figures)]
    });
    let all = [["All 48", "rbf", NONE].map(String::from)];
    page.comparison("Features", &["ACC", "MCC", "SP"], &[&rows[..], &all, &rules].concat(), &results);

    page.text("### Table 3: other methods");
    page.text("The paper's negatives have no loci, so of piRPred only Km can run on them. The figures that it gives for piRPred are those of Zhang's method in Brayet's Table 1.");
    let rows = SEYEDDOKHT_TABLE_3.iter().zip(["zhang", "pibomd", "km", "S4"]);
    let rows: Vec<_> = rows
        .map(|((label, figures), name)| [label.to_string(), name.to_owned(), published(figures)])
        .collect();
    page.comparison(
        "Method",
        &["ACC", "SP", "SE"],
        &[rows, vec![unpublished(DEFAULT)], rules].concat(),
        &results,
    );
    page.margins(&results);

    page.text("### The kernel function");
    page.text(
        "On all 48 features. The paper gives this comparison and the next as plots, and names only the best.",
    );
    let rows =
        KERNELS.map(|kernel| [kernel, kernel, if kernel == "rbf" { "best" } else { NONE }].map(String::from));
    page.comparison("Kernel", &["ACC"], &[&rows[..], &[unpublished(ONE_CLASS)]].concat(), &results);
    sweep_over_gamma(study, &dataset, &protocols, page)
}

fn sweep_over_gamma(
    study: &Study,
    dataset: &Dataset,
    protocols: &[Protocol; 2],
    page: &mut Page,
) -> Result<()> {
    page.text("### γ of the Gaussian kernel");
    let (_, options) = candidate("", json!({"method": "seyeddokht"}));
    let results = study.sweep(dataset, &options, &format!("gamma={}", GAMMAS.join(",")), protocols)?;
    let rows = GAMMAS.iter().zip(&results.0[0].methods);
    let rows = rows.map(|(gamma, outcome)| {
        [*gamma, &outcome.name, if BEST_GAMMAS.contains(gamma) { "best" } else { NONE }].map(String::from)
    });
    page.comparison("γ", &["ACC"], &Vec::from_iter(rows), &results);
    page.sweep_plots("gamma", &results);
    Ok(())
}
