//! From an upload to the table that `predict` would write.

use std::io::{Cursor, Read};
use std::sync::Arc;

use pirnakit::Error;
use pirnakit::io::{Input, RowReader, tsv::Tsv};
use pirnakit::model::{PredictOptions, Predictor, Tally, VERDICT_COLUMNS, verdict_rows};

use super::{Limits, Offer, Refusal, Site};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What the visitor chose.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    model: Option<String>,
    prior: Option<f64>,
    /// The name of the input, for messages.
    name: Option<String>,
}

pub struct Judged<'a> {
    pub offer: &'a Offer,
    pub predictor: Predictor,
    pub prior: f64,
    pub tally: Tally,
    pub table: Vec<u8>,
}

pub fn judge<'a>(upload: Vec<u8>, choices: &Choices, site: &'a Site) -> Result<Judged<'a>, Refusal> {
    let (offer, job) = (offer(choices.model.as_deref(), &site.offers)?, &site.job);
    let options = PredictOptions { prior: choices.prior, ..PredictOptions::default() };
    let predictor = Predictor::new(Arc::clone(&offer.model), options)?;
    let name = choices.name.as_deref().unwrap_or("the input");
    let mut reader = job.install(|| {
        Ok::<_, Refusal>(RowReader::new(unpack(upload, name, site.limits)?, predictor.wanted())?)
    })?;
    let (mut table, mut tally) = (Tsv::header(&VERDICT_COLUMNS).as_bytes().to_vec(), Tally::default());
    // Each batch queues anew for the threads, so a short list never waits for the whole of a long one.
    while let Some(rows) = job.install(|| reader.next_batch())? {
        if tally.sequences as usize + rows.len() > site.limits.sequences() {
            return Err(Refusal::too_large(format_args!("{} sequences", site.limits.sequences())));
        }
        job.install(|| {
            let verdicts = predictor.predict(&rows, job)?;
            table.extend_from_slice(verdict_rows(&rows, &verdicts).as_bytes());
            tally.add(Tally::of(&rows, &verdicts));
            Ok::<_, Error>(())
        })?;
    }
    let prior = choices.prior.unwrap_or(offer.model.description().prior);
    Ok(Judged { offer, predictor, prior, tally, table })
}

fn offer<'a>(name: Option<&str>, offers: &'a [Offer]) -> Result<&'a Offer, Refusal> {
    offers.iter().find(|offer| name.is_none_or(|name| name == offer.name)).ok_or_else(|| {
        let names: Vec<&str> = offers.iter().map(|offer| offer.name.as_str()).collect();
        Refusal::bad_request(format!("There is no such model here. Choose one of {}.", names.join(", ")))
    })
}

/// The upload as text, decompressed once and no further than the limit.
fn unpack(upload: Vec<u8>, name: &str, limits: Limits) -> Result<Input, Refusal> {
    let mut input = Input::new(name, Cursor::new(upload))?;
    // No limit on a workbook's size, packed or unpacked, bounds its reader's memory: a few bytes can describe
    // billions of cells, or copy a long style a million times.
    if matches!(input.peek(4)?.as_slice(), b"PK\x03\x04" | b"\xd0\xcf\x11\xe0") {
        let message =
            "this page reads no Excel or zip files; copy the cells and paste them, or save them as CSV";
        return Err(Error::in_file(name, message).into());
    }
    // Behind the mark, an archive inside the archive is not recognised, and so is never unpacked.
    let mut text = BYTE_ORDER_MARK.as_bytes().to_vec();
    let read = input.into_text().take(limits.bytes() as u64 + 1).read_to_end(&mut text);
    if read.map_err(|error| Error::io(name, error))? > limits.bytes() {
        return Err(Refusal::too_large(format_args!("{} MB once unpacked", limits.megabytes)));
    }
    Ok(Input::new(name, Cursor::new(text))?)
}
