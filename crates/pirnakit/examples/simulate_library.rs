//! Writes a simulated repeat-rich genome and raw small-RNA reads from it, for measuring speed and memory.
//!
//! `cargo run --release --example simulate_library -- DIR MEGABASES [SCAFFOLDS]`
//!
//! Repeats cover 40% of the genome, in families of 10 to 100,000 copies that are 5 to 15% diverged from
//! their consensus. For 3,000 megabases there are 50 million reads of 22 to 31 nt, 10 million of them
//! distinct. A quarter come from repeats, and half of the rest from planted clusters.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use flate2::{Compression, write::GzEncoder};
use hashbrown::HashSet;
use pirnakit::internals::KITS;
use pirnakit::runtime::{DEFAULT_SEED, Random, seeded};
use pirnakit::sequence::{BASES, Sequences, base_code, random_sequence, reverse_complement};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

const REPEAT_SHARE: f64 = 0.4;
const BASES_PER_DISTINCT_READ: usize = 300;
const READS_PER_DISTINCT_READ: usize = 5;
const BASES_PER_CLUSTER: usize = 15_000_000;
const SHARE_WITH_ERROR: f64 = 0.15;
const CYCLES: usize = 50;

struct Family {
    consensus: Vec<u8>,
    divergence: f64,
    copies: usize,
}

struct Genome {
    bases: Vec<u8>,
    repeats: Vec<Range<usize>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, megabases, rest @ ..] = &arguments[..] else {
        return Err("usage: simulate_library DIR MEGABASES [SCAFFOLDS]".into());
    };
    let (folder, size) = (Path::new(folder), megabases.parse::<usize>()? * 1_000_000);
    let scaffolds = rest.first().map_or(Ok(24), |count| count.parse())?;
    if size == 0 || !(1..=size / 1000).contains(&scaffolds) {
        return Err("each scaffold needs at least 1,000 bases".into());
    }
    let random = &mut seeded(DEFAULT_SEED);
    fs::create_dir_all(folder)?;
    let families = families(size, random);
    let consensus = families.iter().map(|family| family.consensus.as_slice());
    write_fasta(&folder.join("transposons.fa"), "simulated_family", consensus)?;
    let genome = genome(size, &families, random);
    write_fasta(&folder.join("genome.fa"), "simulated_", genome.bases.chunks(size.div_ceil(scaffolds)))?;
    let inserts = inserts(&genome, size / BASES_PER_DISTINCT_READ, random);
    write_fasta(&folder.join("distinct.fa"), "simulated_", inserts.iter())?;
    Ok(write_reads(&folder.join("reads.fq.gz"), &inserts, random)?)
}

fn log_uniform(low: f64, high: f64, random: &mut Random) -> usize {
    (low * (high / low).powf(random.random())) as usize
}

fn families(size: usize, random: &mut Random) -> Vec<Family> {
    let total = (size as f64 * REPEAT_SHARE) as usize;
    let (mut families, mut left) = (Vec::new(), total);
    while left >= 10_000 {
        // As in mammals, the families with the most copies are short, and none takes over the genome.
        let room = left.min(total / 20).max(3000);
        let copies = if families.is_empty() { 100_000 } else { log_uniform(10.0, 1e5, random) };
        let copies = copies.min(room / 300);
        let length = log_uniform(300.0, 6000.0, random).min(room / copies);
        let divergence = random.random_range(0.05..0.15);
        families.push(Family { consensus: random_sequence(length, random), divergence, copies });
        left -= copies * length;
    }
    families
}

fn substitute(base: &mut u8, random: &mut Random) {
    *base = BASES[(usize::from(base_code(*base)) + random.random_range(1..4)) % 4];
}

fn genome(size: usize, families: &[Family], random: &mut Random) -> Genome {
    let mut copies: Vec<&Family> = families.iter().flat_map(|family| vec![family; family.copies]).collect();
    copies.shuffle(random);
    let unique = size - copies.iter().map(|family| family.consensus.len()).sum::<usize>();
    let mut insertions: Vec<usize> = copies.iter().map(|_| random.random_range(0..unique)).collect();
    insertions.sort_unstable();
    let (mut genome, mut written) = (Genome { bases: Vec::with_capacity(size), repeats: Vec::new() }, 0);
    for (family, insertion) in copies.into_iter().zip(insertions) {
        genome.bases.extend(random_sequence(insertion - written, random));
        written = insertion;
        let mut copy =
            if random.random() { family.consensus.clone() } else { reverse_complement(&family.consensus) };
        for base in &mut copy {
            if random.random_bool(family.divergence) {
                substitute(base, random);
            }
        }
        genome.repeats.push(genome.bases.len()..genome.bases.len() + copy.len());
        genome.bases.extend(copy);
    }
    genome.bases.extend(random_sequence(unique - written, random));
    genome
}

/// Distinct piRNA-like inserts, most of which start with U.
fn inserts(genome: &Genome, count: usize, random: &mut Random) -> Sequences {
    let size = genome.bases.len();
    let cluster = |_| {
        let length = log_uniform(2e3, 2e5, random);
        let start = random.random_range(0..size - length);
        start..start + length
    };
    let clusters: Vec<Range<usize>> = (0..size.div_ceil(BASES_PER_CLUSTER)).map(cluster).collect();
    let (mut seen, mut inserts) = (HashSet::new(), Sequences::default());
    while inserts.len() < count {
        let turn = inserts.len() % 8;
        let region = if turn >= 5 { clusters.choose(random).cloned() } else { None }.unwrap_or(0..size);
        let length = 22 + random.random_range(0..5) + random.random_range(0..6);
        let start = random.random_range(region.start..region.end - length);
        let next_repeat = genome.repeats.get(genome.repeats.partition_point(|repeat| repeat.end <= start));
        if next_repeat.is_some_and(|repeat| repeat.contains(&start)) != (turn < 2) {
            continue;
        }
        let bases = &genome.bases[start..start + length];
        let mut insert = if random.random() { bases.to_vec() } else { reverse_complement(bases) };
        if random.random_bool(SHARE_WITH_ERROR) {
            substitute(&mut insert[random.random_range(0..length)], random);
        }
        if (insert[0] == b'T' || random.random_bool(0.1)) && seen.insert(insert.clone()) {
            inserts.push(&insert);
        }
    }
    inserts
}

fn write_fasta<'a>(path: &Path, prefix: &str, records: impl Iterator<Item = &'a [u8]>) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 20, File::create(path)?);
    for (index, bases) in records.enumerate() {
        writeln!(file, ">{prefix}{}", index + 1)?;
        for line in bases.chunks(60) {
            file.write_all(line)?;
            file.write_all(b"\n")?;
        }
    }
    file.flush()
}

/// Every insert once, and the early ones much more often, each followed by the TruSeq adapter.
fn write_reads(path: &Path, inserts: &Sequences, random: &mut Random) -> io::Result<()> {
    let mut file =
        BufWriter::with_capacity(1 << 20, GzEncoder::new(File::create(path)?, Compression::fast()));
    let qualities = "I".repeat(CYCLES);
    for read in 0..inserts.len() * READS_PER_DISTINCT_READ {
        let insert = &inserts[match read % READS_PER_DISTINCT_READ {
            0 => read / READS_PER_DISTINCT_READ,
            _ => (random.random::<f64>().powi(4) * inserts.len() as f64) as usize,
        }];
        writeln!(file, "@simulated.{read}")?;
        file.write_all(insert)?;
        file.write_all(&KITS[0].adapter[..CYCLES - insert.len()])?;
        writeln!(file, "\n+\n{qualities}")?;
    }
    file.into_inner()?.finish().map(drop)
}
