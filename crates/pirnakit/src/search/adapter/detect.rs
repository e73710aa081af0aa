//! Telling from the first reads of a file which adapter and random bases they carry.

use hashbrown::{HashMap, HashSet};
use memchr::memmem;

use super::{ADAPTER_BASES, KITS, sought_part};
use crate::sequence::{BASES, Sequences};

/// Reads are told apart by this many first bases, so that an abundant RNA counts about once.
const START_BASES: usize = 14;
const MAX_VARIED_READS: usize = 1500;
/// Fewer different reads than this may share a word because they come from one RNA.
const MIN_VARIED_READS: usize = 50;
const KIT_SEED_BASES: usize = 9;
/// The least of a kit's adapter that counts at the end of a read; chance gives it to one read in 3,000.
const KIT_END_BASES: usize = 6;
const WORD_BASES: usize = 10;
/// Untrimmed reads all have the length of the sequencing run, which is more than a small RNA's.
const MIN_CYCLES: usize = 34;
const RANDOM_BASES: usize = 4;
/// The bases that reverse transcriptase adds before the insert as it switches template.
const SWITCH_BASES: usize = 3;

/// The 3′ adapter: the first stretch that most different reads share.
pub(super) fn adapter(reads: &Sequences) -> Option<Vec<u8>> {
    let mut starts = HashSet::new();
    let varied = reads.iter().filter(|read| starts.insert(&read[..read.len().min(START_BASES)]));
    let varied: Vec<&[u8]> = varied.take(MAX_VARIED_READS).collect();
    let is_untrimmed = |read: &&[u8]| read.len() >= MIN_CYCLES;
    let mostly_long = 2 * reads.iter().filter(is_untrimmed).count() > reads.len();
    let kit = kit_adapter(&varied);
    let mut seed = match kit {
        Some(adapter) => &adapter[..KIT_SEED_BASES],
        None => shared_word(&varied, 0.3).filter(|_| mostly_long)?,
    };
    // A UMI may stand between the adapter that was ligated and the one that primes sequencing.
    let before: Vec<&[u8]> =
        varied.iter().filter_map(|read| Some(&read[..memmem::find(read, seed)?])).collect();
    let earlier = shared_word(&before, 0.7);
    seed = earlier.unwrap_or(seed);

    let found: Vec<(&[u8], isize)> =
        varied.iter().filter_map(|&read| Some((read, memmem::find(read, seed)? as isize))).collect();
    let first = (1..).take_while(|&back| consensus(&found, -back).is_some()).last().unwrap_or(0);
    if first == 0 && earlier.is_none() && kit.is_some() {
        return kit.map(<[u8]>::to_vec);
    }
    let adapter: Vec<u8> =
        (-first..).map_while(|offset| consensus(&found, offset)).take(ADAPTER_BASES).collect();
    (adapter.len() >= KIT_SEED_BASES).then_some(adapter)
}

/// The known adapter that comes first in the most reads, if that is a tenth of them.
fn kit_adapter(reads: &[&[u8]]) -> Option<&'static [u8]> {
    let seeds: Vec<_> = KITS.iter().map(|kit| memmem::Finder::new(&kit.adapter[..KIT_SEED_BASES])).collect();
    let mut votes = vec![0; KITS.len()];
    for read in reads {
        let position = |seed: &memmem::Finder| {
            let at_end =
                || (KIT_END_BASES..KIT_SEED_BASES).find(|&bases| read.ends_with(&seed.needle()[..bases]));
            seed.find(read).or_else(|| at_end().map(|bases| read.len() - bases))
        };
        let first = seeds.iter().enumerate().filter_map(|(kit, seed)| Some((position(seed)?, kit))).min();
        first.into_iter().for_each(|(_, kit)| votes[kit] += 1);
    }
    let (kit, &votes) = votes.iter().enumerate().rev().max_by_key(|(_, votes)| **votes)?;
    (votes > 0 && 10 * votes >= reads.len()).then(|| sought_part(&KITS[kit]))
}

