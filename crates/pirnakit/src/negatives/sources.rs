//! The annotated features that lie on a genome.

use crate::genome::{Locus, NameLookup, Reference};
use crate::io::{Annotation, FeatureKind};
use crate::{Error, Result};

/// A feature, or a piece of one, with the genome's chromosome id.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub kind: FeatureKind,
    pub locus: Locus,
    pub name: &'a str,
}

impl Source<'_> {
    pub fn length(&self) -> usize {
        (self.locus.end - self.locus.start) as usize
    }
}

#[derive(Default)]
pub(super) struct Sources<'a> {
    pub trnas: Vec<Source<'a>>,
    pub mirnas: Vec<Source<'a>>,
    pub exons: Vec<Source<'a>>,
    pub notes: Vec<String>,
}

impl<'a> Sources<'a> {
    /// Fails if an annotation cannot be of `genome`.
    pub fn on(genome: &Reference, annotations: &'a [Annotation]) -> Result<Self> {
        let (mut sources, names) = (Self::default(), NameLookup::new(genome));
        annotations.iter().try_for_each(|annotation| sources.add(annotation, genome, &names))?;
        // The order of a file's lines then makes no difference to the result.
        for of_kind in [&mut sources.trnas, &mut sources.mirnas, &mut sources.exons] {
            of_kind.sort_unstable_by_key(|source| (source.locus, source.name));
            of_kind.dedup_by_key(|source| source.locus);
        }
        let mirnas = if annotations.iter().any(|annotation| annotation.has_hairpins) {
            "miRNA hairpins but no mature miRNAs; add miRBase's GFF3 with --mirna"
        } else {
            "no mature miRNAs; add them with --mirna"
        };
        let lacks = [
            (sources.trnas.is_empty(), "no tRNAs; add them with --trna"),
            (sources.mirnas.is_empty(), mirnas),
            (sources.exons.is_empty(), "no exons of protein-coding genes; add them with --exons"),
        ];
        let lacking = lacks.into_iter().filter(|(is_lacking, _)| *is_lacking);
        sources.notes.extend(lacking.map(|(_, what)| format!("the annotation has {what}")));
        Ok(sources)
    }

    fn add(&mut self, annotation: &'a Annotation, genome: &Reference, names: &NameLookup) -> Result<()> {
        let Annotation { source: file, chromosomes, features, .. } = annotation;
        let ids: Vec<_> = chromosomes.iter().map(|name| names.find(name)).collect();
        let mut elsewhere = Vec::new();
        for feature in features {
            let (name, end) = (&chromosomes[feature.locus.chromosome.index()], feature.locus.end);
            let Some(chromosome) = ids[feature.locus.chromosome.index()] else {
                elsewhere.push(name);
                continue;
            };
            let length = genome.length(chromosome);
            if end > length {
                let message = format!(
                    "{name}:{end} lies beyond the genome's {length} bases of {name}; are both of one assembly?"
                );
                return Err(Error::at_line(file, feature.line, message));
            }
            let source = Source {
                kind: feature.kind,
                locus: Locus { chromosome, ..feature.locus },
                name: &feature.name,
            };
            match feature.kind {
                FeatureKind::TRna => self.trnas.push(source),
                FeatureKind::MiRna => self.mirnas.push(source),
                FeatureKind::Exon => self.exons.push(source),
            }
        }
        if let Some(name) = elsewhere.first() {
            if elsewhere.len() == features.len() {
                let own = genome.names().first().map_or("", String::as_str);
                let message = format!(
                    "none of its chromosomes, such as {name}, is in the genome, which has names such as {own}"
                );
                return Err(Error::in_file(file, message));
            }
            let count = elsewhere.len();
            self.notes.push(format!(
                "{file}: {count} features on sequences that the genome lacks, such as {name}, are left out"
            ));
        }
        if annotation.has_assumed_exons {
            self.notes.push(format!(
                "{file}: lines not named as tRNAs or miRNAs are taken as exons; give the file as --exons, --trna or --mirna to say what it holds"
            ));
        }
        Ok(())
    }
}
