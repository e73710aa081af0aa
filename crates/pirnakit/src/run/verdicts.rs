//! Gathering each sequence's evidence, and giving it a class and a verdict.

use rayon::prelude::*;

use super::screened::Exclusion;
use super::{CallCounts, Findings};
use crate::cluster::verdict::{Evidence, Joint, Priors};
use crate::io::Rows;
use crate::library::bias::count_cap;
use crate::library::complement::{self, Antisense};
use crate::library::transposons::SIRNA_SIZES;
use crate::model::Predictor;
use crate::search::Class;
use crate::sequence::is_unambiguous;
use crate::{Job, Result};

const ROWS_PER_BATCH: usize = 1 << 14;

/// The classes of kept reads, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReadClass {
    SpikeIn,
    Screened(Class),
    PiRna,
    SiRna,
    Transposon,
    Other,
    Unplaced,
}

impl ReadClass {
    pub fn all() -> impl Iterator<Item = Self> {
        let rest = [Self::PiRna, Self::SiRna, Self::Transposon, Self::Other, Self::Unplaced];
        [Self::SpikeIn].into_iter().chain(Class::ALL.map(Self::Screened)).chain(rest)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SpikeIn => "spike-in",
            Self::Screened(class) => class.name(),
            Self::PiRna => "piRNA",
            Self::SiRna => "siRNA",
            Self::Transposon => "other transposon",
            Self::Other => "other",
            Self::Unplaced => "unplaced",
        }
    }
}

/// What is said of one sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub class: ReadClass,
    pub evidence: Evidence,
    /// Of the clusters that hold it, the one with the most unique reads.
    pub cluster: Option<u32>,
    /// The model's probability and the joint verdict, unless a rule has decided before them.
    pub weighed: Option<(f32, Joint)>,
}

impl Verdict {
    pub fn is_pirna(&self) -> bool {
        self.class == ReadClass::PiRna
    }
}

/// The verdict on every sequence of the pool.
pub(super) struct Verdicts {
    pub rows: Vec<Verdict>,
    /// False if there is no genome and the library is too deep for a partner to mean anything.
    pub knows_partners: bool,
    /// The candidates without an ambiguous base, until they are weighed.
    unweighed: Vec<usize>,
}

impl Verdicts {
    /// In libraries without a sign of piRNAs, only the sequences of clusters can be called.
    pub fn weigh(
        mut self,
        findings: &Findings,
        pirnas_found: bool,
        predictor: &Predictor,
        job: &Job,
    ) -> Result<Self> {
        let (pool, candidates) = (findings.pool, std::mem::take(&mut self.unweighed));
        job.check()?;
        let cap = count_cap(candidates.iter().map(|&row| pool.totals[row]));
        let described =
            |&row: &usize| (&pool.sequences[row], pool.totals[row].min(cap) as f64, self.rows[row].evidence);
        let priors = Priors::estimate(candidates.iter().map(described));
        let weighed: Vec<usize> =
            candidates.into_iter().filter(|&row| pirnas_found || self.rows[row].evidence.cluster).collect();
        job.begin("Judging sequences", Some(weighed.len() as u64));
        let judge = |batch: &[usize]| -> Result<Vec<f32>> {
            let rows = Rows::from_sequences(batch.iter().map(|&row| &pool.sequences[row]).collect());
            job.advance(batch.len() as u64)?;
            Ok(predictor.predict(&rows, job)?.iter().map(|verdict| verdict.probability as f32).collect())
        };
        let probabilities: Vec<Vec<f32>> =
            weighed.par_chunks(ROWS_PER_BATCH).map(judge).collect::<Result<_>>()?;
        for (row, probability) in weighed.into_iter().zip(probabilities.into_iter().flatten()) {
            self.rows[row].weighed = Some((probability, priors.join(probability, self.rows[row].evidence)));
        }
        self.rows
            .par_iter_mut()
            .enumerate()
            .for_each(|(row, verdict)| verdict.class = classify(findings, row, verdict));
        Ok(self)
    }

    /// Every sequence with its evidence, yet to be weighed.
    pub fn with_evidence(findings: &Findings) -> Self {
        let pool = findings.pool;
        let candidates: Vec<usize> =
            findings.candidates().filter(|&row| is_unambiguous(&pool.sequences[row])).collect();
        let bare = |row: usize| {
            let evidence = Evidence {
                unique: findings.hits.is_some_and(|hits| hits.count(row) == 1),
                transposon: findings
                    .transposons
                    .as_ref()
                    .is_some_and(|found| found.matches.first(row).is_some()),
                partner: findings.survey.as_ref().is_some_and(|survey| survey.has_partner(row)),
                ..Evidence::default()
            };
            Verdict { class: ReadClass::Other, evidence, cluster: None, weighed: None }
        };
        let mut rows: Vec<Verdict> = (0..pool.len()).into_par_iter().map(bare).collect();

        let mut clusters: Vec<_> = findings.calls.clusters.iter().zip(0..).collect();
        clusters.sort_by_key(|(measured, _)| measured.cluster.unique_reads);
        for (measured, index) in clusters {
            for &row in &measured.rows {
                (rows[row as usize].cluster, rows[row as usize].evidence.cluster) = (Some(index), true);
            }
        }

        let bases = |rows: &[usize]| -> Vec<&[u8]> { rows.iter().map(|&row| &pool.sequences[row]).collect() };
        let passed: Vec<usize> =
            findings.screened.passed_rows().filter(|&row| is_unambiguous(&pool.sequences[row])).collect();
        let sequences = bases(&passed);
        let overlaps = Antisense::new(&sequences).overlaps(&sequences);
        passed.iter().zip(overlaps).for_each(|(&row, overlaps)| rows[row].evidence.antisense = overlaps);

        let partners = findings.survey.is_none().then(|| complement::partners(&bases(&candidates))).flatten();
        let knows_partners = findings.survey.is_some() || partners.is_some();
        candidates
            .iter()
            .zip(partners.unwrap_or_default())
            .for_each(|(&row, partner)| rows[row].evidence.partner = partner);
        Self { rows, knows_partners, unweighed: candidates }
    }

    pub fn counts(&self) -> CallCounts {
        let called =
            || self.rows.iter().filter(|verdict| verdict.is_pirna()).filter_map(|verdict| verdict.weighed);
        let supported = called().filter(|(_, joint)| joint.is_supported).count() as u64;
        CallCounts { supported, sequence_only: called().count() as u64 - supported }
    }
}

fn classify(findings: &Findings, row: usize, verdict: &Verdict) -> ReadClass {
    let Evidence { transposon, antisense, .. } = verdict.evidence;
    match findings.screened.exclusions[row] {
        Some(Exclusion::SpikeIn) => ReadClass::SpikeIn,
        Some(Exclusion::Screen(finding)) => ReadClass::Screened(finding.class),
        None if verdict.weighed.is_some_and(|(_, joint)| joint.probability >= 0.5) => ReadClass::PiRna,
        None if SIRNA_SIZES.contains(&findings.pool.sequences[row].len()) && (transposon || antisense) => {
            ReadClass::SiRna
        }
        None if transposon => ReadClass::Transposon,
        None if findings.hits.is_some_and(|hits| hits.count(row) == 0) => ReadClass::Unplaced,
        None => ReadClass::Other,
    }
}
