//! Model files of format 1, one of each method, trained on simulated rows. Every release must read them
//! and score as the first did, so neither the files nor the scores are ever made again.

use std::path::Path;

use pirnakit::Job;
use pirnakit::io::RowReader;
use pirnakit::model::{Model, PredictOptions, Predictor};

#[rustfmt::skip]
const SCORES: [(&str, [f64; 12]); 5] = [
    ("default", [1.9457, -3.3387, 1.4818, -3.4754, 4.8817, -4.0631, 1.7739, -2.7115, 3.2112, -1.4906, 1.6049, -3.9709]),
    ("pirpred", [1.0337, -1.0924, 0.8818, -1.1140, 1.1014, -1.1215, 0.9038, -0.9754, 1.0033, -1.0077, 1.0423, -1.1246]),
    ("seyeddokht", [0.5599, -0.5402, -0.0919, 0.3223, 0.4690, -0.3937, 0.1339, -0.6249, -0.4937, 0.0400, 0.4274, -0.2781]),
    ("zhang", [0.3089, -0.4126, 0.0584, 0.7227, 2.6403, 0.5385, 2.6604, -0.5305, 1.4862, -0.2941, 0.4657, -1.5504]),
    ("pibomd", [-0.4506, 0.7459, -0.3855, -1.7052, 0.5579, -0.8359, 1.9013, -0.0366, -0.3578, -1.0168, 0.2980, -0.8479]),
];

#[test]
fn models_of_the_first_format_keep_their_verdicts() {
    let (folder, job) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_1"), Job::new(None).unwrap());
    for (method, scores) in SCORES {
        let model = Model::open(&folder.join(format!("{method}.model"))).unwrap();
        let predictor = Predictor::new(model, PredictOptions { raw: true, ..Default::default() }).unwrap();
        let rows =
            RowReader::open(&folder.join("simulated.tsv"), predictor.wanted()).unwrap().read_all().unwrap();
        let verdicts = predictor.predict(&rows, &job).unwrap();
        assert_eq!(verdicts.len(), scores.len());
        for (verdict, score) in verdicts.iter().zip(scores) {
            assert!((verdict.score - score).abs() < 2e-4, "{method}: {} is not {score}", verdict.score);
            assert_eq!(verdict.is_pirna(), score > 0.0, "{method}");
        }
    }
}
