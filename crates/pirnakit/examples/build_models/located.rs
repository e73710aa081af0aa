//! The models that use coordinates.

use std::collections::HashSet;
use std::sync::Arc;

use pirnakit::Result;
use pirnakit::evaluate::{Evaluation, Protocol, Sampling, Split, cross_validate, draw, score_model};
use pirnakit::features::References;
use pirnakit::genome::Assembly;
use pirnakit::model::{
    MethodName, Model, PredictOptions, Predictor, Provenance, TrainOptions, TrainingData, train,
};
use pirnakit::runtime::{DEFAULT_SEED, seeded};
use pirnakit::sequence::fingerprint;

use crate::data::Data;

pub struct Species {
    name: &'static str,
    assembly: &'static str,
    /// The rows of each class in Brayet et al. 2014.
    paper_size: usize,
    credit: &'static str,
}

pub const HUMAN: Species = Species {
    name: "human",
    assembly: "hg38",
    paper_size: 7500,
    credit: "piRNABank, DASHR and RNAcentral (piRNAs); miRBase, GtRNAdb and RefSeq (negatives); UCSC (assembly)",
};

pub const FLY: Species = Species {
    name: "fly",
    assembly: "dm6",
    paper_size: 5000,
    credit: "piRNAdb (piRNAs); miRBase, GtRNAdb and RefSeq (negatives); UCSC (assembly)",
};

pub fn pirpred(species: &Species, data: &Data) -> Result<Model> {
    let options = TrainOptions { method: Some(MethodName::Pirpred), ..TrainOptions::default() };
    let purpose =
        format!("piRPred as published, for {} sequences with {} coordinates", species.name, species.assembly);
    build(
        species,
        &options,
        Sampling { sample: Some(species.paper_size), match_length: false },
        purpose,
        data,
    )
}

pub fn best(species: &Species, data: &Data) -> Result<Model> {
    let options = TrainOptions { without: vec!["length".to_owned()], ..TrainOptions::default() };
    let purpose =
        format!("{} sequences with {} coordinates, or with --genome", species.name, species.assembly);
    build(species, &options, Sampling { sample: None, match_length: true }, purpose, data)
}

fn figures(evaluation: &Evaluation) -> String {
    format!("accuracy {:.3}, AUC {:.3}", evaluation.metrics.mean.accuracy, evaluation.metrics.mean.auc)
}

fn build(
    species: &Species,
    options: &TrainOptions,
    sampling: Sampling,
    purpose: String,
    data: &Data,
) -> Result<Model> {
    let table = format!("labelled/{}_{}", species.name, species.assembly);
    let references = References {
        assembly: Assembly::built_in(species.assembly).cloned().map(Arc::new),
        ..References::default()
    };
    let all = TrainingData::new(data.rows(&format!("{table}.tsv.gz"))?)?;
    let drawn = draw(&all, sampling, &mut seeded(DEFAULT_SEED))?;

    let (rows, job) = (drawn.rows(), &data.job);
    let (test, training): (Vec<usize>, Vec<usize>) =
        (0..rows.len()).partition(|&row| fingerprint(&rows.sequences[row]).is_multiple_of(5));
    let on_four_fifths = train(&TrainingData::new(rows.select(&training))?, options, &references, job)?;
    let predictor =
        Predictor::new(Arc::new(on_four_fifths), PredictOptions { raw: true, ..PredictOptions::default() })?;
    let score =
        |rows| score_model(&TrainingData::new(rows)?, "", &predictor, Sampling::default(), DEFAULT_SEED, job);
    let tested: HashSet<&[u8]> = test.iter().map(|&row| &rows.sequences[row]).collect();
    let all_loci = data.rows(&format!("{table}.all_loci.tsv.gz"))?;
    let with_all_loci: Vec<usize> =
        (0..all_loci.len()).filter(|&row| tested.contains(&all_loci.sequences[row])).collect();
    let strict = Protocol {
        split: Split::Blocks,
        sampling: Sampling { match_length: true, ..sampling },
        ..Protocol::default()
    };
    let in_new_regions =
        cross_validate(&all, &[(String::new(), options.clone())], &strict, &references, job)?;

    let matched = if sampling.match_length { ", with matched lengths" } else { "" };
    let provenance = Provenance {
        purpose,
        trained_on: format!("{} database piRNAs against exon pieces, miRNAs and tRNA 5' ends, one locus each{matched}", species.name),
        credit: species.credit.to_owned(),
        held_out: vec![
            format!("a random fifth, by a model trained on the rest: {}", figures(&score(rows.select(&test))?)),
            format!("the same rows with all their loci, as --genome finds them: {}", figures(&score(all_loci.select(&with_all_loci))?)),
            format!("1 Mb regions that training never saw, at matched lengths: {}", figures(&in_new_regions)),
        ],
        not_for: "other species or assemblies; raw libraries, where it has met no degradation fragments (use `pirnakit run`)".to_owned(),
    };
    Ok(train(&drawn, options, &references, job)?.with_provenance(provenance))
}
