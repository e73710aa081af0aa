//! The built-in feature blocks, one to a file.

use super::registry::Kind;

/// Declares each block's module and registers its type.
macro_rules! built_in {
    ($($module:ident::$($block:ident)|+,)*) => {
        $(mod $module;)*
        pub(super) const BUILT_IN: &[Kind] = &[$($(Kind::of::<$module::$block>()),+),*];
    };
}

built_in! {
    ends::Ends | FirstBase,
    length::Length,
    kmer_odds::KmerOdds,
    known_words::KnownWords,
    neighbourhood::Neighbourhood,
    position::Position,
    km::Km,
    kd::Kd,
    kn::Kn,
    motifs::Motifs,
    composition::Composition,
    structure::Structure,
    kmers::Kmers,
    mined_motifs::MinedMotifs,
    pairing::Pairing,
    flanks::Flanks,
    inverted_repeats::InvertedRepeats,
    columns::TableColumns,
}

#[cfg(test)]
mod tests;
