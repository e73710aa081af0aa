//! What rows must be before a method can use them, with messages that say what to do.

use std::path::Path;

use foldhash::HashMap;

use super::{Learner, Method};
use crate::features::{Needs, References};
use crate::genome::{Assembly, Reference};
use crate::io::Rows;
use crate::{Error, Result};

/// Three inner folds need this many rows of each class to say anything.
pub(crate) const LEAST_ROWS_PER_CLASS: usize = 6;
/// Published sets hold a few sequences in both classes; more than this share is a mix-up of files.
const MAX_CONTRADICTED_SHARE: f64 = 0.002;
/// This many loci, with none on a sequence that the assembly knows, cannot be of that assembly.
const CONVINCING_LOCI: usize = 50;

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
        let mut classes_seen: HashMap<&[u8], [bool; 2]> = HashMap::default();
        for (sequence, &label) in rows.sequences.iter().zip(&rows.labels) {
            classes_seen.entry(sequence).or_default()[usize::from(label)] = true;
        }
        let (filled, empty): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&row| !rows.sequences[row].is_empty());
        let (contradicted, kept): (Vec<usize>, Vec<usize>) =
            filled.into_iter().partition(|&row| classes_seen[&rows.sequences[row]] == [true; 2]);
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

    /// What the user gave that `method` will not use.
    pub(crate) fn unused_by(&self, method: &Method, references: &References) -> Vec<String> {
        let mut unused = Vec::new();
        let bare = self.rows.loci.iter().filter(|loci| loci.is_empty()).count();
        if self.rows.has_loci() && bare > 0 && !method.needs().is_ok_and(|needs| needs.include(Needs::LOCI)) {
            unused.push(format!("a locus is missing in {bare} of the rows, so the sequences alone are used; remove those to use loci"));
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

/// Fails unless `rows` are located, on the assembly that the user named if any.
pub(super) fn check_located(rows: &Rows, references: &References) -> Result<()> {
    if rows.chromosomes.is_empty() && !rows.is_empty() {
        let message = "no loci, which these features need; add the columns chrom, start, end and strand, or give --genome";
        return Err(Error::in_file(&rows.source, message));
    }
    references
        .assembly
        .as_ref()
        .map_or(Ok(()), |assembly| check_loci(rows, assembly, |other| format!("use --assembly {other}")))
}

/// Fails if a reference that the blocks need was not given.
pub(super) fn check_references(needs: Needs, references: &References) -> Result<()> {
    let built_in = Assembly::built_in_names().join(", ");
    let assembly = format!("--assembly: one of {built_in}, or a cytoBand, gap or chromosome-size file");
    let missing = [
        (Needs::ASSEMBLY, references.assembly.is_none(), assembly.as_str()),
        (Needs::GENOME, references.genome.is_none(), "--genome FASTA"),
        (Needs::TRANSPOSONS, references.transposons.is_none(), "--transposons FASTA"),
    ];
    let missing = missing.into_iter().find(|&(need, is_missing, _)| is_missing && needs.include(need));
    missing.map_or(Ok(()), |(.., option)| Err(Error::Usage(format!("these features need {option}"))))
}

/// Fails if `genome` is not of `assembly`. A chromosome may be cut short, unless to the length that it
/// has in another assembly.
pub(super) fn check_genome(genome: &Reference, assembly: &Assembly) -> Result<()> {
    for (name, length) in genome.names().iter().zip(genome.lengths()) {
        let length_in =
            |assembly: &Assembly| assembly.find(name).filter(|found| found.landmarks.is_some())?.length;
        let Some(expected) = length_in(assembly).filter(|&expected| expected != length) else { continue };
        let other = Assembly::all_built_in().find(|other| length_in(other) == Some(length));
        if length > expected || other.is_some() {
            let (own, other) = (assembly.name(), other.map_or("another assembly", Assembly::name));
            return Err(Error::Data(format!(
                "the genome is {other}, not {own}: its {name} has {length} bases, not {expected}; give the genome of {own}, \
                 or a model trained on this one"
            )));
        }
    }
    Ok(())
}

/// The first row whose locus cannot be of `assembly`, and why.
fn find_misfit(rows: &Rows, assembly: &Assembly) -> Option<(usize, String)> {
    let name = assembly.name();
    let known: Vec<_> = rows.chromosomes.iter().map(|chromosome| assembly.find(chromosome)).collect();
    let all_unknown = rows.loci.items().len() >= CONVINCING_LOCI && known.iter().all(Option::is_none);
    let foreign: Vec<bool> = rows
        .chromosomes
        .iter()
        .zip(&known)
        .map(|(c, known)| known.is_none() && (all_unknown || assembly.is_foreign(c)))
        .collect();
    let mut loci =
        rows.loci.iter().enumerate().flat_map(|(row, loci)| loci.iter().map(move |locus| (row, locus)));
    loci.find_map(|(row, locus)| {
        let at = locus.chromosome.index();
        let chromosome = &rows.chromosomes[at];
        match known[at].and_then(|known| known.length) {
            _ if foreign[at] => Some((row, format!("{chromosome} is not a chromosome of {name}"))),
            Some(length) if locus.start >= length => Some((
                row,
                format!(
                    "{chromosome}:{} lies beyond the end of {chromosome} in {name} ({length} bases)",
                    locus.start
                ),
            )),
            _ => None,
        }
    })
}

/// Fails if a locus cannot belong to `assembly`. `advice` says what to do if a built-in one fits.
pub(super) fn check_loci(rows: &Rows, assembly: &Assembly, advice: impl Fn(&str) -> String) -> Result<()> {
    let Some((row, fault)) = find_misfit(rows, assembly) else { return Ok(()) };
    let advice = match Assembly::all_built_in().find(|other| find_misfit(rows, other).is_none()) {
        Some(other) => format!(
            "these coordinates fit {}: if that is their assembly, {}",
            other.name(),
            advice(other.name())
        ),
        None => {
            "lift the coordinates over to it, or train on their own assembly with --assembly FILE".to_owned()
        }
    };
    Err(rows.error(row, format!("{fault}; {advice}")))
}
