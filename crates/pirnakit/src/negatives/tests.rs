use std::io::Cursor;

use super::*;
use crate::io::Input;
use crate::sequence::{random_sequence, reverse_complement};

/// Overlapping exons on both strands, two copies of one tRNA, another tRNA, and miRNAs of 22 and 26 nt.
const BED: &str = "1 0 400 a 0 +\n1 100 200 b 0 +\n1 300 900 c 0 +\n1 1000 2000 d 0 -\n\
                   1 3000 3072 tRNA-1 0 +\n1 3100 3172 tRNA-2 0 +\n1 3200 3272 tRNA-3 0 -\n\
                   1 3400 3422 miR-1 0 -\n1 3500 3526 miR-2 0 +";

fn bases() -> Vec<u8> {
    let mut bases = random_sequence(4000, &mut seeded(1));
    bases.copy_within(3000..3072, 3100);
    bases[500..510].fill(b'N');
    bases
}

fn draw(bed: &str, positives: &Sequences, recipe: Recipe, check: impl FnOnce(Negatives)) -> Result<()> {
    let (genome, job) = (Reference::from_sequences([("chr1", &bases()[..])]), Job::new(None)?);
    let annotations = [Annotation::read(Input::new("test", Cursor::new(bed.to_owned()))?, None, &job)?];
    make(&genome, &annotations, Positives { matched: positives, avoided: positives }, recipe, &job).map(check)
}

fn sorted_lengths<'a>(sequences: impl Iterator<Item = &'a [u8]>) -> Vec<usize> {
    let mut lengths: Vec<usize> = sequences.map(<[u8]>::len).collect();
    lengths.sort_unstable();
    lengths
}

#[test]
fn negatives_are_distinct_pieces_of_the_genome_with_the_positives_lengths() {
    let bases = bases();
    let positives: Sequences = (0..300).map(|row| &bases[row / 4..][..24 + row % 4]).collect();
    let check = |negatives: Negatives| {
        let sequences = || negatives.rows.iter().map(|negative| &negative.sequence[..]);
        assert_eq!(sorted_lengths(sequences()), sorted_lengths(positives.iter()));
        assert_eq!(sequences().collect::<HashSet<_>>().len(), 300);
        assert_eq!(FeatureKind::ALL.map(|kind| negatives.count(kind)), [2, 1, 297]);
        for Negative { kind, locus, sequence, .. } in &negatives.rows {
            let along_plus = &bases[locus.start as usize..locus.end as usize];
            let expected = if locus.strand == Strand::Plus {
                along_plus.to_vec()
            } else {
                reverse_complement(along_plus)
            };
            assert!(*sequence == expected && !sequence.contains(&b'N'));
            // The positives cover bases 0 to 101.
            let exons = [(82, 400, Strand::Plus), (300, 900, Strand::Plus), (1000, 2000, Strand::Minus)];
            assert!(match kind {
                FeatureKind::TRna => [3000, 3100, 3271].contains(&locus.five_prime()),
                FeatureKind::MiRna => (locus.start, locus.end) == (3500, 3526),
                FeatureKind::Exon => exons.iter().any(|&(start, end, strand)| start <= locus.start
                    && locus.end <= end
                    && strand == locus.strand),
            });
        }
    };
    draw(BED, &positives, Recipe::default(), check).unwrap();
}

#[test]
fn bases_shared_by_many_exons_are_drawn_no_more_often() {
    let bed = format!("{}1 1000 1400 b 0 +\n", "1 0 400 a 0 +\n1 5 390 a 0 +\n".repeat(9));
    let check = |negatives: Negatives| {
        assert!(
            (440..560).contains(&negatives.rows.iter().filter(|negative| negative.feature == "a").count())
        );
    };
    draw(&bed, &Sequences::default(), Recipe { count: Some(1000), ..Recipe::default() }, check).unwrap();
}

#[test]
fn the_papers_lengths_take_every_mirna_and_a_shortfall_is_told() {
    let check = |negatives: Negatives| {
        assert_eq!(negatives.count(FeatureKind::MiRna), 2);
        let mut lengths = sorted_lengths(negatives.rows.iter().map(|negative| &negative.sequence[..]));
        lengths.dedup();
        assert_eq!(lengths, [22, 25, 26, 27, 28, 29, 30, 31, 32, 33]);
        assert!(negatives.notes.iter().any(|note| note.contains("of 50000 negatives")));
    };
    let recipe = Recipe { count: Some(50_000), match_length: false, ..Recipe::default() };
    draw(BED, &[b"ACGTACGTACGTACGTACGTACGTAA"].into_iter().collect(), recipe, check).unwrap();
}

#[test]
fn an_annotation_of_another_genome_is_refused() {
    for (bed, fault) in
        [("1 0 99\n1 3990 4001", "line 2: 1:4001 lies beyond"), ("2L 0 99", "none of its chromosomes")]
    {
        assert!(
            draw(bed, &Sequences::default(), Recipe::default(), |_| ())
                .unwrap_err()
                .to_string()
                .contains(fault)
        );
    }
}
