//! A feature block of your own, from definition to a saved model, on simulated sequences.

use std::sync::Arc;

use pirnakit::features::{Context, FeatureBlock, Matrix, References, register};
use pirnakit::io::Rows;
use pirnakit::model::{Model, PredictOptions, Predictor, TrainOptions, TrainingData, train};
use pirnakit::sequence::random_sequence;
use pirnakit::{Job, Result};
use serde::{Deserialize, Serialize};

/// The mark that ping-pong leaves on a responder piRNA.
#[derive(Serialize, Deserialize)]
struct TenthA;

impl FeatureBlock for TenthA {
    const NAME: &'static str = "tenth-a";

    fn fit(_training: &Rows, _context: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        vec!["tenth_A".to_owned()]
    }

    fn transform(&self, rows: &Rows, _context: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(1, rows.sequences.iter(), |sequence, features| {
            features[0] = f32::from(sequence.get(9) == Some(&b'A'));
        }))
    }
}

fn main() -> Result<()> {
    register::<TenthA>()?;

    let (job, mut random) = (Job::new(None)?, pirnakit::runtime::seeded(1));
    let mut rows = Rows::from_sequences((0..200).map(|_| random_sequence(26, &mut random)).collect());
    rows.labels = rows.sequences.iter().map(|sequence| sequence[9] == b'A').collect();
    let options = TrainOptions {
        kernels: vec!["tenth-a".to_owned(), "composition".to_owned()],
        ..TrainOptions::default()
    };
    let saved = train(&TrainingData::new(rows)?, &options, &References::default(), &job)?.to_bytes()?;

    let predictor = Predictor::new(Arc::new(Model::from_bytes("saved", &saved)?), PredictOptions::default())?;
    let verdicts = predictor
        .predict(&Rows::from_text(["CGUACGGUCAGCUUGACCGUAGCAUG", "CGUACGGUCCGCUUGACCGUAGCAUG"])?, &job)?;
    assert!(verdicts[0].is_pirna() && !verdicts[1].is_pirna());
    println!("with 10A: {:.2}, without: {:.2}", verdicts[0].probability, verdicts[1].probability);
    Ok(())
}

#[test]
fn a_block_of_ones_own_trains_saves_and_predicts() {
    main().unwrap();
}
