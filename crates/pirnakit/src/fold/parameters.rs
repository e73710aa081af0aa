//! Reading the Turner 2004 parameters from `turner2004.txt`.

const TEXT: &str = include_str!("turner2004.txt");

/// The file counts in 0.1 kcal/mol, the model in 0.01 kcal/mol.
pub(super) const FILE_UNIT: i32 = 10;

/// Energies indexed by pair kinds and then by base codes, ambiguous bases included.
pub(super) struct Grid(Vec<i8>);

impl Grid {
    /// Reads the section `name`, whose last `bases` axes are bases.
    ///
    /// An ambiguous base takes the least favourable energy of the four, as in RNAfold.
    pub fn read(name: &str, bases: u32) -> Self {
        let mut values: Vec<i8> = words(name).filter_map(|word| word.parse().ok()).collect();
        for axis in 0..bases {
            let run = 5_usize.pow(axis);
            let mut wider = Vec::with_capacity(values.len() / 4 * 5);
            for four in values.chunks(4 * run) {
                wider.extend_from_slice(four);
                wider.extend(
                    (0..run).map(|at| (0..4).fold(i8::MIN, |worst, b| worst.max(four[b * run + at]))),
                );
            }
            values = wider;
        }
        Self(values)
    }

    /// The energy in 0.01 kcal/mol.
    #[inline(always)]
    pub fn get<const BASES: usize>(&self, row: usize, bases: [u8; BASES]) -> i32 {
        FILE_UNIT * i32::from(self.0[bases.iter().fold(row, |at, &base| at * 5 + usize::from(base))])
    }
}

/// The hairpins with an energy of their own: their letters, and that energy in 0.01 kcal/mol.
pub(super) fn special_hairpins() -> Vec<(String, i32)> {
    let words: Vec<&str> = words("special hairpins").collect();
    let energy = |word: &str| FILE_UNIT * word.parse::<i32>().expect("an energy follows each hairpin");
    words.chunks(2).map(|entry| (entry[0].replace('U', "T"), energy(entry[1]))).collect()
}

fn words(section: &str) -> impl Iterator<Item = &'static str> {
    let header = format!("[{section}]");
    let start = memchr::memmem::find(TEXT.as_bytes(), header.as_bytes()).expect("the section exists");
    let lines = TEXT[start..].lines().skip(1).take_while(|line| !line.is_empty());
    lines.filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}
