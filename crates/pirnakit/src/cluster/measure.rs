//! Measuring a dense stretch, and testing whether its reads are piRNAs.

use foldhash::HashMap;

use super::candidates::Candidate;
use super::{Cluster, Kind, Rule};
use crate::genome::Strand;
use crate::library::bias::{Bias, count_cap};
use crate::library::signature::{Ends, rounded};
use crate::library::{Excess, PlacedReads};
use crate::search::Hit;

/// The least span, as in proTRAC, and the least number of different 5′ ends of unique reads.
const MIN_BASES: u64 = 1000;
const MIN_SITES: usize = 10;
/// Reads of piRNA size may be outnumbered by a locus's siRNAs and fragments, but not swamped.
const MIN_SIZE_SHARE: f64 = 1.0 / 3.0;
/// The bias must go this far from what chance gives towards all reads: 44% where a quarter of bases are U.
const MIN_BIAS_STRENGTH: f64 = 0.25;
/// proTRAC's share of reads on one strand.
const MAIN_STRAND_SHARE: f64 = 0.75;
/// Each arm of a divergent cluster has at least this share of its reads, and MIN_SITES hits.
const MIN_ARM_SHARE: f64 = 0.1;
/// An arm must be purer than a uni-strand cluster, since its ends are chosen to make it so.
const ARM_STRAND_SHARE: f64 = 0.85;
const COVERAGE_BINS: u64 = 60;

/// The reads of one sample in one cluster.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Support {
    pub unique_reads: u64,
    pub unique_sequences: usize,
    pub weighted_reads: f64,
}

/// All that is learned of a candidate.
pub(crate) struct Measured {
    pub cluster: Cluster,
    pub failed: Option<Rule>,
    pub samples: Vec<Support>,
    /// The rows of its sequences of piRNA size.
    pub rows: Vec<u32>,
}

/// A sequence in a candidate, and the share of its hits that lie there.
struct Member {
    row: usize,
    share: f64,
    is_unique: bool,
}

/// Measures a candidate from its `hits` of every length. `least_z` is what its bias must reach.
pub(super) fn measure(
    candidate: &Candidate,
    mut hits: Vec<Hit>,
    reads: &PlacedReads,
    least_z: f64,
) -> Measured {
    let (pool, chromosome) = (reads.pool, &reads.hits.chromosomes[candidate.chromosome.index()]);
    let mut members = members(&hits, reads);
    let cap = count_cap(members.iter().map(|member| pool.totals[member.row]));
    let capped = |row: usize| pool.totals[row].min(cap) as f64;
    let of_any_length: f64 = members.iter().map(|member| capped(member.row) * member.share).sum();
    members.retain(|member| reads.sizes.contains(&pool.sequences[member.row].len()));
    hits.retain(|hit| reads.has_pirna_size(hit));

    let (mut bias, mut unique_bias) = (Bias::default(), Bias::default());
    for member in &members {
        bias.add(&pool.sequences[member.row], capped(member.row) * member.share);
        if member.is_unique {
            unique_bias.add(&pool.sequences[member.row], capped(member.row));
        }
    }
    let samples = support(&members, reads);
    let unique: Vec<&Hit> = hits.iter().filter(|hit| reads.weight(hit).hits == 1).collect();
    let mut sites: Vec<_> = unique.iter().map(|hit| (hit.five_prime(), hit.strand)).collect();
    sites.sort_unstable();
    sites.dedup();
    let strands: Vec<_> = unique.iter().map(|hit| (hit.strand, capped(hit.sequence as usize))).collect();
    let (kind, strand, plus_share) = transcription(&strands);
    let start = hits.first().map_or(candidate.starts.start, |hit| hit.start);
    let end = hits.iter().map(Hit::end).max().unwrap_or(candidate.starts.end).min(chromosome.length.into());
    let (mut ends, mut coverage) = (Ends::default(), [0, 1].map(|_| vec![0.0; COVERAGE_BINS as usize]));
    for hit in &hits {
        ends.add(hit, reads.weight(hit).reads);
        coverage[hit.strand as usize][((hit.start - start) * COVERAGE_BINS / (end - start)) as usize] +=
            reads.weight(hit).reads;
    }
    let [plus_coverage, minus_coverage] =
        coverage.map(|bins| bins.into_iter().map(|reads| rounded(reads, 1)).collect());
    let kilobases_with_reads =
        hits.chunk_by(|a, b| (a.start - start) / 1000 == (b.start - start) / 1000).count();
    let cluster = Cluster {
        id: String::new(),
        chromosome: chromosome.name.clone(),
        start,
        end,
        kind,
        strand,
        unique_reads: samples.iter().map(|sample| sample.unique_reads).sum(),
        weighted_reads: rounded(
            members.iter().map(|member| pool.totals[member.row] as f64 * member.share).sum(),
            2,
        ),
        unique_sites: sites.len(),
        size_share: rounded(bias.weight / of_any_length, 4),
        first_u: bias.first_u(),
        tenth_a: bias.tenth_a(),
        first_u_or_tenth_a: bias.first_u_or_tenth_a().share,
        plus_share: rounded(plus_share, 4),
        spread: rounded(kilobases_with_reads as f64 / (end - start).div_ceil(1000) as f64, 4),
        ping_pong_z: ends.ping_pong(&(0..u64::MAX)).as_ping_pong().z,
        supporting_samples: samples.iter().filter(|sample| sample.unique_sequences >= MIN_SITES).count(),
        is_bracketed: None,
        inverted_repeat: None,
        plus_coverage,
        minus_coverage,
    };
    let rows = members.iter().map(|member| member.row as u32).collect();
    Measured { failed: first_failure(&cluster, &unique_bias, least_z), cluster, samples, rows }
}

