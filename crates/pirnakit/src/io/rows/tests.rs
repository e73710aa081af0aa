use std::fmt::Write;
use std::io::Cursor;

use super::*;
use crate::Result;
use crate::io::Input;

const A: &str = "TGAGGTAGTAGGTTGTATAGTTACGT";
const B: &str = "TCCAAAGGATGATTACTGATGCCTGG";

fn read(text: &str) -> Result<Rows> {
    let text = text.replace("{A}", A).replace("{B}", B);
    RowReader::new(Input::new("in", Cursor::new(text))?, Wanted { loci: true, labels: true, numbers: true })?
        .read_all()
}

/// Each row as `id sequence loci label`.
fn shown(text: &str) -> Vec<String> {
    let rows = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let show = |row: usize| {
        let mut shown = format!("{} {}", rows.ids[row].escape_ascii(), rows.sequences[row].escape_ascii());
        for locus in &rows.loci[row] {
            let name = &rows.chromosomes[locus.chromosome.index()];
            write!(shown, " {name}:{}-{}{}", locus.start, locus.end, locus.strand.symbol()).unwrap();
        }
        shown.extend(rows.labels.get(row).map(|label| format!(" {label}")));
        shown.replace(A, "A").replace(B, "B")
    };
    (0..rows.len()).map(show).collect()
}

#[test]
fn named_sequences_read_alike_in_every_format() {
    for text in [
        ">x first\n{A}\n>y\n{B}\n",
        "@x\n{A}\n+\nIIIIIIIIIIIIIIIIIIIIIIIIII\n@y\n{B}\n+\nIIIIIIIIIIIIIIIIIIIIIIIIII\n",
        "id\tsequence\nx\t{A}\ny\t{B}",
        "\u{feff}Table S1: the sequence of each piRNA;;\r\n;;\r\nSeq;Name;note\r\n{A};x;\r\n;;\r\n\"{B}\";y;\"a;\r\nb\"\r\n",
        "Name,piRNA (nt)\nx,{A}\ny,{B}\n",
        "x\t{A}\ny\t{B}\n",
        "# made by hand\nx   {A}\n\ny {B}\n",
        "id,sequence\nx,{A}\nid,sequence\ny,{B}\n",
    ] {
        assert_eq!(shown(text), ["x A", "y B"], "{text:?}");
    }
}

#[test]
fn a_list_keeps_every_line_and_numbers_it() {
    assert_eq!(shown("acgu\n{A}\n\n{A}\n"), ["seq1 ACGT", "seq2 A", "seq3 A"]);
    assert_eq!(shown("My candidates\nUGAGGUAGUAGG UUGUAUAGUUACGU\n{B}\n"), ["seq1 A", "seq2 B"]);
    assert_eq!(shown("sequence\n{A}\n"), ["seq1 A"]);
    assert!(shown("").is_empty() && shown("id\tsequence\n").is_empty());
}

#[test]
fn coordinates_read_alike_in_every_convention() {
    for text in [
        "id,sequence,chrom,start,end,strand\nx,{A},chr1,1000,1026,-",
        "id,sequence,chr,start,end,strand\nx,{A},chr1,\"1,001\",1026.0,Minus",
        "id;sequence;Chromosome;Position;Strand\nx;{A};chr1;1.001;-",
        "x\t{A}\t-\tchr1\t1001",
        ">x Homo sapiens:chr1:1001:1026:Minus\n{A}",
        ">x chr1:1000-1026(-)\n{A}",
    ] {
        assert_eq!(shown(text), ["x A chr1:1000-1026-"], "{text:?}");
    }
}

#[test]
fn table_rows_merge_by_id_and_sequence_but_fasta_records_do_not() {
    let table =
        "id,sequence,chrom,start,label\nx,{A},c,1,yes\nx,{B},c,2,-1\ny,{A},,,piRNA\nx,{A},d,3,1\nx,{A},c,1,1";
    assert_eq!(shown(table), ["x A c:1-27+ d:3-29+ true", "x B c:2-28+ false", "y A true"]);
    assert_eq!(shown(">x\n{A}\n>x\n{A}"), ["x A", "x A"]);
}

#[test]
fn rows_merge_across_the_whole_of_a_large_table() {
    let mut table = "id,sequence,chrom,start\n".to_owned();
    (0..80_000).for_each(|line| writeln!(table, "r{},{A},c{},{line}", line % 40_000, line / 30_000).unwrap());
    let rows = shown(&table);
    assert_eq!(rows.len(), 40_000);
    assert_eq!(rows[39_999], "r39999 A c1:39999-40025+ c2:79999-80025+");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, expected) in [
        ("title\n\nid,sequence\n\n\nx,MKVLAAGIE", "in, line 6: 'L' is not a base"),
        ("MKVLAAGIEE\n", "in, line 1: 'L' is not a base"),
        ("TGAGGTAGTAGGTTGTA?AGTT\n{A}", "in, line 1: '?' is not a base"),
        ("sequence,chrom,start\n{A},c,x", "in, line 2: 'x' is not a position"),
        ("sequence,chrom,start\n{A},c,1,000", "in, line 2: the row has more cells"),
        ("sequence,label\n{A},2", "in, line 2: '2' is not a label"),
        ("sequence,note\n{A},\"open\n{B},x\n", "in, line 2: a quote opens here"),
        ("id,sequence,label\nx,{A},1\nx,{A},0", "in, line 3: an earlier row"),
        ("sequence,Sequence\n{A},{B}", "in, line 1: two columns are named"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
}
