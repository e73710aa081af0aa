use std::io::Cursor;
use std::sync::Arc;

use crate::Job;
use crate::features::{BlockSettings, Context, Extractor, References};
use crate::genome::Assembly;
use crate::io::{Input, RowReader, Rows, Wanted};

fn table(text: &str) -> Rows {
    let input = Input::new("test", Cursor::new(text.to_owned())).unwrap();
    RowReader::new(input, Wanted { loci: true, labels: true, numbers: true }).unwrap().read_all().unwrap()
}

/// The columns and values of `set`, fitted on `training` and applied to `rows`, on hg38.
fn features(
    set: &str,
    training: &Rows,
    rows: &Rows,
    settings: &BlockSettings,
) -> (Vec<String>, Vec<Vec<f32>>) {
    let references =
        References { assembly: Assembly::built_in("hg38").cloned().map(Arc::new), ..References::default() };
    let context = Context { references: &references, settings, job: &Job::new(None).unwrap() };
    let extractor = Extractor::fit(&set.parse().unwrap(), training, &context).unwrap();
    (extractor.columns(), extractor.transform(rows, &context).unwrap().rows().map(Vec::from).collect())
}

const FAR: f32 = 248_956_422.0;

#[test]
fn km_counts_overlapping_kmers_per_window() {
    let rows = table("sequence\nUAAAAACG\nAC");
    let settings = BlockSettings { kmers: vec!["aaaa".into(), "CG".into()], ..BlockSettings::default() };
    let (columns, values) = features("km", &rows, &rows, &settings);
    assert_eq!(columns, ["first_U", "CG", "AAAA"]);
    assert_eq!(values, [[1.0, 1.0 / 7.0, 2.0 / 5.0], [0.0; 3]]);
}

#[test]
fn km_chooses_a_planted_kmer() {
    let mut random = crate::runtime::seeded(1);
    let sequence = |row: usize| {
        [crate::sequence::random_sequence(25, &mut random), b"GATCC"[..row % 2 * 5].to_vec()].concat()
    };
    let rows = Rows {
        labels: (0..400).map(|row| row % 2 == 1).collect(),
        ..Rows::from_sequences((0..400).map(sequence).collect())
    };
    let (columns, _) = features("km", &rows, &rows, &BlockSettings::default());
    assert!(columns.len() == 33 && columns.contains(&"GATCC".to_owned()), "{columns:?}");
}

#[test]
fn kd_sees_one_arm_and_takes_the_minimum_over_loci() {
    let rows = table(
        "id,sequence,chrom,start\np,A,1,110000\nq,A,chr1,125200000\ninside,A,chr1,122000000\n\
         scaffold,A,chrUn_KI270742v1,5\nboth,A,chr1,110000\nboth,A,NC_000001.11,125200000",
    );
    let (to_centromere, to_end) = (121_590_000.0, 123_746_422.0);
    let expected = [
        [1e5, FAR, to_centromere, FAR],
        [FAR, to_end, FAR, 1e5],
        [FAR; 4],
        [FAR; 4],
        [1e5, to_end, to_centromere, 1e5],
    ];
    assert_eq!(features("kd", &rows, &rows, &BlockSettings::default()).1, expected);
}

#[test]
fn kn_skips_the_sequence_itself_pads_and_takes_the_densest_locus() {
    let training = table(
        "id,sequence,chrom,start\na,AA,chr1,100\nc,CC,chr1,130\nc,CC,chr1,131\ng,GG,chr1,50\nt,TT,chr2,7",
    );
    let rows = table("id,sequence,chrom,start\na,AA,1,100\nx,AC,chr2,9\ny,AG,chr2,9\ny,AG,chr1,1000");
    let settings = BlockSettings { neighbours: 2, ..BlockSettings::default() };
    assert_eq!(
        features("kn", &training, &rows, &settings).1,
        [[30.0, 50.0, 80.0], [2.0, FAR, FAR], [869.0, 900.0, 31.0]]
    );
}

#[test]
fn table_columns_are_found_by_name() {
    let (training, rows) = (table("sequence,depth,note,gc\nA,1,x,2"), table("GC;sequence;Depth\n0,5;A;7"));
    assert_eq!(features("columns", &training, &rows, &BlockSettings::default()).1, [[7.0, 0.5]]);
}