fn members(hits: &[Hit], reads: &PlacedReads) -> Vec<Member> {
    let (mut members, mut places) = (Vec::new(), HashMap::default());
    for hit in hits {
        let all_hits = reads.weight(hit).hits;
        let place = *places.entry(hit.sequence).or_insert_with(|| {
            members.push(Member { row: hit.sequence as usize, share: 0.0, is_unique: all_hits == 1 });
            members.len() - 1
        });
        members[place].share += 1.0 / f64::from(all_hits);
    }
    members
}

fn support(members: &[Member], reads: &PlacedReads) -> Vec<Support> {
    let mut samples = vec![Support::default(); reads.pool.samples.len()];
    for member in members {
        for entry in reads.pool.entries(member.row) {
            let sample = &mut samples[entry.sample as usize];
            sample.weighted_reads += f64::from(entry.reads) * member.share;
            sample.unique_reads += u64::from(member.is_unique) * u64::from(entry.reads);
            sample.unique_sequences += usize::from(member.is_unique);
        }
    }
    samples
}

fn first_failure(cluster: &Cluster, unique: &Bias, least_z: f64) -> Option<Rule> {
    // Multi-mappers add to the certainty, but a degraded gene must not pass on the piRNAs of a repeat in it.
    let is_biased = |all: Excess, unique: Excess| {
        all.z >= least_z && all.strength().min(unique.strength()) >= MIN_BIAS_STRENGTH
    };
    let rules = [
        (Rule::Span, cluster.end - cluster.start >= MIN_BASES),
        (Rule::Sites, cluster.unique_sites >= MIN_SITES),
        (Rule::Size, cluster.size_share >= MIN_SIZE_SHARE),
        (
            Rule::Bias,
            is_biased(cluster.first_u, unique.first_u()) || is_biased(cluster.tenth_a, unique.tenth_a()),
        ),
    ];
    rules.into_iter().find_map(|(rule, is_met)| (!is_met).then_some(rule))
}

/// The kind, the main strand and the plus strand's share, from the strands and weights of reads in genome order.
fn transcription(reads: &[(Strand, f64)]) -> (Kind, Option<Strand>, f64) {
    let on = |strand| reads.iter().filter(|read| read.0 == strand).map(|read| read.1).sum::<f64>();
    let (plus, minus) = (on(Strand::Plus), on(Strand::Minus));
    let plus_share = plus / (plus + minus).max(f64::MIN_POSITIVE);
    // A promoter lies where the minus strand's lead over the plus strand is greatest.
    let (mut left, mut best, mut best_at) = ([0.0; 2], [0.0; 2], 0);
    for (at, &(strand, weight)) in reads.iter().enumerate() {
        left[strand as usize] += weight;
        if left[1] - left[0] > best[1] - best[0] {
            (best, best_at) = (left, at + 1);
        }
    }
    let is_arm = |main: f64, other: f64, hits: usize| {
        hits >= MIN_SITES
            && main >= ARM_STRAND_SHARE * (main + other)
            && main >= MIN_ARM_SHARE * (plus + minus)
    };
    if is_arm(best[1], best[0], best_at) && is_arm(plus - best[0], minus - best[1], reads.len() - best_at) {
        (Kind::Divergent, None, plus_share)
    } else if plus.max(minus) >= MAIN_STRAND_SHARE * (plus + minus) {
        (Kind::UniStrand, Some(if plus > minus { Strand::Plus } else { Strand::Minus }), plus_share)
    } else {
        (Kind::DualStrand, None, plus_share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_strands_tells_the_kind() {
        let kind = |left: &str, right: &str| {
            let strands = [left.repeat(20), right.repeat(20)].concat();
            let strand = |symbol| if symbol == '+' { Strand::Plus } else { Strand::Minus };
            transcription(&strands.chars().map(|symbol| (strand(symbol), 1.0)).collect::<Vec<_>>()).0
        };
        assert_eq!(kind("----+", "-----"), Kind::UniStrand);
        assert_eq!(kind("+-", "-+-"), Kind::DualStrand);
        assert_eq!(kind("-", "++++"), Kind::Divergent);
        assert_eq!(kind("+", "-"), Kind::DualStrand);
    }
}
