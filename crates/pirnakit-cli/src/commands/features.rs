//! `pirnakit features`: the feature table of a method.

use std::path::PathBuf;

use pirnakit::Result;
use pirnakit::io::{Output, RowReader, Rows, Wanted, tsv::Tsv};
use pirnakit::model::{FeatureTable, TrainOptions};

use crate::Session;
use crate::arguments::{ReferenceArguments, check_paths};

/// Write the features of a method, with named columns
///
/// Blocks that learn (km, kn, neighbourhood, kmer-odds, mined-motifs) are fitted on the input itself, which
/// must then be labelled, or on the rows of --training.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit features candidates.fa --set seyeddokht -o features.tsv
  pirnakit features labelled.tsv --set pirpred --assembly hg38")]
pub struct Arguments {
    /// Sequences as FASTA, FASTQ, a list or a table; - for standard input
    input: PathBuf,

    /// A method (pirpred, seyeddokht, zhang, pibomd, default), a subset (S1 to S8), or blocks (ends+length)
    #[arg(long, value_name = "NAME")]
    set: String,

    /// Labelled rows to fit the blocks on
    #[arg(long, value_name = "TABLE")]
    training: Option<PathBuf>,

    /// The number of neighbours in Kn [default: 4]
    #[arg(long, value_name = "K")]
    neighbours: Option<usize>,

    /// Your own k-mers for Km
    #[arg(long, value_name = "KMERS", value_delimiter = ',')]
    kmers: Vec<String>,

    /// The TSV to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    references: ReferenceArguments,
}

pub fn execute(arguments: Arguments, Session { job, terminal, .. }: &Session) -> Result<()> {
    let inputs = [arguments.input.as_path()].into_iter().chain(arguments.training.as_deref());
    check_paths(&arguments.output, inputs.clone().chain(arguments.references.paths()))?;
    terminal.warn_of_unread_sheets(inputs);
    let options = TrainOptions {
        neighbours: arguments.neighbours,
        kmers: arguments.kmers,
        ..TrainOptions::for_feature_set(&arguments.set)
    };
    let (wanted, learns) = (options.wanted()?, FeatureTable::learns(&options)?);
    let references = arguments.references.read(None, job)?;
    let mut output = Output::create(&arguments.output)?;
    let read_whole = |path, labels| references.open(path, Wanted { labels, ..wanted }, job)?.read_all();
    let input = (learns || wanted.loci)
        .then(|| read_whole(&arguments.input, arguments.training.is_none()))
        .transpose()?;
    let training = arguments.training.as_ref().map(|path| read_whole(path, true)).transpose()?;
    let table = FeatureTable::fit(
        &options,
        training.as_ref().or(input.as_ref()).unwrap_or(&Rows::default()),
        &references,
        job,
    )?;
    let reader = input.map_or_else(|| RowReader::open(&arguments.input, wanted), |rows| Ok(rows.into()))?;

    let mut header = Tsv::default();
    table.columns().iter().fold(header.plain("id").plain("sequence"), Tsv::text).end_row();
    output.write(header.as_bytes())?;
    job.begin("Computing features", None);
    let format = |rows: Rows| {
        let mut tsv = Tsv::default();
        for (row, features) in table.transform(&rows, job)?.rows().enumerate() {
            features
                .iter()
                .copied()
                .fold(tsv.text(&rows.ids[row]).plain(&rows.sequences[row]), Tsv::float)
                .end_row();
        }
        Ok(tsv)
    };
    reader.map_batches(job, format, |tsv| output.write(tsv.as_bytes()))?;
    output.finish()
}
