//! RNA secondary structure under the Turner 2004 energy model.
