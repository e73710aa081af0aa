//! The figures that the papers print.

/// The species of Brayet et al.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Species {
    Human,
    Fly,
}

impl Species {
    /// The rows of each class in one of the paper's samples.
    pub fn sample(self) -> usize {
        [7500, 5000][self as usize]
    }
}

/// Brayet's Table 1: ACC, its standard deviation, SP, SE and PPV, for human and for fly.
pub const BRAYET_TABLE_1: [(&str, [[f64; 5]; 2]); 6] = [
    ("Km", [[0.76, 0.03, 0.75, 0.81, 0.75], [0.67, 0.01, 0.70, 0.65, 0.66]]),
    ("Kd", [[0.61, 0.02, 0.55, 0.72, 0.59], [0.86, 0.02, 0.88, 0.83, 0.86]]),
    ("Kn", [[0.74, 0.01, 0.82, 0.67, 0.80], [0.83, 0.03, 0.82, 0.83, 0.82]]),
    ("Km/Kd/Kn mean", [[0.81, 0.03, 0.82, 0.78, 0.81], [0.87, 0.02, 0.93, 0.81, 0.91]]),
    ("Km/Kd/Kn SPG-GMKL", [[0.86, 0.02, 0.84, 0.88, 0.85], [0.89, 0.03, 0.95, 0.83, 0.94]]),
    ("Zhang et al.", [[0.58, 0.05, 0.82, 0.30, 0.63], [0.69, 0.02, 0.92, 0.45, 0.85]]),
];

/// Brayet's Table 2: how many of these new piRNAs were called, for human and for fly.
pub const NEW_PIRNAS: usize = 2500;
pub const BRAYET_TABLE_2: [(&str, [usize; 2]); 3] = [
    ("piRPred", [1989, 2146]),
    ("Zhang et al., web server", [1953, 1636]),
    ("Zhang et al., retrained", [849, 1568]),
];

/// Seyeddokht's negatives and piRNAs.
pub const SEYEDDOKHT_ROWS: [usize; 2] = [1206, 515];

/// Seyeddokht's Table 2: each subset, what it holds, and its ACC, MCC and SP.
pub const SEYEDDOKHT_TABLE_2: [(&str, &str, [f64; 3]); 8] = [
    ("S1", "motifs", [0.85, 0.73, 0.81]),
    ("S2", "G+C and 9 dinucleotides", [0.90, 0.78, 0.91]),
    ("S3", "G+C and all dinucleotides", [0.91, 0.81, 0.88]),
    ("S4", "structure", [0.98, 0.98, 0.99]),
    ("S5", "base pairs", [0.98, 0.98, 0.99]),
    ("S6", "motifs, base pairs", [0.78, 0.50, 0.92]),
    ("S7", "structure, base pairs", [0.97, 0.95, 0.97]),
    ("S8", "motifs, structure, base pairs", [0.71, 0.25, 0.96]),
];

/// Seyeddokht's Table 3: ACC, SP and SE.
pub const SEYEDDOKHT_TABLE_3: [(&str, [f64; 3]); 4] = [
    ("Zhang et al.", [0.75, 0.98, 0.52]),
    ("Liu et al. (Pibomd)", [0.90, 0.89, 0.91]),
    ("Brayet et al., Km alone", [0.58, 0.82, 0.30]),
    ("Seyeddokht et al., S4", [0.98, 0.99, 0.99]),
];

/// The values of γ that Seyeddokht et al. found best.
pub const BEST_GAMMAS: [&str; 2] = ["0.06", "0.08"];
