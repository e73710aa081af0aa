//! The default model: sequence only, from databases and real reads, with matched lengths.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pirnakit::Result;
use pirnakit::evaluate::{Sampling, draw, score_model};
use pirnakit::features::References;
use pirnakit::genome::{ChromosomeId, Locus, Reference, Strand};
use pirnakit::internals::{ConsensusIndex, Screen};
use pirnakit::io::Rows;
use pirnakit::model::{Model, PredictOptions, Predictor, Provenance, TrainOptions, TrainingData, train};
use pirnakit::runtime::{DEFAULT_SEED, Random, seeded};
use pirnakit::sequence::{is_unambiguous, random_sequence};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::data::{Data, Sequence, rows_of};
use crate::overlap::{hold_out, overlap_groups};

const LENGTHS: RangeInclusive<usize> = 23..=32;
/// Fly reads of these lengths that match a transposon are taken as piRNAs; siRNAs are shorter.
const FLY_READ_LENGTHS: RangeInclusive<usize> = 23..=29;
const TESTED_READ_LENGTHS: RangeInclusive<usize> = 24..=29;
const TRANSPOSON_MISMATCHES: u8 = 2;
/// The deepest source gives no more pairs than this, so that no species rules the model.
const MOST_PAIRS: usize = 16_000;
/// Random genome pieces and uniformly random sequences each stand against this many ovary reads.
const BACKGROUND_PAIRS: usize = 5000;

/// Only what the model will be asked about: the screen answers for the rest.
fn judged(sequences: &[Sequence], lengths: RangeInclusive<usize>) -> Vec<Sequence> {
    let is_judged = |sequence: &&Sequence| {
        lengths.contains(&sequence.len())
            && is_unambiguous(sequence)
            && Screen::builtin().check(sequence).is_none()
    };
    sequences.iter().filter(is_judged).cloned().collect()
}

/// Positives and negatives from one source, paired by length.
fn pairs(positives: &[Sequence], negatives: &[Sequence], random: &mut Random) -> Result<Rows> {
    let (positives, negatives) = (judged(positives, LENGTHS), judged(negatives, LENGTHS));
    let known: HashSet<&Sequence> = positives.iter().collect();
    let mut rows = rows_of(&positives).labelled(true);
    rows.append(rows_of(negatives.iter().filter(|negative| !known.contains(negative))).labelled(false));
    Ok(draw(&TrainingData::new(rows)?, Sampling { sample: Some(MOST_PAIRS), match_length: true }, random)?
        .rows()
        .clone())
}

fn genome_piece(genome: &Reference, length: usize, random: &mut Random) -> Option<Sequence> {
    let longest = (0..).map(ChromosomeId).zip(genome.lengths()).max_by_key(|&(_, length)| length)?;
    let start = random.random_range(0..longest.1 - length as u64);
    let strand = if random.random() { Strand::Plus } else { Strand::Minus };
    genome.fetch(&Locus { chromosome: longest.0, start, end: start + length as u64, strand })
}

/// What training never saw.
struct HeldOut {
    mammalian_pirnas: Vec<Sequence>,
    database_pairs: Rows,
    embryo_transposon_reads: Vec<Sequence>,
    sperm: Vec<Sequence>,
}

