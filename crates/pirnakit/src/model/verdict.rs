//! The verdict on one sequence, the table that shows it, and the count of a run's verdicts.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use crate::io::Rows;
use crate::io::tsv::Tsv;
use crate::search::{Class, Finding};

/// The columns of [`verdict_rows`].
pub const VERDICT_COLUMNS: [&str; 6] = ["id", "sequence", "prediction", "probability", "score", "reason"];

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// Called from the sequence alone.
    SequenceOnly,
    /// Called by a model that saw the locus too.
    SequenceAndLocation,
    /// Called by a model that saw only the locus.
    LocationOnly,
    /// The model's probability is too low.
    BelowThreshold,
    /// The length is not one that the model's piRNAs had.
    Length {
        /// The shortest of those, in nt.
        shortest: usize,
        /// The longest.
        longest: usize,
    },
    /// The sequence holds N or another ambiguity code.
    Ambiguous,
    /// The model needs a locus, and this row has none.
    NoLocus,
    /// The screen knows the sequence as something else.
    Screened(Finding<'a>),
}

impl Reason<'_> {
    /// The words of a reason that names nothing.
    fn fixed_text(&self) -> Option<&'static str> {
        match self {
            Self::SequenceOnly => Some("sequence only"),
            Self::SequenceAndLocation => Some("sequence and location"),
            Self::LocationOnly => Some("location only"),
            Self::BelowThreshold => Some("below threshold"),
            Self::Ambiguous => Some("ambiguous base (N or another IUPAC code)"),
            Self::NoLocus => Some("no locus"),
            Self::Length { .. } | Self::Screened(_) => None,
        }
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Length { shortest, longest } => {
                write!(f, "length outside the model's {shortest}-{longest} nt")
            }
            Self::Screened(finding) => finding.fmt(f),
            _ => f.write_str(self.fixed_text().unwrap_or_default()),
        }
    }
}

/// The verdict on one sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict<'a> {
    /// The probability of being a piRNA; 0 for a sequence that the model may not judge.
    pub probability: f64,
    /// The model's decision value, whatever the reason; NaN for a long RNA.
    pub score: f64,
    /// What the verdict rests on.
    pub reason: Reason<'a>,
}

impl Verdict<'_> {
    /// Whether the sequence is called a piRNA.
    pub fn is_pirna(&self) -> bool {
        matches!(self.reason, Reason::SequenceOnly | Reason::SequenceAndLocation | Reason::LocationOnly)
    }
}

/// One line of [`VERDICT_COLUMNS`] for each of `rows`.
pub fn verdict_rows(rows: &Rows, verdicts: &[Verdict]) -> Tsv {
    let (mut tsv, mut written) = (Tsv::default(), String::new());
    for ((id, sequence), verdict) in rows.ids.iter().zip(rows.sequences.iter()).zip(verdicts) {
        tsv.text(id).plain(sequence).integer(u8::from(verdict.is_pirna()));
        tsv.decimal(verdict.probability, 4).decimal(verdict.score, 4);
        match verdict.reason.fixed_text() {
            Some(text) => tsv.plain(text),
            None => {
                written.clear();
                write!(written, "{}", verdict.reason).expect("a String takes any text");
                tsv.text(&written)
            }
        }
        .end_row();
    }
    tsv
}

/// How many sequences got each kind of verdict.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// All sequences.
    pub sequences: u64,
    /// Those called piRNAs.
    pub called: u64,
    /// Those that the screen rejected.
    pub screened: u64,
    /// Those among them that still carry an adapter.
    pub with_adapter: u64,
    /// Those outside the model's lengths.
    pub out_of_range: u64,
    /// Those with an ambiguous base, or without the locus that the model needs.
    pub unjudged: u64,
    /// How many that the model judged had each length.
    pub(super) judged_lengths: BTreeMap<usize, u64>,
    /// Some judged rows, whose loci and columns are lent to random sequences.
    pub(super) examples: Rows,
}

impl Tally {
    const EXAMPLES: usize = 256;

    /// The count of `verdicts` on `rows`.
    pub fn of(rows: &Rows, verdicts: &[Verdict]) -> Self {
        let mut tally = Self { sequences: rows.len() as u64, ..Self::default() };
        let mut judged = Vec::with_capacity(rows.len());
        for (row, verdict) in verdicts.iter().enumerate() {
            tally.called += u64::from(verdict.is_pirna());
            match verdict.reason {
                Reason::Screened(finding) => {
                    tally.screened += 1;
                    tally.with_adapter += u64::from(finding.class == Class::Adapter);
                }
                Reason::Length { .. } => tally.out_of_range += 1,
                Reason::Ambiguous | Reason::NoLocus => tally.unjudged += 1,
                _ => judged.push(row),
            }
        }
        let mut lengths: Vec<usize> = judged.iter().map(|&row| rows.sequences[row].len()).collect();
        lengths.sort_unstable();
        tally.judged_lengths =
            lengths.chunk_by(usize::eq).map(|equal| (equal[0], equal.len() as u64)).collect();
        let step = judged.len().div_ceil(Self::EXAMPLES).max(1);
        tally.examples = rows.select(&judged.into_iter().step_by(step).collect::<Vec<_>>());
        tally
    }

    /// Adds the count of later rows.
    pub fn add(&mut self, other: Self) {
        self.sequences += other.sequences;
        self.called += other.called;
        self.screened += other.screened;
        self.with_adapter += other.with_adapter;
        self.out_of_range += other.out_of_range;
        self.unjudged += other.unjudged;
        other
            .judged_lengths
            .into_iter()
            .for_each(|(length, count)| *self.judged_lengths.entry(length).or_default() += count);
        if self.examples.len() < 16 * Self::EXAMPLES {
            self.examples.append(other.examples);
        }
    }

    /// How many sequences the model itself judged.
    pub fn judged(&self) -> u64 {
        self.judged_lengths.values().sum()
    }
}
