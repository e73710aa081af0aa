use std::io::Cursor;

use super::*;

fn read(text: &str, kind: Option<FeatureKind>) -> Result<String> {
    let annotation =
        Annotation::read(Input::new("test", Cursor::new(text.replace('|', "\t")))?, kind, &Job::new(None)?)?;
    let describe = |Feature { kind, locus, .. }: &Feature| {
        format!("{} {}-{}{}", kind.name(), locus.start, locus.end, locus.strand.symbol())
    };
    let mut features: Vec<String> = annotation.features.iter().map(describe).collect();
    features.sort();
    features.dedup();
    Ok(features.join(", "))
}

#[test]
fn every_dialect_gives_the_same_features() {
    let ensembl_gtf = r#"#!genome-build test
        1|e|gene|101|400|.|+|.|gene_id "g"; gene_biotype "protein_coding";
        1|e|exon|101|200|.|+|.|gene_id "g"; transcript_id "a"; gene_biotype "protein_coding"; transcript_biotype "protein_coding";
        1|e|exon|301|400|.|+|.|gene_id "g"; transcript_id "a"; transcript_biotype "protein_coding";
        1|e|exon|101|400|.|+|.|gene_id "g"; transcript_id "b"; gene_biotype "protein_coding"; transcript_biotype "retained_intron";
        1|e|exon|501|536|.|-|.|gene_id "t"; transcript_id "t"; transcript_biotype "tRNA";
        1|e|exon|551|590|.|-|.|gene_id "t"; transcript_id "t"; transcript_biotype "tRNA";
        1|e|exon|691|770|.|+|.|gene_id "m"; transcript_id "h"; transcript_biotype "pre_miRNA";
        1|e|exon|701|722|.|+|.|gene_id "m"; transcript_id "m"; transcript_biotype "miRNA";"#;
    let plain_gtf_with_spaces = r#"1 u exon 101 200 . + . gene_id "a"; transcript_id "a";
        1 u CDS 151 200 . + 0 gene_id "a"; transcript_id "a";
        1 u exon 301 400 . + . gene_id "a"; transcript_id "a";
        1 u exon 801 900 . + . gene_id "n"; transcript_id "n";
        1 u tRNA 551 590 . - . gene_id "7"; transcript_id "7"; gene_type "Gly_tRNA";
        1 u miRNA 701 722 . + ."#;
    let gff3 = "##gff-version 3
        1|r|exon|101|200|.|+|.|ID=e1;Parent=n,a;transcript_id=other
        1|r|exon|301|400|.|+|.|Parent=a
        1|r|exon|801|900|.|+|.|Parent=n
        1|r|mRNA|101|400|.|+|.|ID=a
        1|r|lnc_RNA|101|900|.|+|.|ID=n
        1|r|tRNA|501|590|.|-|.|ID=t;product=tRNA Gly
        1|r|exon|551|590|.|-|.|Parent=t
        1|r|exon|501|536|.|-|.|Parent=t
        1|r|miRNA_primary_transcript|691|770|.|+|.|ID=h
        1|r|miRNA|701|722|.|+|.|ID=m;Derives_from=h
        ##FASTA
        >1";
    let bed = "track name=genes
        1|100|400|TRNAU1AP|0|+|150|350|0|2|100,100,|0,200,
        1|800|900|lnc|0|+|900|900|0|1|100|0
        1|500|590|tRNA-Gly-GCC-1-1|0|-|500|590|0|2|36,40|0,50
        1|690|770|dme-mir-8|0|+
        1|700|722|hsa-let-7a-5p|0|+\r\n";
    for text in [ensembl_gtf, plain_gtf_with_spaces, gff3, bed] {
        assert_eq!(
            read(text, None).unwrap(),
            "exon 100-200+, exon 300-400+, miRNA 700-722+, tRNA 550-590-",
            "{text}"
        );
    }
}

#[test]
fn a_stated_kind_fills_in_and_filters() {
    let unnamed = "1|s|exon|11|90|.|-|.|transcript_id \"a\";\n";
    assert!(read(unnamed, None).unwrap_err().to_string().contains("--exons"));
    assert_eq!(
        read(&format!("{unnamed}1|s|tRNA|1|72|.|+|.|ID=t"), Some(FeatureKind::Exon)).unwrap(),
        "exon 10-90-"
    );
    assert_eq!(read("1|5|77|x|0|-", Some(FeatureKind::TRna)).unwrap(), "tRNA 5-77-");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, fault) in [
        (">chr1\nACGT", "line 1: expected GTF, GFF3 or BED"),
        ("1|0|50\n1|90|80", "line 2: '90' to '80'"),
        ("1|5|77|tRNA-Gly", "line 1: a tRNA needs its strand"),
        ("1|0|50|a|0|+|0|50|0|2|10,90|0,20", "line 1: the blocks'"),
        ("1|s|mRNA|1|9|.|+|.|ID=a\n1|s|exon|1", "line 2: a line of GTF or GFF3 has nine columns"),
        ("1|s|exon|0|9|.|+|.|Parent=a", "line 1: '0' to '9'"),
        ("1|s|miRNA|1|80|.|+|.|ID=a", "hairpins"),
    ] {
        let message = read(text, None).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
