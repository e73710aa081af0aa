//! The form, and the verdicts that are set into it. The templates escape all text.

use askama::Template;
use pirnakit::model::{Description, Tally};

use super::judge::Judged;
use super::{Limits, Offer, Refusal, Site};

/// A browser sets this many rows at once. The download has all.
const ROWS_SHOWN: usize = 1000;
const LONGEST_CELL: usize = 80;

#[derive(Template)]
#[template(path = "form.html")]
struct Form<'a> {
    offers: &'a [Offer],
    limits: Limits,
}

#[derive(Template)]
#[template(path = "verdicts.html")]
struct Verdicts<'a> {
    name: &'a str,
    model: &'a Description,
    tally: &'a Tally,
    calls_by_chance: String,
    /// `None` if the model's probabilities are not calibrated.
    prior_percent: Option<f32>,
    rows: Vec<Row>,
}

struct Row {
    id: String,
    sequence: String,
    is_pirna: bool,
    probability: String,
    score: String,
    reason: String,
}

impl Row {
    /// The page shows the cells of the table itself, so that the two cannot differ.
    fn of(line: &[u8]) -> Self {
        let mut cells =
            line.split(|&byte| byte == b'\t').map(|cell| shortened(&String::from_utf8_lossy(cell)));
        let [id, sequence, prediction, probability, score, reason] =
            std::array::from_fn(|_| cells.next().unwrap_or_default());
        Self { id, sequence, is_pirna: prediction == "1", probability, score, reason }
    }
}

/// A cell without its quoting, and cut if it is long.
fn shortened(cell: &str) -> String {
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let mut text = quoted.map_or(cell.to_owned(), |inside| inside.replace("\"\"", "\""));
    if let Some((end, _)) = text.char_indices().nth(LONGEST_CELL) {
        text.replace_range(end.., "…");
    }
    text
}

pub fn form(site: &Site) -> String {
    Form { offers: &site.offers, limits: site.limits }.to_string()
}

pub fn verdicts(judged: Judged, site: &Site) -> Result<String, Refusal> {
    let Judged { offer, predictor, prior, tally, table } = &judged;
    if tally.sequences == 0 {
        return Err(Refusal::bad_request("There are no sequences. Paste some, or choose a file."));
    }
    let model = offer.model.description();
    let lines = table.trim_ascii_end().split(|&byte| byte == b'\n').skip(1);
    let page = Verdicts {
        name: &offer.name,
        model,
        tally,
        calls_by_chance: predictor.calls_by_chance_in_words(tally, site.seed, &site.job)?,
        prior_percent: model.is_calibrated().then_some(((1e4 * prior).round() / 100.0) as f32),
        rows: lines.take(ROWS_SHOWN).map(Row::of).collect(),
    };
    Ok(page.to_string())
}
