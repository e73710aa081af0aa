//! Reads along transposons and against them.

use crate::library::Family;
use crate::report::page::{Cell, Column, Figure, Section, Table};
use crate::report::plot::palette::{BLUE, VERMILION};
use crate::report::plot::{self, Layer};
use crate::report::words::{counted, decimal, grouped, share};
use crate::summary::Summary;

const FAMILIES_DRAWN: usize = 15;
/// As high as the chart of that many families beside it.
const SCATTER_HEIGHT: f64 = 225.0;

fn reads(family: &Family) -> f64 {
    family.pirna.sense + family.pirna.antisense
}

pub(super) fn section(summary: &Summary) -> Option<Section> {
    let file = summary.settings.transposons.as_ref()?;
    let section = Section { id: "transposons", title: "Transposons", ..Section::default() };
    let mut families: Vec<&Family> =
        summary.transposons.iter().filter(|family| reads(family) > 0.0).collect();
    if families.is_empty() {
        let text = format!("No read of piRNA size matches a transposon of {file}.");
        return Some(Section { paragraphs: vec![text], ..section });
    }
    families.sort_by(|a, b| reads(b).total_cmp(&reads(a)));
    let all: f64 = families.iter().map(|family| reads(family)).sum();
    let text = format!(
        "The transposons match {} of piRNA size, in {} of {} families. Of those reads, {} are antisense, and so \
         can pair with a transposon's RNA to silence it.",
        counted(all.round() as u64, "read"),
        grouped(families.len() as u64),
        grouped(summary.transposons.len() as u64),
        share(families.iter().map(|family| family.pirna.antisense).sum::<f64>() / all),
    );
    let figures = vec![largest(&families[..families.len().min(FAMILIES_DRAWN)]), scatter(&families)];
    Some(Section { paragraphs: vec![text], figures, table: Some(table(&families)), ..section })
}

fn largest(families: &[&Family]) -> Figure {
    let names: Vec<&str> = families.iter().map(|family| family.name.as_str()).collect();
    let layers = [
        Layer {
            name: "antisense",
            colour: VERMILION,
            values: families.iter().map(|it| -it.pirna.antisense).collect(),
        },
        Layer { name: "sense", colour: BLUE, values: families.iter().map(|it| it.pirna.sense).collect() },
    ];
    let chart =
        plot::stacked_rows("The families with the most reads", "Reads of piRNA size", &names, &layers);
    Figure::new("transposons", chart, "A read that matches n places equally well counts 1/n at each.")
}

fn scatter(families: &[&Family]) -> Figure {
    let points: Vec<_> =
        families.iter().map(|it| (it.name.as_str(), it.pirna.sense, it.pirna.antisense)).collect();
    let chart =
        plot::scatter("Sense against antisense", ["Sense reads", "Antisense reads"], SCATTER_HEIGHT, &points);
    Figure::new(
        "transposon-strands",
        chart,
        "Each dot is a family. Above the dashed line, antisense reads prevail.",
    )
}

fn table(families: &[&Family]) -> Table {
    let columns: [Column<Family>; _] = [
        ("Family", "As named in the consensus file", &|it| Cell::Text(it.name.clone())),
        ("Sense", "Reads of piRNA size", &|it| Cell::weight(it.pirna.sense)),
        ("Antisense", "Reads of piRNA size", &|it| Cell::weight(it.pirna.antisense)),
        ("Antisense share", "Among reads of piRNA size", &|it| {
            Cell::Number(share(it.pirna.antisense / reads(it)))
        }),
        ("Ping-pong z", "Left out on too few pairs", &|it| Cell::Number(decimal(it.ping_pong_z, 1))),
        ("siRNA size", "Reads of 21 or 22 nt, on both strands", &|it| {
            Cell::weight(it.sirna.sense + it.sirna.antisense)
        }),
    ];
    Table::new(families.iter().copied(), &columns, "transposons.tsv has every family.")
}
