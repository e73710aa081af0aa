//! A user's assembly: a UCSC cytoBand or gap table, or chromosome sizes (`.sizes`, `.fai`).

use std::path::Path;

use super::{Input, Lines};
use crate::genome::{Assembly, Chromosome, ChromosomeNames, Landmarks};
use crate::{Error, Result};

/// What the lines about one chromosome have said so far.
#[derive(Default)]
struct Facts {
    aliases: Vec<String>,
    length: Option<u64>,
    landmarks: Landmarks,
}

impl Facts {
    fn add_centromere(&mut self, start: u64, end: u64) {
        let (first, last) = self.landmarks.centromere.unwrap_or((start, end));
        self.landmarks.centromere = Some((first.min(start), last.max(end)));
    }
}

/// The built-in assembly called `name_or_path`, or else the one in that file.
pub fn read_assembly(name_or_path: &Path) -> Result<Assembly> {
    if let Some(assembly) = name_or_path.to_str().and_then(Assembly::built_in) {
        return Ok(assembly.clone());
    }
    if !name_or_path.exists() && name_or_path != Path::new("-") {
        let (name, known) = (name_or_path.display(), Assembly::built_in_names().join(", "));
        return Err(Error::Usage(format!(
            "{name} is neither a built-in assembly ({known}) nor a cytoBand, gap or chromosome-size file"
        )));
    }
    let name = name_or_path.file_name().unwrap_or_default().to_string_lossy();
    parse(&name, Lines::new(Input::open(name_or_path)?))
}

fn parse(name: &str, mut lines: Lines) -> Result<Assembly> {
    let (mut names, mut all) = (ChromosomeNames::default(), Vec::<Facts>::new());
    while lines.advance_to_content()? {
        let line = String::from_utf8_lossy(lines.current());
        let separators: &[char] = if line.contains('\t') { &['\t'] } else { &[' ', ',', ';'] };
        let fields: Vec<&str> =
            line.split(separators).map(|f| f.trim().trim_matches('"')).filter(|f| !f.is_empty()).collect();
        // UCSC's gap table opens with an index column, and ends with the gap's type and `yes` or `no`.
        let is_gap = matches!(fields[..], [_, _, _, _, _, _, _, .., "yes" | "no"]);
        let fields = if is_gap { &fields[fields.len() - 8..] } else { &fields[..] };
        let number = |at: usize| fields.get(at).and_then(|field| field.parse::<u64>().ok());
        let Some(first) = number(1).filter(|_| !line.starts_with('#')) else {
            if all.is_empty() || fields.is_empty() || line.starts_with('#') {
                continue;
            }
            return Err(lines.error("expected a chromosome's name and length, a cytoBand line or a gap line"));
        };
        let at = names.id(fields[0].as_bytes()).index();
        all.resize_with(all.len().max(at + 1), Facts::default);
        let facts = &mut all[at];
        // A `.fai` index has numbers in its last column too; a band has its stain there.
        match (number(2), is_gap.then(|| fields[6]), fields.last()) {
            (Some(end), Some("centromere"), _) => facts.add_centromere(first, end),
            (Some(end), Some("telomere"), _) if first == 0 => facts.landmarks.first_telomere_end = end,
            (Some(end), Some("telomere"), _) => {
                (facts.landmarks.last_telomere_start, facts.length) = (Some(first), Some(end))
            }
            (_, Some(_), _) => {}
            (Some(end), None, Some(&stain)) if fields.len() == 3 || stain.parse::<u64>().is_err() => {
                facts.length = facts.length.max(Some(end));
                if stain == "acen" {
                    facts.add_centromere(first, end);
                }
            }
            _ => {
                facts.length = Some(first);
                // The sixth column of bioframe's tables.
                facts.aliases.extend(
                    fields
                        .get(5)
                        .filter(|_| number(2).is_none())
                        .into_iter()
                        .flat_map(|a| a.split(','))
                        .map(str::to_owned),
                );
            }
        }
    }
    if all.is_empty() {
        return Err(Error::in_file(
            lines.name(),
            "no chromosomes found; give a cytoBand, gap or chromosome-size file",
        ));
    }
    let chromosome = |(name, facts): (String, Facts)| Chromosome {
        names: [name].into_iter().chain(facts.aliases).collect(),
        length: facts.length,
        landmarks: Some(Landmarks {
            last_telomere_start: facts.landmarks.last_telomere_start.or(facts.length),
            ..facts.landmarks
        }),
    };
    Ok(Assembly::new(name, names.into_names().into_iter().zip(all).map(chromosome).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn landmarks(text: &'static str) -> (u64, Option<u64>, Option<(u64, u64)>) {
        let assembly = parse("test", Lines::new(Input::new("test", text.as_bytes()).unwrap())).unwrap();
        let chromosome = assembly.find("1").unwrap();
        assert_eq!(chromosome.length, Some(900));
        let found = chromosome.landmarks.unwrap();
        (found.first_telomere_end, found.last_telomere_start, found.centromere)
    }

    #[test]
    fn each_kind_of_file_gives_the_landmarks_it_has() {
        let bands = "chr1\t0\t400\tp1\tgneg\nchr1\t400\t450\tp0\tacen\nchr1\t450\t500\tq0\tacen\nchr1\t500\t900\t\tgneg\n";
        assert_eq!(landmarks(bands), (0, Some(900), Some((400, 500))));
        let gaps = "585\tchr1\t0\t10\t1\tN\t10\ttelomere\tno\n5\tchr1\t400\t500\t2\tN\t100\tcentromere\tno\n\
                    7\tchr1\t600\t610\t3\tN\t10\tclone\tyes\n9\tchr1\t890\t900\t4\tN\t10\ttelomere\tno\n";
        assert_eq!(landmarks(gaps), (10, Some(890), Some((400, 500))));
        for sizes in ["chr1\t900\n", "chrom,size\nchr1,900\n", "chr1\t900\t6\t60\t61\n"] {
            assert_eq!(landmarks(sizes), (0, Some(900), None), "{sizes:?}");
        }
    }
}