pub fn build(data: &Data) -> Result<Model> {
    let mut random = seeded(DEFAULT_SEED);
    let (mut rows, mut database_pairs, mut mammalian_pirnas) = (Rows::default(), Rows::default(), Vec::new());
    for (is_mammal, pirnas, others) in [
        (
            true,
            &["human_hg38.tsv.gz", "human_pirnabank.fa.gz", "li2016_human.positive.fa.gz"][..],
            &["human_hg38.tsv.gz", "li2016_human.negative.fa.gz"][..],
        ),
        (true, &["li2016_mouse.positive.fa.gz"], &["li2016_mouse.negative.fa.gz"]),
        (false, &["fly_dm6.tsv.gz"], &["fly_dm6.tsv.gz"]),
    ] {
        let split = |names: &[&str], label| {
            let paths: Vec<String> = names.iter().map(|name| format!("labelled/{name}")).collect();
            data.sequences(&paths.iter().map(String::as_str).collect::<Vec<_>>(), label)
                .map(|sequences| hold_out(sequences, 8))
        };
        let (pirnas, others) = (split(pirnas, true)?, split(others, false)?);
        rows.append(pairs(&pirnas.0, &others.0, &mut random)?);
        database_pairs.append(pairs(&pirnas.1, &others.1, &mut random)?);
        mammalian_pirnas.extend(pirnas.1.into_iter().filter(|pirna| is_mammal && pirna.len() >= 24));
    }

    let transposons = data.reference("fly_dm3/transposons.fa.gz")?;
    let (index, mut matches) = (ConsensusIndex::new(&transposons)?, Vec::new());
    let mut is_transposon = |sequence: &Sequence| {
        index.best_matches(sequence, TRANSPOSON_MISMATCHES, &mut matches);
        !matches.is_empty()
    };
    let of_lengths = |names: &[&str], lengths: RangeInclusive<usize>| {
        data.reads(names).map(|reads| reads.into_keys().filter(move |read| lengths.contains(&read.len())))
    };
    let mut ovary: Vec<Sequence> =
        of_lengths(&["fly_ovary.fq.gz"], FLY_READ_LENGTHS)?.filter(&mut is_transposon).collect();
    ovary.shuffle(&mut random);
    let (sperm_training, sperm) = hold_out(of_lengths(&["fly_sperm.fq.gz"], FLY_READ_LENGTHS)?.collect(), 2);
    let fragments: Vec<Sequence> = sperm_training.into_iter().filter(|read| !is_transposon(read)).collect();
    let (against_background, against_fragments) = ovary.split_at(2 * BACKGROUND_PAIRS);
    rows.append(pairs(against_fragments, &fragments, &mut random)?);

    let genome = data.reference("fly_dm3/genome.fa.gz")?;
    let (first, second) = against_background.split_at(BACKGROUND_PAIRS);
    let pieces = first.iter().filter_map(|read| genome_piece(&genome, read.len(), &mut random));
    let mut background: Vec<Sequence> = pieces.filter(|piece| !is_transposon(piece)).collect();
    background.extend(second.iter().map(|read| random_sequence(read.len(), &mut random)));
    rows.append(pairs(against_background, &background, &mut random)?);

    let embryos = ["fly_embryo_1.fq.gz", "fly_embryo_2.fq.gz", "fly_embryo_3.fq.gz"];
    let embryo_transposon_reads = of_lengths(&embryos, TESTED_READ_LENGTHS)?.filter(is_transposon).collect();
    let sperm = sperm.into_iter().filter(|read| TESTED_READ_LENGTHS.contains(&read.len())).collect();

    // Tuned and calibrated on sequences that overlap none in training, as most that users bring will.
    rows.groups = overlap_groups(&rows.sequences.iter().collect::<Vec<_>>());
    let options = TrainOptions { without: vec!["length".to_owned()], ..TrainOptions::default() };
    let model = train(&TrainingData::new(rows.clone())?, &options, &References::default(), &data.job)?;
    let copy = Arc::new(Model::from_bytes("animal", &model.to_bytes()?)?);
    let held_out = HeldOut { mammalian_pirnas, database_pairs, embryo_transposon_reads, sperm };
    Ok(model.with_provenance(Provenance {
        purpose: "any animal, from the sequence alone".to_owned(),
        trained_on: "human, mouse and fly database piRNAs and transposon-derived fly ovary reads, against exon and ncRNA pieces, \
                     fly sperm fragments, genome pieces and simulated random sequences; lengths matched within each source"
            .to_owned(),
        credit: "piRNABank, DASHR, RNAcentral, piRNAdb and Li et al. 2016 (piRNAs); RefSeq, miRBase, GtRNAdb and Li et al. 2016 \
                 (negatives); the seqpac authors (fly reads, model-labelled by their match to the Bergman lab's transposons); UCSC (dm3)"
            .to_owned(),
        held_out: measure(&Predictor::new(copy, PredictOptions::default())?, held_out, &rows, data)?,
        not_for: "worm 21U-RNAs; plants, which have no piRNAs; proof that one sequence is a piRNA".to_owned(),
    }))
}

