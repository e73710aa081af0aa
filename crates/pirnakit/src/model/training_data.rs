//! Labelled rows, and what they must be before a method can be trained on them.

use std::path::Path;

use super::requirements::{check_genome, check_located, check_references};
use super::{Learner, Method};
use crate::features::{Needs, References};
use crate::genome::Locus;
use crate::io::Rows;
use crate::sequence::Distinct;
use crate::sequence::fingerprint;
use crate::{Error, Result};

/// Three inner folds need this many rows of each class to say anything.
const LEAST_ROWS_PER_CLASS: usize = 6;
/// Published sets hold a few sequences in both classes; more than this share is a mix-up of files.
const MAX_CONTRADICTED_SHARE: f64 = 0.002;
/// A greater gap between the classes' shares of rows with several loci is worth a warning.
const MAX_MULTI_LOCUS_GAP: f64 = 0.1;

/// Labelled rows that are free of contradictions.
pub struct TrainingData {
    rows: Rows,
    notes: Vec<String>,
}

impl TrainingData {
    /// Checks the labels, and leaves out empty sequences and the odd one that is in both classes.
    pub fn new(mut rows: Rows) -> Result<Self> {
        if rows.is_empty() {
            return Err(Error::Data("the labelled data holds no sequences".to_owned()));
        } else if rows.labels.len() != rows.len() {
            let message =
                "no labels: give a table with a 'label' column (1 or 0), or --positive and --negative";
            return Err(Error::in_file(&rows.source, message));
        }
        let distinct = Distinct::new(rows.len(), |row| &rows.sequences[row]);
        let mut classes_seen = vec![[false; 2]; distinct.firsts.len()];
        for (&place, &label) in distinct.places.iter().zip(&rows.labels) {
            classes_seen[place as usize][usize::from(label)] = true;
        }
        let (filled, empty): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&row| !rows.sequences[row].is_empty());
        let (contradicted, kept): (Vec<usize>, Vec<usize>) =
            filled.into_iter().partition(|&row| classes_seen[distinct.places[row] as usize] == [true; 2]);
        let mut notes = Vec::new();
        if let Some(&row) = contradicted.first() {
            let (sequence, count) = (rows.sequences[row].escape_ascii(), contradicted.len());
            let fault = format!("{count} rows hold a sequence that is in both classes, such as {sequence}");
            if count as f64 > MAX_CONTRADICTED_SHARE * rows.len() as f64 {
                return Err(rows.error(row, format!("{fault}; remove them from one class")));
            }
            notes.push(format!("{fault}; they are left out"));
        }
        if !empty.is_empty() {
            notes.push(format!("{} rows hold no sequence; they are left out", empty.len()));
        }
        if kept.len() < rows.len() {
            rows = rows.select(&kept);
        }
        Ok(Self { rows, notes })
    }

    /// The rows.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// What was left out and why, for the user.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The number of negatives and of positives.
    pub fn class_sizes(&self) -> [usize; 2] {
        [false, true].map(|class| self.rows.labels.iter().filter(|&&label| label == class).count())
    }

    /// The number of negatives and of positives whose loci pass `test`.
    fn count_by_class(&self, test: fn(&[Locus]) -> bool) -> [usize; 2] {
        let rows = || self.rows.loci.iter().zip(&self.rows.labels);
        [false, true].map(|class| rows().filter(|&(loci, &label)| label == class && test(loci)).count())
    }

    /// The rows with one seeded locus each, if `method` takes one and any row has more. In most labelled
    /// sets only piRNAs have several, so their number would give the label away.
    pub(crate) fn with_one_locus(&self, method: &Method) -> Option<Self> {
        let pick = |(sequence, loci): (&[u8], &[Locus])| {
            // A hash, so that the order of a table's rows does not matter.
            let numbers = [method.seed, fingerprint(sequence)].map(u64::to_le_bytes);
            let rank = |locus: &Locus| {
                fingerprint([numbers[0], numbers[1], locus.start.to_le_bytes()].as_flattened())
            };
            Vec::from_iter(loci.iter().copied().min_by_key(rank))
        };
        (method.takes_one_locus() && self.rows.loci.iter().any(|loci| loci.len() > 1)).then(|| {
            let loci = self.rows.sequences.iter().zip(self.rows.loci.iter()).map(pick).collect();
            self.derive(Rows { loci, ..self.rows.clone() }, None)
        })
    }

    /// A warning if `method` takes every locus, and their number tells the classes apart.
    pub(crate) fn loci_warning(&self, method: &Method) -> Option<String> {
        let (several, sizes) = (self.count_by_class(|loci| loci.len() > 1), self.class_sizes());
        let [others, pirnas] = [0, 1].map(|class| several[class] as f64 / sizes[class] as f64);
        (method.uses_loci() && !method.takes_one_locus() && (pirnas - others).abs() > MAX_MULTI_LOCUS_GAP).then(|| {
            format!(
                "{:.0}% of the piRNAs and {:.0}% of the others have several loci, so {} can score by their number; \
                 give one locus for each sequence",
                100.0 * pirnas,
                100.0 * others,
                method.name
            )
        })
    }

    /// What the user gave that `method` will not use.
    pub(crate) fn unused_by(&self, method: &Method, references: &References) -> Vec<String> {
        let mut unused = Vec::new();
        let bare = self.count_by_class(<[_]>::is_empty);
        if self.rows.has_loci() && bare != [0, 0] && !method.uses_loci() {
            let bare_class =
                (0..2).find(|&class| bare[class] > 0 && bare[class] == self.class_sizes()[class]);
            unused.push(match bare_class {
                Some(class) => format!(
                    "the {} have no loci, so the sequences alone are used; to use loci, give --genome, or make \
                     one located table with `pirnakit negatives --with-positives`",
                    ["negatives", "piRNAs"][class]
                ),
                None => format!(
                    "a locus is missing in {} of the rows, so the sequences alone are used; remove those to use loci",
                    bare[0] + bare[1]
                ),
            });
        }
        if references.unlabelled.is_some()
            && !method.feature_sets().any(|set| set.has("kn") || set.has("neighbourhood"))
        {
            unused
                .push("--unlabelled is not used, since these features have no genomic neighbours".to_owned());
        }
        unused
    }

    /// Other rows drawn from these, with a note on how.
    pub(crate) fn derive(&self, rows: Rows, note: Option<String>) -> Self {
        Self { rows, notes: self.notes.iter().cloned().chain(note).collect() }
    }

    /// The sources without their folders, which a shared model should not give away.
    pub(super) fn file_names(&self) -> String {
        let name = |source| Path::new(source).file_name().unwrap_or_default().to_string_lossy();
        self.rows.source.split(" or ").map(name).collect::<Vec<_>>().join(" and ")
    }

    /// Fails unless `method` can be trained on these rows.
    pub(crate) fn check_for(&self, method: &Method, references: &References) -> Result<()> {
        let (rows, needs) = (&self.rows, method.needs()?);
        let is_one_class = matches!(method.learner, Learner::OneClass { .. });
        match self.class_sizes() {
            [0, positives] if is_one_class && positives >= LEAST_ROWS_PER_CLASS => {}
            [0, _] if !is_one_class => {
                return Err(Error::in_file(
                    &rows.source,
                    "only one class: every row is a piRNA; add negatives, or use --one-class",
                ));
            }
            [_, 0] => {
                return Err(Error::in_file(&rows.source, "only one class: no row is labelled as a piRNA"));
            }
            [negatives, positives] if negatives.min(positives) < LEAST_ROWS_PER_CLASS => {
                let message = format!(
                    "too few rows: {positives} piRNAs and {negatives} others, where each class needs {LEAST_ROWS_PER_CLASS}"
                );
                return Err(Error::in_file(&rows.source, message));
            }
            _ => {}
        }
        if !needs.include(Needs::LOCI) {
            return check_references(needs, references);
        }
        // A locus that only one class lacks would give the label away.
        if let Some(row) = rows.loci.iter().position(<[_]>::is_empty) {
            let message = "this method needs a locus for every row (columns chrom, start, end, strand); \
                           add them, give --genome, or use the sequence alone with --kernels km";
            return Err(rows.error(row, message));
        }
        if let (Some(genome), Some(assembly)) = (&references.genome, &references.assembly) {
            check_genome(genome, assembly)?;
        }
        check_references(needs, references)?;
        [rows]
            .into_iter()
            .chain(references.unlabelled.as_deref())
            .try_for_each(|rows| check_located(rows, references))
    }
}
