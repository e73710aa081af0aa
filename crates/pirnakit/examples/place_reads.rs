//! Places sequences on a genome, to compare with bowtie.
//!
//! `cargo run --release --example place_reads -- hits|time|consensus REFERENCE.fa READS.fa [THREADS]`
//!
//! `hits` prints every best hit as read number, chromosome, start, strand and mismatches; `consensus` does
//! so with up to three mismatches; `time` visits the hits and prints only the seconds of each step.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use pirnakit::Job;
use pirnakit::genome::{Locus, Reference};
use pirnakit::internals::{ConsensusIndex, FastxReader, MAX_MISMATCHES, Placement, Window};
use pirnakit::io::{Input, read_reference};
use pirnakit::sequence::Sequences;

const USAGE: &str = "usage: place_reads hits|time|consensus REFERENCE.fa READS.fa [THREADS]";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, reference, reads, rest @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let job = Job::new(rest.first().map(|threads| threads.parse()).transpose()?)?;
    let (mut reader, mut reads) = (FastxReader::new(Input::open(Path::new(reads))?), Sequences::default());
    while let Some(record) = reader.next_record()? {
        reads.push(record.sequence);
    }
    let reference = timed("reading", || read_reference(Input::open(Path::new(reference))?, &job))?;
    let mut output = BufWriter::new(io::stdout());
    if mode == "consensus" {
        let (index, mut matches) = (ConsensusIndex::new(&reference)?, Vec::new());
        for (read, bases) in reads.iter().enumerate() {
            index.best_matches(bases, MAX_MISMATCHES, &mut matches);
            for found in &matches {
                output.write_all(row(&reference, read, found.locus, found.mismatches).as_bytes())?;
            }
        }
        return Ok(output.flush()?);
    }
    let placement = timed("placing", || Placement::new(&reference, &reads, &job))?;
    let mut hits = 0;
    let rows = |window: Window| {
        let printed = if mode == "hits" { window.hits } else { &[] };
        let rows = printed
            .iter()
            .map(|hit| row(&reference, hit.sequence as usize, hit.locus(window.chromosome), hit.mismatches));
        (window.hits.len(), rows.collect::<String>())
    };
    let print = |(count, rows): (usize, String)| {
        hits += count;
        output.write_all(rows.as_bytes()).map_err(|error| pirnakit::Error::io("standard output", error))
    };
    timed("gathering", || placement.for_each_window(&job, rows, print))?;
    eprintln!("hits\t{hits}");
    Ok(output.flush()?)
}

fn row(reference: &Reference, read: usize, locus: Locus, mismatches: u8) -> String {
    let chromosome = &reference.names()[locus.chromosome.index()];
    format!("{read}\t{chromosome}\t{}\t{}\t{mismatches}\n", locus.start, locus.strand.symbol())
}

fn timed<T>(step: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    eprintln!("{step}\t{:.3}", start.elapsed().as_secs_f64());
    result
}