fn measure(predictor: &Predictor, held_out: HeldOut, training: &Rows, data: &Data) -> Result<Vec<String>> {
    let calls = |sequences: &[Sequence]| predictor.predict(&rows_of(sequences), &data.job);
    let called = |sequences: &[Sequence]| -> Result<String> {
        Ok(format!(
            "{:.1}%",
            100.0 * calls(sequences)?.iter().filter(|call| call.is_pirna()).count() as f64
                / sequences.len() as f64
        ))
    };
    let without_u = |sequences: &[Sequence]| {
        sequences.iter().filter(|sequence| sequence[0] != b'T').cloned().collect::<Vec<_>>()
    };
    let recall = |sequences: &[Sequence]| -> Result<String> {
        Ok(format!(
            "{} called ({} of those without a first U)",
            called(sequences)?,
            called(&without_u(sequences))?
        ))
    };
    let score = |rows| {
        score_model(&TrainingData::new(rows)?, "", predictor, Sampling::default(), DEFAULT_SEED, &data.job)
    };
    let against_sperm = |pirnas: &[Sequence]| -> Result<String> {
        let pirnas = judged(pirnas, LENGTHS);
        let known: HashSet<&Sequence> = pirnas.iter().collect();
        let mut rows = rows_of(&pirnas).labelled(true);
        rows.append(
            rows_of(judged(&held_out.sperm, LENGTHS).iter().filter(|read| !known.contains(read)))
                .labelled(false),
        );
        let evaluation = score(rows)?;
        Ok(format!(
            "AUC {:.3} (starts with U: {:.3})",
            evaluation.metrics.mean.auc, evaluation.baselines[0].metrics.mean.auc
        ))
    };
    let share_of_reads = |name: &str| -> Result<String> {
        let (sequences, reads): (Vec<Sequence>, Vec<u64>) = data.reads(&[name])?.into_iter().unzip();
        let called: u64 = calls(&sequences)?
            .iter()
            .zip(&reads)
            .filter(|(call, _)| call.is_pirna())
            .map(|(_, reads)| reads)
            .sum();
        Ok(format!("{:.2}%", 100.0 * called as f64 / reads.iter().sum::<u64>() as f64))
    };
    let trained: HashSet<&[u8]> = training.sequences.iter().collect();
    let new = |sequences: Vec<Sequence>| {
        sequences.into_iter().filter(|sequence| !trained.contains(&sequence[..])).collect::<Vec<_>>()
    };
    let library = |name: &str| -> Result<Vec<Sequence>> {
        Ok(new(judged(&data.reads(&[name])?.into_keys().collect::<Vec<_>>(), 26..=30)))
    };
    let embryo = new(held_out.embryo_transposon_reads.clone());
    let database = score(held_out.database_pairs.clone())?;
    let mut random = seeded(DEFAULT_SEED + 1);
    let uniform: Vec<Sequence> = (0..20_000).map(|row| random_sequence(24 + row % 9, &mut random)).collect();
    Ok(vec![
        format!("fly embryo transposon reads of 24-29 nt that are not in training: {}", recall(&embryo)?),
        format!(
            "the other half of the fly sperm sequences of 24-29 nt, which are no piRNAs: {} called",
            called(&held_out.sperm)?
        ),
        format!("those two against each other, after the screen: {}", against_sperm(&embryo)?),
        format!(
            "mammalian database piRNAs of 24 nt or more that overlap none in training: {}",
            recall(&held_out.mammalian_pirnas)?
        ),
        format!(
            "database piRNAs against negatives of their lengths: AUC {:.3}, calibration error {:.3}",
            database.metrics.mean.auc,
            database.methods[0].calibration_error.unwrap_or(f64::NAN)
        ),
        format!("a mouse piRNA library, 26-30 nt: {}", recall(&library("mouse_pipipes.bed2.gz")?)?),
        format!(
            "a cockroach library, far from any training species, 26-30 nt: {}",
            recall(&library("cockroach.bam")?)?
        ),
        format!(
            "reads called in libraries without piRNAs: {} in bovine serum, {} in human miRNAs",
            share_of_reads("bovine_serum.trimmed.fq.gz")?,
            share_of_reads("human_mirna_library.fq.gz")?
        ),
        format!("simulated random sequences of 24-32 nt: {} called", called(&uniform)?),
    ])
}
