//! A simulated genome, and reads whose origin is known.

use std::fmt::Write;
use std::ops::Range;

use pirnakit::internals::Screen;
use pirnakit::runtime::{Random, seeded};
use pirnakit::sequence::{random_sequence, reverse_complement};
use rand::Rng;

pub const DUAL: Range<usize> = 60_000..72_000;
pub const UNI: Range<usize> = 82_000..86_000;
pub const GENE: Range<usize> = 150_000..153_000;
pub const REPEAT_COPIES: usize = 80;
pub const REPEAT_BASES: usize = 300;
const REPEATS_START: usize = 200_000;
const REPEAT_SPACING: usize = 500;
const GENOME_BASES: usize = 240_000;

pub const LET_7: &str = "TGAGGTAGTAGGTTGTATAGTT";
pub const FLY_2S_RRNA: &str = "TGCTTGGACTACATATGGTTGAGGGTTGTA";
pub const TRUSEQ: &str = "TGGAATTCTCGGGTGCCAAGGAACTCCAGTCAC";

/// A read and its places: a start, and whether on the minus strand.
#[derive(Clone)]
pub struct Read {
    pub bases: String,
    pub places: Vec<(usize, bool)>,
}

impl Read {
    /// A few random reads match a structural RNA by chance, which would upset exact counts.
    fn passes_screen(&self) -> bool {
        Screen::builtin().check(self.bases.as_bytes()).is_none()
    }
}

pub struct Animal {
    pub genome: String,
    random: Random,
}

pub fn opposite(bases: &str) -> String {
    String::from_utf8(reverse_complement(bases.as_bytes())).unwrap()
}

impl Animal {
    pub fn new() -> Self {
        let mut animal = Self { genome: String::new(), random: seeded(7) };
        animal.genome = animal.random_bases(GENOME_BASES);
        let repeat = animal.repeat();
        for start in (0..REPEAT_COPIES).map(|copy| REPEATS_START + REPEAT_SPACING * copy) {
            animal.genome.replace_range(start..start + REPEAT_BASES, &repeat);
        }
        animal
    }

    pub fn random_bases(&mut self, count: usize) -> String {
        String::from_utf8(random_sequence(count, &mut self.random)).unwrap()
    }

    pub fn repeat(&self) -> String {
        self.genome[REPEATS_START..REPEATS_START + REPEAT_BASES].to_owned()
    }

    pub fn fasta(&self) -> String {
        format!(">chr1\n{}\n", self.genome)
    }

    fn read(&self, start: usize, length: usize, is_minus: bool) -> Read {
        let bases = &self.genome[start..start + length];
        let copies = if start >= REPEATS_START { REPEAT_COPIES } else { 1 };
        let places = (0..copies).map(|copy| (start + REPEAT_SPACING * copy, is_minus)).collect();
        Read { bases: if is_minus { opposite(bases) } else { bases.to_owned() }, places }
    }

    /// Reads of 25 to 28 nt, of which `first_u` are made to begin with U.
    fn draw(&mut self, region: Range<usize>, count: usize, minus: f64, first_u: f64) -> Vec<Read> {
        let draw_one = |_| {
            let (is_minus, needs_u) = (self.random.random_bool(minus), self.random.random_bool(first_u));
            loop {
                let (start, length) = (
                    self.random.random_range(region.start..region.end - 28),
                    self.random.random_range(25..=28),
                );
                let read = self.read(start, length, is_minus);
                if (!needs_u || read.bases.starts_with('T')) && read.passes_screen() {
                    return read;
                }
            }
        };
        (0..count).map(draw_one).collect()
    }

    /// About `3400 * depth` piRNAs: a dual-strand cluster with ping-pong, a uni-strand one, and a repeat.
    pub fn pirnas(&mut self, depth: usize) -> Vec<Read> {
        let mut reads = self.draw(DUAL, 2000 * depth, 0.5, 0.8);
        let triggers = reads.iter().map(|read| read.places[0]).filter(|place| !place.1);
        let responders = triggers.map(|(start, _)| self.read(start + 10 - 26, 26, true));
        let responders: Vec<Read> = responders.filter(Read::passes_screen).take(500 * depth).collect();
        reads.extend(responders);
        reads.extend(self.draw(UNI, 800 * depth, 1.0, 0.8));
        reads.extend(self.draw(REPEATS_START..REPEATS_START + REPEAT_BASES, 100 * depth, 1.0, 0.8));
        reads
    }

    /// Pieces of an mRNA that are as long as piRNAs.
    pub fn fragments(&mut self, count: usize) -> Vec<Read> {
        self.draw(GENE, count, 0.0, 0.0)
    }

    /// piRNA-like reads from all over the genome.
    pub fn background(&mut self, count: usize) -> Vec<Read> {
        self.draw(0..REPEATS_START, count, 0.5, 0.8)
    }

    /// `reads` as bowtie writes them: no NH tag and no secondary flag.
    pub fn sam(&self, reads: &[Read]) -> String {
        let mut sam = format!("@SQ\tSN:chr1\tLN:{GENOME_BASES}\n");
        for (index, read) in reads.iter().enumerate() {
            for &(start, is_minus) in &read.places {
                let (flag, length) = (16 * u8::from(is_minus), read.bases.len());
                let bases = &self.genome[start..start + length];
                writeln!(sam, "r{index}\t{flag}\tchr1\t{}\t255\t{length}M\t*\t0\t0\t{bases}\t*", start + 1)
                    .unwrap();
            }
        }
        sam
    }
}

/// Copies of an RNA that is not in the genome.
pub fn copies(bases: &str, count: usize) -> Vec<Read> {
    vec![Read { bases: bases.to_owned(), places: Vec::new() }; count]
}

/// FASTQ in which `dress` turns each insert into a read.
pub fn fastq_with(reads: &[Read], mut dress: impl FnMut(&str) -> String) -> String {
    let record = |read: &Read| {
        let bases = dress(&read.bases);
        format!("@\n{bases}\n+\n{}\n", "I".repeat(bases.len()))
    };
    reads.iter().map(record).collect()
}

/// Raw reads of 50 cycles from a TruSeq library.
pub fn fastq(reads: &[Read]) -> String {
    fastq_with(reads, |insert| format!("{insert}{TRUSEQ}ATCACGATCTCGTATGCC")[..50].to_owned())
}
