//! A table's own further columns of numbers, such as expression or conservation.

use serde::{Deserialize, Serialize};

use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::io::{Column, Rows};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub struct TableColumns {
    names: Vec<String>,
}

fn complete_column<'a>(rows: &'a Rows, name: &str) -> Result<&'a Column> {
    let column = rows.numbers.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    let column = column.ok_or_else(|| {
        Error::in_file(&rows.source, format!("the model needs a column of numbers named '{name}'"))
    })?;
    match column.values.iter().position(|value| value.is_nan()) {
        Some(row) => Err(rows.error(row, format!("the column '{name}' holds no number here"))),
        None => Ok(column),
    }
}

impl FeatureBlock for TableColumns {
    const NAME: &'static str = "columns";
    const NEEDS: Needs = Needs::NUMBERS;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        let mut names = context.settings.columns.clone();
        if names.is_empty() {
            // A column of mostly numbers counts, so that a gap in it is reported and not passed over.
            let is_numeric = |column: &&Column| {
                2 * column.values.iter().filter(|value| !value.is_nan()).count() > training.len()
            };
            names = training.numbers.iter().filter(is_numeric).map(|column| column.name.clone()).collect();
        }
        if names.is_empty() {
            return Err(Error::in_file(
                &training.source,
                "the 'columns' block needs a further column of numbers in the table",
            ));
        }
        Ok(Self { names })
    }

    fn columns(&self) -> Vec<String> {
        self.names.clone()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        let columns: Vec<&Column> =
            self.names.iter().map(|name| complete_column(rows, name)).collect::<Result<_>>()?;
        Ok(Matrix::from_rows(columns.len(), 0..rows.len(), |row, features| {
            features.iter_mut().zip(&columns).for_each(|(feature, column)| *feature = column.values[row]);
        }))
    }

    fn is_sound(&self) -> bool {
        !self.names.is_empty()
    }
}
