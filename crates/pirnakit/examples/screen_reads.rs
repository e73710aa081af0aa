//! Prints the screen's finding for each sequence of a FASTA or FASTQ file, and the time that it took.
//!
//! `cargo run --release --example screen_reads -- READS.fa`

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use pirnakit::internals::{FastxReader, Screen};
use pirnakit::io::Input;
use pirnakit::sequence::Sequences;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: screen_reads READS.fa")?;
    let (mut reader, mut reads) = (FastxReader::new(Input::open(Path::new(&path))?), Sequences::default());
    while let Some(record) = reader.next_record()? {
        reads.push(record.sequence);
    }
    let start = Instant::now();
    let screen = Screen::builtin();
    eprintln!("loading\t{:.6}", start.elapsed().as_secs_f64());
    let findings: Vec<_> = reads.iter().map(|read| screen.check(read)).collect();
    eprintln!("screening\t{:.6}", start.elapsed().as_secs_f64());
    let mut output = BufWriter::new(io::stdout().lock());
    for (read, finding) in reads.iter().zip(findings) {
        let reason = finding.map(|finding| finding.to_string()).unwrap_or_default();
        writeln!(output, "{}\t{reason}", read.escape_ascii())?;
    }
    Ok(output.flush()?)
}
