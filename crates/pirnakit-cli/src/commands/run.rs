//! `pirnakit run`: from sequencing reads to piRNAs and their clusters.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use pirnakit::io::{SampleFiles, read_sample_sheet, refuse_overwrite, samples_in};
use pirnakit::model::DEFAULT_MODEL;
use pirnakit::run::{self, AdapterChoice, FileSummary, Settings, Summary, Trimming};
use pirnakit::{Error, Result};

use crate::Session;

/// Find the piRNAs and piRNA clusters of small-RNA libraries
///
/// Trims, collapses and places the reads, weighs the evidence, and writes a verdict for each sequence,
/// clusters, count matrices and tracks. All samples share one size range, one cluster set and one rule.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit run ovary.fq.gz --genome dm6.fa.gz --transposons consensus.fa -o ovary
  pirnakit run control.bam mutant.bam -o knockdown
  pirnakit run --samples sheet.csv --genome genome.fa -o cohort
  pirnakit run --prepare a.fq.gz -o a.sample    # then: pirnakit run *.sample --genome genome.fa -o cohort")]
pub struct Arguments {
    /// One file for each sample: raw, trimmed or collapsed reads (FASTQ, FASTA), aligned reads (SAM, BAM,
    /// BED) or a prepared sample; - for standard input
    #[arg(required_unless_present = "samples")]
    reads: Vec<PathBuf>,

    /// The folder for the results; with --prepare, the file
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// A sample sheet with the columns sample, file and, if you like, group
    #[arg(long, visible_alias = "sample-sheet", value_name = "FILE")]
    samples: Option<PathBuf>,

    /// The genome; without it or alignments there are no clusters, phasing or tracks
    #[arg(short, long, value_name = "FASTA")]
    genome: Option<PathBuf>,

    /// One consensus for each transposon family
    #[arg(long, value_name = "FASTA")]
    transposons: Option<PathBuf>,

    /// Mismatches allowed on a transposon, up to 3
    #[arg(long, value_name = "N", default_value_t = Settings::default().transposon_mismatches)]
    transposon_mismatches: u8,

    /// Spike-in RNAs, to count and to give size factors
    #[arg(long, value_name = "FASTA")]
    spike_ins: Option<PathBuf>,

    /// The species' own structural RNAs and miRNAs, beside the built-in ones
    #[arg(long, value_name = "FASTA")]
    ncrna: Vec<PathBuf>,

    /// The model that judges sequences: a file, or a name from `pirnakit models`
    #[arg(short, long, default_value = DEFAULT_MODEL)]
    model: PathBuf,

    /// Learn a model of this species' piRNAs from the reads, and save it for `predict -m`
    #[arg(long, visible_alias = "save-model", value_name = "FILE", conflicts_with = "prepare")]
    learn_model: Option<PathBuf>,

    /// The piRNA sizes, such as 24-30 [default: inferred from the reads]
    #[arg(long, value_name = "MIN-MAX", value_parser = sizes)]
    size_range: Option<RangeInclusive<usize>>,

    /// Write no bigWig tracks
    #[arg(long)]
    no_tracks: bool,

    /// The 3′ adapter: auto, none, a kit such as qiaseq, or its sequence
    #[arg(long, value_name = "ADAPTER", default_value = "auto", help_heading = "Trimming")]
    adapter: AdapterChoice,

    /// Random bases at the 5′ and 3′ end of each insert, such as 4,4 [default: found in the reads]
    #[arg(long, value_name = "N,N", value_parser = random_bases, help_heading = "Trimming")]
    random_bases: Option<[usize; 2]>,

    /// The shortest insert kept
    #[arg(long, value_name = "NT", default_value_t = *Trimming::default().lengths.start(), help_heading = "Trimming")]
    min_length: usize,

    /// The longest insert kept
    #[arg(long, value_name = "NT", default_value_t = *Trimming::default().lengths.end(), help_heading = "Trimming")]
    max_length: usize,

