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
        "Table S2. Our candidates\n\n>x\n{A}\n>y\n{B}\n",
        "id\tsequence\nx\t5'-{A}-3'\ny\t5′ {B} 3′\n",
        "id,sequence,length\n,(5'-3'),(nt)\n-,,-\nx,{A},26\ny,{B},26\nTotal,,52\n* found in both ovaries,,\n",
        "| id | sequence |\n|---|:--|\n| x | {A} |\n| y | {B} |\n",
        "```\nid,sequence\nx,{A}\ny,{B}\n```\n",
        // R's write.table and write.csv, with row names that count the rows or name them.
        "\"id\" \"sequence\"\n\"1\" \"x\" \"{A}\"\n\"2\" \"y\" \"{B}\"\n",
        "sequence\tname\n1\t{A}\tx\n2\t{B}\ty\n",
        "sequence\tlength\nx\t{A}\t26\ny\t{B}\t26\n",
        "\"sequence\"\n\"x\" \"{A}\"\n\"y\" \"{B}\"\n",
        "\"sequence\" \"gc\"\n\"x\" \"{A}\" 1\n\"y\" \"{B}\" 2\n",
        "\"\",\"sequence\"\n\"x\",\"{A}\"\n\"y\",\"{B}\"\n",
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
fn a_table_whose_ids_begin_like_headers_is_still_a_table() {
    assert_eq!(shown(">x\t{A}\n>y\t{B}\n"), [">x A", ">y B"]);
    assert_eq!(shown("id,sequence\n>x,{A}\n>y,{B}\n"), [">x A", ">y B"]);
    assert_eq!(shown(">x {A}\n>y {B}\n"), [">x A", ">y B"]);
    assert_eq!(shown("@id,sequence\nx,{A}\n"), ["x A"]);
    assert_eq!(shown("@x,{A}\n@y,{B}\n"), ["@x A", "@y B"]);
    assert_eq!(shown(">x\t{B}\n{A}\n"), ["x A"]);
}

#[test]
fn a_named_row_without_a_sequence_is_kept() {
    assert_eq!(shown("id,sequence\nx,{A}\ny,\nz,#N/A\n"), ["x A", "y ", "z "]);
}

#[test]
fn classes_are_the_labels_only_if_all_of_them_read_so() {
    assert_eq!(shown("id,sequence,class\nx,{A},piRNA\ny,{B},non-piRNA"), ["x A true", "y B false"]);
    assert_eq!(shown("id,sequence,class\nx,{A},1\ny,{B},2"), ["x A", "y B"]);
    assert_eq!(shown("id,sequence,class,label\nx,{A},1,0"), ["x A false"]);
}

fn counts(text: &str) -> Result<Vec<u32>> {
    let text = text.replace("{A}", A).replace("{B}", B);
    let (mut reader, mut counts) = (CountedReader::new(Input::new("in", Cursor::new(text))?)?, Vec::new());
    while let Some((sequence, count, _)) = reader.next()? {
        assert_eq!(sequence, [A, B][counts.len()].as_bytes());
        counts.push(count);
    }
    Ok(counts)
}

#[test]
fn read_counts_are_found_wherever_they_stand() {
    for text in [
        "{A}\t20000001\n{B}\t3\n",
        "20000001 {A}\n       3 {B}\n",
        "seq1,{A},20000001\nseq2,{B},3\n",
        "Tags\nReads;length;Sequence;RPM\n20.000.001;26;{A};0,5\n3;26;\"{B}\";1\nTotal;;;\n",
        "sequence\tlength\tovary\n{A}\t26\t2.0000001E+07\n{B}\t26\t3.0\n",
        "tag,count,other\n{A},20000001,1\n{B},3,1\n",
    ] {
        assert_eq!(counts(text).unwrap(), [20_000_001, 3], "{text:?}");
    }
    for text in ["{A}\n{B}", "seq1\t{A}\nseq2\t{B}", "1 {A}\n2 {B}", "sequence,length\n{A},26\n{B},26"] {
        assert_eq!(counts(text).unwrap(), [1, 1], "{text:?}");
    }
    for (text, cause) in [
        ("sequence,wild,mutant\n{A},1,2", "several columns hold numbers"),
        ("{A},7\n{B},\n", "line 2: '' is not a count"),
        ("{A}\t12.345", "may be thousands or a fraction"),
        ("{A};12,345", "may be thousands or a fraction"),
        ("{A}\t0.5", "line 1: '0.5' is not a count"),
    ] {
        assert!(counts(text).unwrap_err().to_string().contains(cause), "{text:?}");
    }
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
        ("sequence,note\n{A},\"5 end\n{B},3\"\n", "in, line 2: a quote opens here"),
        ("id,sequence,label\nx,{A},1\nx,{A},0", "in, line 3: an earlier row"),
        ("sequence,Sequence\n{A},{B}", "in, line 1: two columns are named"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
}
