//! The Markdown page and its plots.

use std::path::{Path, PathBuf};

use pirnakit::Result;
use pirnakit::evaluate::{Metrics, Outcome};
use pirnakit::io::Output;
use pirnakit::report::sweep_plot;

use crate::study::{DEFAULT, Results};

/// Stands where a paper has no figure.
pub const NONE: &str = "–";

/// Nothing is written until the whole study is done.
pub struct Page {
    path: PathBuf,
    output: Output,
    paragraphs: Vec<String>,
    plots: Vec<(PathBuf, String)>,
}

/// Published figures, as the papers round them.
pub fn published(figures: &[f64]) -> String {
    figures.iter().map(|figure| format!("{figure:.2}")).collect::<Vec<_>>().join(" / ")
}

fn figures(outcome: &Outcome, measures: &[&str]) -> String {
    let figure = |(place, measure): (usize, &&str)| {
        let at = Metrics::NAMES.iter().position(|name| name == measure).expect("a known measure");
        match (outcome.metrics.mean.values()[at], outcome.metrics.sd.values()[at]) {
            (mean, _) if mean.is_nan() => "NA".to_owned(),
            (mean, sd) if place == 0 && *measure != "AUC" => format!("{mean:.3} ± {sd:.3}"),
            (mean, _) => format!("{mean:.3}"),
        }
    };
    measures.iter().enumerate().map(figure).collect::<Vec<_>>().join(" / ")
}

impl Page {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            output: Output::create(path)?,
            paragraphs: Vec::new(),
            plots: Vec::new(),
        })
    }

    /// A paragraph. Headings also tell the terminal how far the study has come.
    pub fn text(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref().trim_end();
        if text.starts_with("##") {
            eprintln!("{}", text.trim_start_matches(['#', ' ']));
        }
        self.paragraphs.push(text.to_owned());
    }

    pub fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let lines = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | ")));
        self.text(format!(
            "| {} |\n|{}\n{}",
            header.join(" | "),
            "---|".repeat(header.len()),
            String::from_iter(lines)
        ));
    }

    /// The rows and folds behind `results`.
    pub fn sizes(&mut self, Results([paper, strict]): &Results) {
        let (folds, repeats) = paper.protocol.map_or((0, 0), |protocol| (protocol.folds, protocol.repeats));
        self.text(format!(
            "{} piRNAs and {} others ({} of each under the strict protocol); {folds} folds, {repeats} {}.",
            paper.positives,
            paper.negatives,
            strict.positives,
            if repeats == 1 { "sample" } else { "samples" }
        ));
    }

    /// A row for each of `rows`: a label, the name of its outcome, and what was published.
    pub fn comparison(&mut self, subject: &str, measures: &[&str], rows: &[[String; 3]], results: &Results) {
        let row = |[label, name, published]: &[String; 3]| {
            let ours = match results.of(name) {
                Some(both) => [measures, &["AUC"]]
                    .map(|measures| both.map(|outcome| figures(outcome, measures)))
                    .concat(),
                None => ["cannot be rerun: no loci", NONE, NONE, NONE].map(String::from).into(),
            };
            [vec![label.clone(), published.clone()], ours].concat()
        };
        let first = format!("Published: {}", measures.join(" / "));
        self.table(&[subject, &first, "Ours", "Strict", "AUC, ours", "AUC, strict"], rows.iter().map(row));
    }

    /// How far the default is ahead of the best other method, or behind it.
    pub fn margins(&mut self, results: &Results) {
        let margin = |protocol: usize, measure: fn(&Metrics) -> f64| {
            let (own, others): (Vec<_>, Vec<_>) =
                results.0[protocol].methods.iter().partition(|outcome| outcome.name == DEFAULT);
            let best = others.iter().map(|outcome| measure(&outcome.metrics.mean)).fold(f64::NAN, f64::max);
            measure(&own[0].metrics.mean) - best
        };
        let [ours, strict] = [0, 1].map(|at| {
            format!("ACC {:+.3} and AUC {:+.3}", margin(at, |m| m.accuracy), margin(at, |m| m.auc))
        });
        self.text(format!("The default against the best other method: {ours} under the paper's protocol; {strict} under the strict one."));
    }

    /// The sweep under each protocol, as two files beside the page.
    pub fn sweep_plots(&mut self, name: &str, results: &Results) {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut links = Vec::new();
        for (evaluation, protocol) in results.0.iter().zip(["ours", "strict"]) {
            let file = format!("{stem}-{name}-{protocol}.svg")
                .replace(|letter: char| !letter.is_alphanumeric() && letter != '.', "-");
            links.push(format!("![The sweep, {protocol}]({file})"));
            self.plots.extend(sweep_plot(evaluation).map(|plot| (self.path.with_file_name(file), plot)));
        }
        self.table(&["Ours", "Strict"], [links]);
    }

    pub fn finish(mut self) -> Result<()> {
        for (path, plot) in &self.plots {
            Output::write_whole(path, plot.as_bytes())?;
        }
        self.output.write((self.paragraphs.join("\n\n") + "\n").as_bytes())?;
        self.output.finish()
    }
}