/// The word found in the most reads, if at least `share` of them have it.
fn shared_word<'a>(reads: &[&'a [u8]], share: f64) -> Option<&'a [u8]> {
    // For each word: the reads that have it, and the last of them.
    let mut words: HashMap<&[u8], (usize, usize)> = HashMap::new();
    for (index, read) in reads.iter().enumerate() {
        for word in read.windows(WORD_BASES) {
            let (count, last) = words.entry(word).or_insert((0, usize::MAX));
            *count += usize::from(std::mem::replace(last, index) != index);
        }
    }
    let (count, word) = words.into_iter().map(|(word, (count, _))| (count, word)).max()?;
    (count >= MIN_VARIED_READS && count as f64 >= share * reads.len() as f64).then_some(word)
}

/// The base that nearly all reads have `offset` bases from their seed. No bias of ligation or of an RNA's end is as strong.
fn consensus(found: &[(&[u8], isize)], offset: isize) -> Option<u8> {
    let column: Vec<u8> =
        found.iter().filter_map(|(read, at)| read.get(usize::try_from(at + offset).ok()?).copied()).collect();
    let is_shared =
        |base: &u8| 100 * column.iter().filter(|&other| other == base).count() >= 88 * column.len();
    BASES.into_iter().find(is_shared).filter(|_| column.len() >= MIN_VARIED_READS)
}

/// The random bases at the 5′ and 3′ ends of `inserts`.
///
/// Two reads with the same middle are copies of one RNA, and agree at their ends unless those are random.
/// In a library too diverse to hold copies, the U that begins piRNAs shows at the fifth base.
pub(super) fn random_bases<'a>(inserts: impl Iterator<Item = &'a [u8]>) -> [usize; 2] {
    let inserts: Vec<&[u8]> = inserts.filter(|insert| insert.len() >= 18 + 2 * RANDOM_BASES).collect();
    let mut latest = HashMap::new();
    let pairs: Vec<(&[u8], &[u8])> = inserts
        .iter()
        .filter_map(|&insert| {
            Some((insert, latest.insert(&insert[RANDOM_BASES..insert.len() - RANDOM_BASES], insert)?))
        })
        .collect();
    if pairs.len() < 30 {
        let with_u = |at: usize| inserts.iter().filter(|insert| insert[at] == b'T').count();
        let is_shifted =
            inserts.len() >= 200 && 2 * with_u(RANDOM_BASES) > inserts.len() && 3 * with_u(0) < inserts.len();
        return [if is_shifted { RANDOM_BASES } else { 0 }; 2];
    }
    let ends: [fn(&[u8], usize) -> u8; 2] =
        [|insert, at| insert[at], |insert, at| insert[insert.len() - 1 - at]];
    ends.map(|base| {
        let is_random =
            |at| 5 * pairs.iter().filter(|(a, b)| base(a, at) == base(b, at)).count() < 3 * pairs.len();
        if (0..RANDOM_BASES).all(is_random) { RANDOM_BASES } else { 0 }
    })
}

/// The bases before `inserts` in a kit that adds a poly-A tail and switches template, as SMARTer smRNA does.
///
/// They favour G, so they need not look random. Either copies of one RNA often differ in them, or the U
/// that begins small RNAs shows just after them.
pub(super) fn switch_bases(adapter: &[u8], inserts: &[&[u8]]) -> Option<[usize; 2]> {
    if adapter.iter().take(KIT_SEED_BASES).any(|&base| base != b'A') {
        return None;
    }
    let (mut rnas, mut pairs, mut differing) = (HashMap::new(), 0, 0);
    for insert in inserts.iter().filter(|insert| insert.len() >= 18 + SWITCH_BASES) {
        let (head, rna) = insert.split_at(SWITCH_BASES);
        if let Some(other) = rnas.insert(rna, head) {
            (pairs, differing) = (pairs + 1, differing + usize::from(other != head));
        }
    }
    let by_start: HashMap<&[u8], bool> = inserts
        .iter()
        .filter_map(|insert| Some((insert.get(SWITCH_BASES..START_BASES)?, insert[0] == b'T')))
        .collect();
    let first_u = by_start.values().filter(|&&is_u| is_u).count();
    let later_u = by_start.keys().filter(|start| start[0] == b'T').count();
    let is_shifted = by_start.len() >= 200 && 5 * later_u > 2 * by_start.len() && 2 * later_u > 3 * first_u;
    (is_shifted || (pairs >= 30 && 4 * differing > pairs)).then_some([SWITCH_BASES, 0])
}