    /// Only trim and collapse READS, as the lanes of one sample, and save them for a later run
    #[arg(long, conflicts_with = "samples", help_heading = "One sample at a time")]
    prepare: bool,

    /// The prepared sample's name [default: its first file's]
    #[arg(long, requires = "prepare", help_heading = "One sample at a time")]
    name: Option<String>,

    /// The prepared sample's group
    #[arg(long, requires = "prepare", help_heading = "One sample at a time")]
    group: Option<String>,
}

/// Two numbers, or one that stands for both.
fn pair(text: &str, example: &str) -> Result<[usize; 2], String> {
    let (first, second) = text.split_once([',', '-', '–', ':']).unwrap_or((text, text));
    let number =
        |text: &str| text.trim().parse().map_err(|_| format!("give two whole numbers, such as {example}"));
    Ok([number(first)?, number(second)?])
}

fn sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    pair(text, "24-30").map(|[least, greatest]| least..=greatest)
}

fn random_bases(text: &str) -> Result<[usize; 2], String> {
    pair(text, "4,4")
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let lengths = arguments.min_length..=arguments.max_length;
    let settings = Settings {
        trimming: Trimming { adapter: arguments.adapter, random_bases: arguments.random_bases, lengths },
        genome: arguments.genome,
        transposons: arguments.transposons,
        transposon_mismatches: arguments.transposon_mismatches,
        spike_ins: arguments.spike_ins,
        ncrna: arguments.ncrna,
        model: arguments.model,
        learn_model: arguments.learn_model,
        seed: session.seed,
        sizes: arguments.size_range,
        tracks: !arguments.no_tracks,
    };
    if arguments.prepare {
        let files = SampleFiles { name: arguments.name, group: arguments.group, files: arguments.reads };
        session.terminal.warn_of_unread_sheets(&files.files);
        let read = run::prepare(&files, &settings, &arguments.output, &session.job)?;
        read.iter().for_each(|file| session.terminal.say(describe(file)));
        return Ok(());
    }
    // The library guards the files that a sample sheet names; only the command knows the sheet.
    let sheets = arguments.samples.iter().chain(&arguments.reads);
    settings.learn_model.iter().try_for_each(|model| refuse_overwrite(model, sheets.clone()))?;
    let mut samples = arguments.samples.as_deref().map(read_sample_sheet).transpose()?.unwrap_or_default();
    for path in arguments.reads {
        if path.is_dir() {
            return Err(Error::Usage(format!(
                "{} is a folder; name the files of reads in it",
                path.display()
            )));
        }
        samples.extend(samples_in(&path)?);
    }
    session.terminal.warn_of_unread_sheets(samples.iter().flat_map(|sample| &sample.files));
    report(&run::run(&samples, &settings, &arguments.output, &session.job)?, session);
    session
        .terminal
        .say(format_args!("The report is {}.", arguments.output.join(pirnakit::report::PAGE).display()));
    Ok(())
}

fn describe(file: &FileSummary) -> String {
    let collapsed = if file.collapsed { " (collapsed)" } else { "" };
    let layout = file.layout.as_ref().map_or("aligned".to_owned(), ToString::to_string);
    format!("{}: {} reads{collapsed}, {layout}", file.name, file.reads)
}

fn report(summary: &Summary, session: &Session) {
    let terminal = &session.terminal;
    summary.files().for_each(|file| terminal.say(describe(file)));
    summary.warnings.iter().for_each(|warning| terminal.say(format_args!("warning: {warning}")));
    terminal.say(&summary.conclusion);
    summary
        .learned_model
        .iter()
        .for_each(|learned| terminal.say(format_args!("Learned a model: {learned}.")));
    match summary.cluster_search.as_ref().map(|search| &search.why_none) {
        None => terminal.say("No clusters were sought: give --genome, or aligned reads."),
        Some(Some(why)) => terminal.say(format_args!("No clusters, because {why}.")),
        Some(None) => {}
    }
}
