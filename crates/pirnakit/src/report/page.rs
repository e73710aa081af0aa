//! The page of a run, and the parts that its sections are made of. The template escapes all text.

use askama::Template;

use super::plot::Svg;
use super::words::{MISSING, counted, decimal, grouped, listed, percent, share};
use super::{methods, sections};
use crate::summary::Summary;

/// The CSS that all of pirnakit's pages share.
pub const STYLESHEET: &str = include_str!("../../templates/page.css");

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    summary: &'a Summary,
    samples: String,
    headlines: Vec<Headline>,
    sections: Vec<Section>,
}

/// One of the few figures at the top.
struct Headline {
    value: String,
    meaning: String,
}

#[derive(Default)]
pub(super) struct Section {
    /// Its anchor.
    pub id: &'static str,
    pub title: &'static str,
    pub paragraphs: Vec<String>,
    pub figures: Vec<Figure>,
    pub table: Option<Table>,
}

pub(super) struct Figure {
    /// The stem of the file that it is saved as.
    pub name: String,
    pub chart: Svg,
    pub caption: String,
    /// Whether it takes the width of two.
    pub is_wide: bool,
}

impl Figure {
    pub fn new(name: &str, chart: Svg, caption: impl Into<String>) -> Self {
        Self { name: name.to_owned(), chart, caption: caption.into(), is_wide: false }
    }
}

/// A table that the reader can sort and search.
pub(super) struct Table {
    /// Each column's heading, and what it means.
    columns: Vec<(&'static str, &'static str)>,
    rows: Vec<Vec<Cell>>,
    note: &'static str,
}

pub(super) enum Cell {
    Text(String),
    Number(String),
    Picture(Svg),
}

/// A column's heading, what it means, and its cell for each item.
pub(super) type Column<'a, T> = (&'static str, &'static str, &'a dyn Fn(&T) -> Cell);

impl Table {
    pub fn new<'a, T: 'a>(
        items: impl IntoIterator<Item = &'a T>,
        columns: &[Column<T>],
        note: &'static str,
    ) -> Self {
        let rows =
            items.into_iter().map(|item| columns.iter().map(|(.., cell)| cell(item)).collect()).collect();
        let mut table =
            Self { columns: columns.iter().map(|column| (column.0, column.1)).collect(), rows, note };
        for column in (0..columns.len()).rev() {
            if table.rows.iter().all(|row| row[column].is_missing()) {
                table.columns.remove(column);
                table.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        table
    }

    /// The class that aligns a column's heading with its cells.
    fn kind(&self, column: &usize) -> &'static str {
        match self.rows[0][*column] {
            Cell::Text(_) => "text",
            Cell::Number(_) => "number",
            Cell::Picture(_) => "picture",
        }
    }
}

impl Cell {
    pub fn count(count: u64) -> Self {
        Self::Number(grouped(count))
    }

    /// Reads weighted 1/n, as a whole number.
    pub fn weight(reads: f64) -> Self {
        Self::count(reads.round() as u64)
    }

    pub fn missing() -> Self {
        Self::Number(MISSING.to_owned())
    }

    fn is_missing(&self) -> bool {
        matches!(self, Self::Text(text) | Self::Number(text) if text == MISSING)
    }
}

pub(super) fn render(summary: &Summary) -> String {
    let names: Vec<&str> = summary.samples.iter().map(|sample| sample.name.as_str()).collect();
    let mut sections = sections::all(summary);
    sections.push(methods::section(summary));
    Page { summary, samples: listed(&names), headlines: headlines(summary), sections }.to_string()
}

fn headlines(summary: &Summary) -> Vec<Headline> {
    let (pooled, calls) = (&summary.pooled, summary.calls);
    let headline = |value, meaning| Headline { value, meaning };
    let mut headlines = vec![
        headline(grouped(pooled.kept_reads), format!("reads kept, of {}", grouped(pooled.input_reads))),
        headline(
            percent(pooled.reads_of("piRNA"), pooled.kept_reads),
            match calls.supported + calls.sequence_only {
                0 => "are called piRNAs".to_owned(),
                called => format!("are piRNAs, in {}", counted(called, "sequence")),
            },
        ),
    ];
    if sections::has_candidates(pooled) {
        let (first_u, ping_pong) = (pooled.signs.first_u, &pooled.signs.ping_pong);
        headlines.push(headline(
            share(first_u.share),
            format!("1U, where chance gives {}", share(first_u.expected)),
        ));
        headlines.push(headline(
            decimal(ping_pong.z, 1),
            format!("ping-pong z: {}", sections::judgement(ping_pong)),
        ));
    }
    if summary.cluster_search.is_some() {
        let noun = if summary.clusters.len() == 1 { "piRNA cluster" } else { "piRNA clusters" };
        headlines.push(headline(grouped(summary.clusters.len() as u64), noun.to_owned()));
    }
    headlines
}
