//! Made-up workbooks. `supplement.xlsx` has a legend, a hidden sheet, a table with a title and a note in the
//! last cell of the sheet, and a sample sheet. `fasta.xlsx` is FASTA pasted into one column. `two_sheets.xlsx`,
//! which the command's tests read, has sequences on two sheets.

use std::path::{Path, PathBuf};

use pirnakit::Job;
use pirnakit::internals::Sample;
use pirnakit::io::{RowReader, Rows, SampleFiles, Wanted, samples_in};
use pirnakit::run::Trimming;

const SEQUENCES: [&[u8]; 2] = [b"TGAGGTAGTAGGTTGTATAGTTACGT", b"TCCAAAGGATGATTACTGATGCCTGG"];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workbooks").join(name)
}

fn rows(name: &str) -> Rows {
    let rows =
        RowReader::open(&path(name), Wanted { loci: true, ..Wanted::default() }).unwrap().read_all().unwrap();
    assert!(rows.sequences.iter().eq(SEQUENCES));
    rows
}

#[test]
fn candidates_come_from_the_first_visible_sheet_with_sequences() {
    let rows = rows("supplement.xlsx");
    assert_eq!((&rows.ids[0], rows.loci[0][0].start), (&b"x, \"first\""[..], 1_000_000));
    assert_eq!(rows.lines, [5, 6]);
}

#[test]
fn fasta_in_a_column_is_fasta() {
    assert!(rows("fasta.xlsx").ids.iter().eq([b"x", b"y"]));
}

#[test]
fn a_workbook_may_hold_counted_reads_or_a_sample_sheet() {
    let (workbook, job) = (path("supplement.xlsx"), Job::new(None).unwrap());
    let sample = Sample::read(&SampleFiles::of_file(&workbook), &Trimming::default(), None, &job).unwrap();
    assert!(sample.reads().eq(SEQUENCES.into_iter().zip([70, 3])));

    assert_eq!(samples_in(&path("fasta.xlsx")).unwrap(), [SampleFiles::of_file(path("fasta.xlsx"))]);
    let listed = SampleFiles {
        name: Some("wild 1".into()),
        group: Some("control".into()),
        files: vec![path("fasta.xlsx")],
    };
    assert_eq!(samples_in(&workbook).unwrap(), [listed]);
}
