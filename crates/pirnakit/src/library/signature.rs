//! Ping-pong and phasing: the distances between the ends of neighbouring reads.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::genome::Strand;
use crate::search::Hit;

/// The 5′ ends of a ping-pong pair overlap by this many bases.
pub(crate) const PING_PONG_OVERLAP: usize = 10;
pub(crate) const OVERLAPS: usize = 20;
pub(crate) const PHASING_DISTANCES: usize = 30;
/// With fewer pairs of positions than this in a whole histogram, its spread means nothing.
const MIN_PAIRS: u64 = 30;

/// A histogram of pairs of reads by distance, and how far its peak stands out.
///
/// Each bar is a sum of products of weights, and z is the peak's distance from the mean of the other bars
/// in their standard deviations (Rosenkranz's formula; `None` on too few pairs).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// The distance of the first bar, in bases. Each further bar is one more.
    pub first_distance: usize,
    /// The distance at which piRNAs peak.
    pub peak_distance: usize,
    /// The pairs of positions.
    pub pairs: Vec<u64>,
    /// The pairs of reads, each hit weighted 1/n.
    pub reads: Vec<f64>,
    /// The same, with a stack of w > 1 reads counted as 1 + ln w, so that no one stack decides.
    pub damped: Vec<f64>,
    /// The z of `damped`, on which every conclusion rests.
    pub z: Option<f64>,
    /// The z of `reads`.
    pub z_reads: Option<f64>,
}

impl Signature {
    /// Whether the peak is beyond doubt: high, of many different pairs, and not merely precise.
    pub fn is_clear(&self) -> bool {
        let peak = self.peak_distance - self.first_distance;
        let mean = (self.damped.iter().sum::<f64>() - self.damped[peak]) / (self.damped.len() - 1) as f64;
        self.z.is_some_and(|z| z >= 5.0) && self.pairs[peak] >= MIN_PAIRS && self.damped[peak] >= 1.5 * mean
    }
}

/// The reads that have an end at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stack {
    pub position: u64,
    pub reads: f64,
}

/// A stack's weight where no one stack may decide.
#[inline]
pub(crate) fn damp(reads: f64) -> f64 {
    if reads > 1.0 { 1.0 + reads.ln() } else { reads }
}

/// Stacks in ascending order, built from positions that come nearly in order.
#[derive(Debug, Default)]
pub(crate) struct Stacks(pub Vec<Stack>);

impl Stacks {
    #[inline]
    pub fn add(&mut self, position: u64, reads: f64) {
        match self.0.iter().rposition(|stack| stack.position <= position) {
            Some(at) if self.0[at].position == position => self.0[at].reads += reads,
            before => self.0.insert(before.map_or(0, |at| at + 1), Stack { position, reads }),
        }
    }

    fn contains(&self, position: u64) -> bool {
        self.0.binary_search_by_key(&position, |stack| stack.position).is_ok()
    }
}

/// The leftmost and the rightmost bases of the reads on each strand.
#[derive(Debug, Default)]
pub(crate) struct Ends {
    left: [Stacks; 2],
    right: [Stacks; 2],
}

const PLUS: usize = Strand::Plus as usize;
const MINUS: usize = Strand::Minus as usize;

impl Ends {
    /// Adds a hit with its weight. Hits must come by ascending start.
    #[inline]
    pub fn add(&mut self, hit: &Hit, reads: f64) {
        self.left[hit.strand as usize].add(hit.start, reads);
        self.right[hit.strand as usize].add(hit.end() - 1, reads);
    }

    /// Whether a read on the other strand overlaps the 5′ end of `hit` by exactly ten bases.
    pub fn has_partner(&self, hit: &Hit) -> bool {
        let shift = PING_PONG_OVERLAP as u64 - 1;
        match hit.strand {
            Strand::Plus => self.right[MINUS].contains(hit.start + shift),
            Strand::Minus => self.left[PLUS].contains((hit.end() - 1).wrapping_sub(shift)),
        }
    }

