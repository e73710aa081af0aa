//! `pirnakit negatives`: build a negative set from a genome and its annotation.

use std::path::PathBuf;

use pirnakit::io::{Annotation, FeatureKind, Input, Output, RowReader, Rows, Wanted, read_reference};
use pirnakit::negatives::{Positives, Recipe, located_positives, make};
use pirnakit::{Error, Result};

use crate::Session;
use crate::arguments::check_paths;

/// Build a negative set from a genome and its annotation: tRNA 5′ ends, mature miRNAs and pieces of exons
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  pirnakit negatives --genome dm6.fa --annotation genes.gtf --positive pirnas.fa -o others.tsv
  pirnakit train --positive pirnas.fa --negative others.tsv -o my.model

  pirnakit negatives --genome hg38.fa --annotation gencode.gtf --trna trnas.bed --mirna hsa.gff3 \\
      --positive pirnas.fa --with-positives -o labelled.tsv
  pirnakit train labelled.tsv --assembly hg38 -o my.model",
    group = clap::ArgGroup::new("features").required(true).multiple(true)
)]
pub struct Arguments {
    /// The genome
    #[arg(long, value_name = "FASTA")]
    genome: PathBuf,

    /// Its genes as GTF, GFF3 or BED; may be repeated
    #[arg(long, value_name = "FILE", group = "features")]
    annotation: Vec<PathBuf>,

    /// An annotation to take only tRNAs from; every line of a BED file is one
    #[arg(long, value_name = "FILE", group = "features")]
    trna: Vec<PathBuf>,

    /// The same for mature miRNAs
    #[arg(long, value_name = "FILE", group = "features")]
    mirna: Vec<PathBuf>,

    /// The same for exons
    #[arg(long, value_name = "FILE", group = "features")]
    exons: Vec<PathBuf>,

    /// The piRNAs, which the negatives must differ from and match in length; may be repeated
    #[arg(long, value_name = "FILE", alias = "positives")]
    positive: Vec<PathBuf>,

    /// How many negatives [default: as many as there are distinct piRNAs, or 10000]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,

    /// Cut pieces of 25 to 33 nt and take miRNAs of any length, as piRPred's authors did
    #[arg(long)]
    no_match_length: bool,

    /// Write the piRNAs too, each with one locus, so that the table is all that training needs
    #[arg(long, requires = "positive")]
    with_positives: bool,

    /// The TSV to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn execute(arguments: Arguments, Session { job, seed, terminal }: &Session) -> Result<()> {
    let by_kind = [
        (&arguments.annotation, None),
        (&arguments.trna, Some(FeatureKind::TRna)),
        (&arguments.mirna, Some(FeatureKind::MiRna)),
        (&arguments.exons, Some(FeatureKind::Exon)),
    ];
    let files = by_kind.iter().flat_map(|&(paths, kind)| paths.iter().map(move |path| (path, kind)));
    let inputs = files.clone().map(|(path, _)| path).chain(&arguments.positive).chain([&arguments.genome]);
    check_paths(&arguments.output, inputs.map(PathBuf::as_path))?;
    let mut output = Output::create(&arguments.output)?;
    terminal.warn_of_unread_sheets(&arguments.positive);
    let positives = read_positives(&arguments)?;
    let annotations: Vec<Annotation> =
        files.map(|(path, kind)| Annotation::read(Input::open(path)?, kind, job)).collect::<Result<_>>()?;
    let genome = read_reference(Input::open(&arguments.genome)?, job)?;

    let all_positives = positives.sequences.clone();
    let located =
        arguments.with_positives.then(|| located_positives(positives, &genome, *seed, job)).transpose()?;
    let recipe = Recipe { count: arguments.count, match_length: !arguments.no_match_length, seed: *seed };
    let matched = located.as_ref().map_or(&all_positives, |located| &located.sequences);
    let negatives = make(&genome, &annotations, Positives { matched, avoided: &all_positives }, recipe, job)?;
    output.write(negatives.table(located.as_ref().unwrap_or(&Rows::default())).as_bytes())?;
    output.finish()?;

    let counts = FeatureKind::ALL.map(|kind| format!("{} {}", negatives.count(kind), kind.name()));
    let total: usize = FeatureKind::ALL.into_iter().map(|kind| negatives.count(kind)).sum();
    terminal.say(format_args!("{total} negatives: {}", counts.join(", ")));
    if located.is_some() {
        let (kept, all) = (matched.len(), all_positives.len());
        terminal.say(format_args!("{kept} of {all} piRNAs are distinct and in the genome"));
    } else if all_positives.is_empty() {
        terminal.say(
            "warning: without --positive, the negatives may include piRNAs and differ from them in length",
        );
    }
    negatives.notes.iter().for_each(|note| terminal.say(format_args!("warning: {note}")));
    Ok(())
}

/// Of a labelled table, only the piRNAs.
fn read_positives(arguments: &Arguments) -> Result<Rows> {
    let mut positives = Rows::default();
    for path in &arguments.positive {
        let rows = RowReader::open(path, Wanted { labels: true, ..Wanted::default() })?.read_all()?;
        let is_pirna = |&row: &usize| rows.labels.get(row) != Some(&false) && !rows.sequences[row].is_empty();
        let pirnas = rows.select(&Vec::from_iter((0..rows.len()).filter(is_pirna)));
        if pirnas.is_empty() {
            return Err(Error::in_file(path.display(), "the file holds no piRNAs"));
        }
        positives.append(pirnas.labelled(true));
    }
    Ok(positives)
}