#[test]
fn stems_are_counted_as_micropred_counts_them() {
    for (structure, expected) in [
        ("((....))", 1),
        ("(((.(((....))).)))", 1),
        ("(((..(((....))))))", 2),
        ("(((..(....)..)))", 1),
        ("(((....)))(((....)))", 2),
        ("((((((....)))(((....))))))", 3),
        (".(...).", 0),
    ] {
        let (stems, _) = super::structure::stems_and_pairs(
            &vec![b'G'; structure.len()],
            structure.as_bytes(),
            &mut Vec::new(),
        );
        assert_eq!(stems, expected, "{structure}");
    }
    assert_eq!(
        super::structure::stems_and_pairs(b"ATGCGAAAATGCAT", b"(((((....)))))", &mut Vec::new()),
        (1, [2, 2, 1])
    );
}

/// The features of `set` on its own training rows, before scaling.
fn training_features(set: &str, training: &Rows) -> Vec<Vec<f32>> {
    let context = Context {
        references: &References::default(),
        settings: &BlockSettings::default(),
        job: &Job::new(None).unwrap(),
    };
    let extractor = Extractor::fit(&set.parse().unwrap(), training, &context).unwrap();
    let sample = crate::features::Sample::new(training);
    extractor
        .extract(&sample, &context, crate::features::Role::Training)
        .unwrap()
        .rows()
        .map(Vec::from)
        .collect()
}

fn randomly_labelled(count: usize) -> Rows {
    let mut random = crate::runtime::seeded(2);
    let sequences = (0..count).map(|_| crate::sequence::random_sequence(28, &mut random)).collect();
    Rows { labels: (0..count).map(|row| row % 2 == 0).collect(), ..Rows::from_sequences(sequences) }
}

#[test]
fn a_training_row_never_sees_its_own_label_even_through_a_copy() {
    let mut rows = randomly_labelled(3000);
    rows.append(rows.clone());
    let gap = |values: &[Vec<f32>], column: usize| {
        values
            .iter()
            .zip(&rows.labels)
            .map(|(row, &label)| if label { row[column] } else { -row[column] })
            .sum::<f32>()
            / 3000.0
    };
    for (set, column) in [("kmer-odds", 4), ("known-words", 2)] {
        let as_if_new = gap(&features(set, &rows, &rows, &BlockSettings::default()).1, column);
        let in_training = gap(&training_features(set, &rows), column);
        assert!(
            as_if_new > 0.15 && in_training.abs() < 0.05 * as_if_new,
            "{set}: {in_training} against {as_if_new}"
        );
    }
}

#[test]
fn known_words_tell_the_strands_apart() {
    let training = randomly_labelled(2);
    let pirna = &training.sequences[0];
    let rows = Rows::from_sequences(
        [pirna.to_vec(), crate::sequence::reverse_complement(pirna)].into_iter().collect(),
    );
    assert_eq!(
        features("known-words", &training, &rows, &BlockSettings::default()).1,
        [[0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]
    );
}

#[test]
fn the_neighbourhood_measures_between_five_prime_ends_by_label_and_strand() {
    let training = table(
        "sequence,label,chrom,start,strand\nAAAA,1,chr1,1000,+\nCCCC,1,chr1,1009,+\nGGGG,1,chr1,1096,-\nTTTT,0,chr1,1999,+",
    );
    let (columns, values) =
        features("neighbourhood", &training, &training.select(&[0]), &BlockSettings::default());
    let near: Vec<(&str, f32)> =
        columns.iter().map(String::as_str).zip(values[0].clone()).filter(|&(_, value)| value < 7.0).collect();
    assert_eq!(
        near,
        [("other_same_strand_1", 3.0), ("pirna_same_strand_1", 1.0), ("pirna_opposite_strand_1", 2.0)]
    );
}

#[test]
fn ends_are_counted_inwards_from_both_sides() {
    let rows = table("sequence\nUACCCCCCCCCCCCCCCCCCCAG");
    let (columns, values) = features("ends", &rows, &rows, &BlockSettings::default());
    let marked =
        columns.iter().zip(&values[0]).filter(|&(name, &value)| value == 1.0 && !name.ends_with('C'));
    assert_eq!(
        marked.map(|(name, _)| name).collect::<Vec<_>>(),
        ["start_1_T", "start_2_A", "end_1_G", "end_2_A"]
    );
}