    /// A plus read that starts at p in `owned`, and a minus read whose 5′ end is at q, overlap by q − p + 1.
    pub fn ping_pong(&self, owned: &Range<u64>) -> Pairs {
        let mut pairs = Pairs::new(OVERLAPS);
        pairs.count(&self.left[PLUS], &self.right[MINUS], 0, owned);
        pairs
    }

    /// From a 3′ end to the 5′ ends that follow it on its strand; 1 means that no base lies between.
    /// On either strand that is from one read's rightmost base to another's leftmost.
    pub fn phasing(&self, owned: &Range<u64>) -> Pairs {
        let mut pairs = Pairs::new(PHASING_DISTANCES);
        [PLUS, MINUS]
            .into_iter()
            .for_each(|strand| pairs.count(&self.right[strand], &self.left[strand], 1, owned));
        pairs
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bar {
    pub pairs: u64,
    pub reads: f64,
    pub damped: f64,
}

/// A histogram in the making.
#[derive(Clone, Debug)]
pub(crate) struct Pairs(pub(super) Vec<Bar>);

impl Pairs {
    pub fn new(bars: usize) -> Self {
        Self(vec![Bar::default(); bars])
    }

    pub fn add(&mut self, other: &Self) {
        for (bar, other) in self.0.iter_mut().zip(&other.0) {
            *bar = Bar {
                pairs: bar.pairs + other.pairs,
                reads: bar.reads + other.reads,
                damped: bar.damped + other.damped,
            };
        }
    }

    /// Counts each of `firsts` in `owned` with each of `seconds` from `least` bases to its right on.
    fn count(&mut self, firsts: &Stacks, seconds: &Stacks, least: u64, owned: &Range<u64>) {
        let seconds: Vec<(Stack, f64)> = seconds.0.iter().map(|&stack| (stack, damp(stack.reads))).collect();
        let mut ahead = &seconds[..];
        for first in firsts.0.iter().filter(|stack| owned.contains(&stack.position)) {
            let (nearest, damped) = (first.position + least, damp(first.reads));
            ahead = &ahead[ahead.iter().take_while(|(second, _)| second.position < nearest).count()..];
            for (second, second_damped) in ahead {
                let Some(bar) = self.0.get_mut((second.position - nearest) as usize) else { break };
                bar.pairs += 1;
                bar.reads += first.reads * second.reads;
                bar.damped += damped * second_damped;
            }
        }
    }

    pub fn as_ping_pong(&self) -> Signature {
        self.signature(1, PING_PONG_OVERLAP)
    }

    pub fn as_phasing(&self) -> Signature {
        self.signature(1, 1)
    }

    pub(super) fn signature(&self, first_distance: usize, peak_distance: usize) -> Signature {
        let pairs: Vec<u64> = self.0.iter().map(|bar| bar.pairs).collect();
        let (reads, damped): (Vec<f64>, Vec<f64>) = self.0.iter().map(|bar| (bar.reads, bar.damped)).unzip();
        let is_enough = pairs.iter().sum::<u64>() >= MIN_PAIRS;
        let [z, z_reads] =
            [&damped, &reads].map(|bars| is_enough.then(|| z_score(bars, peak_distance - first_distance)));
        let round = |bars: Vec<f64>| bars.into_iter().map(|bar| rounded(bar, 4)).collect();
        Signature {
            first_distance,
            peak_distance,
            pairs,
            reads: round(reads),
            damped: round(damped),
            z,
            z_reads,
        }
    }
}

fn z_score(bars: &[f64], peak: usize) -> f64 {
    let others = || bars[..peak].iter().chain(&bars[peak + 1..]);
    let count = (bars.len() - 1) as f64;
    let mean = others().sum::<f64>() / count;
    let deviation = (others().map(|bar| (bar - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    // Bars that are all alike still differ by a pair from one library to the next.
    rounded((bars[peak] - mean) / if deviation > 1e-9 { deviation } else { 1.0 }, 2)
}

/// `value` to so many decimals, as a result should show it.
pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    // Adding zero turns a negative zero into zero.
    (value * unit).round() / unit + 0.0
}
