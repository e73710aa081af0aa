//! Finding a chromosome in a genome by the name that another file gives it.

use foldhash::HashMap;

use super::{Assembly, ChromosomeId, Reference, chromosome_key};

/// The sequences of a genome, by name.
pub(crate) struct NameLookup {
    exact: HashMap<String, ChromosomeId>,
    by_key: HashMap<String, (ChromosomeId, u64)>,
}

impl NameLookup {
    pub fn new(genome: &Reference) -> Self {
        let named = || genome.names().iter().zip((0..).map(ChromosomeId));
        Self {
            exact: named().map(|(name, id)| (name.clone(), id)).collect(),
            by_key: named().map(|(name, id)| (chromosome_key(name), (id, genome.length(id)))).collect(),
        }
    }

    /// The sequence called `name`, with or without "chr", or by an alias in a built-in assembly.
    pub fn find(&self, name: &str) -> Option<ChromosomeId> {
        let by_key = |name: &str| self.by_key.get(&chromosome_key(name)).copied();
        // The length tells whether the genome is of the assembly that knows the alias.
        let by_alias = |assembly: &Assembly| {
            let known = assembly.find(name)?;
            known
                .names
                .iter()
                .filter_map(|alias| by_key(alias))
                .find(|&(_, length)| known.length == Some(length))
        };
        let inexactly = || by_key(name).or_else(|| Assembly::all_built_in().find_map(by_alias));
        self.exact.get(name).copied().or_else(|| inexactly().map(|(id, _)| id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_across_conventions_and_accessions_only_at_the_right_length() {
        let mitochondrion = vec![b'A'; 16_569];
        let sequences = [("chr1", &b"ACGT"[..]), ("2L", b"ACGT"), ("chrM", &mitochondrion)];
        let lookup = NameLookup::new(&Reference::from_sequences(sequences));
        let found = ["1", "chr2L", "MT", "NC_012920.1", "NC_000001.11", "chr2"].map(|name| lookup.find(name));
        assert_eq!(found.map(|id| id.map(|id| id.0)), [Some(0), Some(1), Some(2), Some(2), None, None]);
    }
}
