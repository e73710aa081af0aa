//! Collapsed sequencing reads and their signatures.
