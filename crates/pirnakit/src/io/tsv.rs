//! Building tab-separated rows in memory, where threads can each format their share.

/// Tab-separated text under construction. Each call adds a cell; [`end_row`](Self::end_row) closes the row.
#[derive(Debug, Default)]
pub struct Tsv(Vec<u8>);

impl Tsv {
    /// A header row of our own column names.
    pub fn header(columns: &[&str]) -> Self {
        Self(format!("{}\n", columns.join("\t")).into_bytes())
    }

    /// A cell of our own making, such as a sequence or a strand, written as it is.
    #[inline(always)]
    pub fn plain(&mut self, cell: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(cell.as_ref());
        self.0.push(b'\t');
        self
    }

    /// A cell of the user's text. It stays one cell, and a spreadsheet will not run it as a formula.
    #[inline]
    pub fn text(&mut self, cell: impl AsRef<[u8]>) -> &mut Self {
        let cell = cell.as_ref();
        let is_formula = matches!(cell.trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@'));
        if !is_formula
            && cell.iter().fold(true, |all, &byte| all & (b' '..=b'~').contains(&byte) & (byte != b'"'))
        {
            return self.plain(cell);
        }
        let guard = if is_formula { "'" } else { "" };
        let one_line = String::from_utf8_lossy(cell).replace(char::is_control, " ");
        if one_line.contains('"') {
            self.plain(format!("\"{guard}{}\"", one_line.replace('"', "\"\"")))
        } else {
            self.plain(format!("{guard}{one_line}"))
        }
    }

    /// A whole number.
    #[inline(always)]
    pub fn integer(&mut self, value: impl itoa::Integer + TryInto<u8>) -> &mut Self {
        match value.try_into() {
            Ok(digit @ 0..=9) => self.plain([b'0' + digit]),
            _ => self.plain(itoa::Buffer::new().format(value)),
        }
    }

    /// A number with `decimals` places (1 to 9), or `NA` if it is not finite.
    ///
    /// `format!` would take longer than predicting the sequence does.
    #[inline(always)]
    pub fn decimal(&mut self, value: f64, decimals: u32) -> &mut Self {
        let unit = 10_u64.pow(decimals);
        let scaled = value.abs() * unit as f64 + 0.5;
        if !value.is_finite() {
            return self.plain("NA");
        } else if scaled >= 1e18 {
            return self.plain(format!("{value:e}"));
        }
        let scaled = scaled as i64 as u64;
        // Writing the sign and taking it back spares a branch that no processor can predict.
        self.0.push(b'-');
        self.0.truncate(self.0.len() - usize::from((value >= 0.0) | (scaled == 0)));
        self.integer(scaled / unit).0.pop();
        let mut fraction = [b'.'; 10];
        for (place, digit) in fraction[1..=decimals as usize].iter_mut().rev().enumerate() {
            *digit = b'0' + (scaled / 10_u64.pow(place as u32) % 10) as u8;
        }
        self.plain(&fraction[..=decimals as usize])
    }

    /// A number in the fewest digits that read back as the same `f32`.
    #[inline]
    pub fn float(&mut self, value: f32) -> &mut Self {
        match value as i32 {
            whole if whole as f32 == value => self.integer(whole),
            _ => self.plain(zmij::Buffer::new().format(value)),
        }
    }

    /// Closes the current row, which must have a cell.
    #[inline]
    pub fn end_row(&mut self) {
        self.0.pop();
        self.0.push(b'\n');
    }

    /// The text so far.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn users_text_stays_one_inert_cell() {
        let mut tsv = Tsv::default();
        tsv.text("=1+1").text("a\tb\nc").text("\"x").text("piR-1").end_row();
        assert_eq!(tsv.as_bytes(), b"'=1+1\ta b c\t\"\"\"x\"\tpiR-1\n");
    }

    #[test]
    fn decimals_agree_with_the_standard_library() {
        let mut random = crate::runtime::seeded(1);
        for _ in 0..10_000 {
            let value: f64 = random.random_range(-50.0..50.0);
            let mut tsv = Tsv::default();
            tsv.decimal(value, 4).end_row();
            assert_eq!(tsv.as_bytes(), format!("{value:.4}\n").as_bytes());
        }
    }
}
