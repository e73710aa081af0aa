//! What is fuzzed, and the sound, made-up files that mutation starts from.

use std::fs;
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use noodles::sam::alignment::io::Write as _;
use noodles::{bam, sam};
use pirnakit::internals::Sample;
use pirnakit::io::{self, Annotation, Input, RowReader, Rows, SampleFiles, Wanted};
use pirnakit::model::{Model, PredictOptions, Predictor};
use pirnakit::run::Trimming;
use pirnakit::{Job, Result};

/// Writes an input to the path, and reads it as the product does.
pub type Target = fn(&[u8], &Path, &Job) -> Result<()>;

const ALL: Wanted = Wanted { loci: true, labels: true, numbers: true };
const MODEL_HEAD: &[u8] = b"PIRNAKIT\x01\0\0\0";
const SAMPLE_HEAD: &[u8] = b"PIRNAKIT-SAMPLE\n\x01";

const FASTA: &str = "; note\n>a_x12 Fly:chr2L:1001:1026:Minus\n{A}\n>b_x3 chr2L:10-36(+)\nacgu\nNNRY{B}\n";
const FASTQ: &str = "@1-20\n{A}\n+\nIIIIIIIIIIIIIIIIIIIIIIIIII\n@2-7\nACGT\nAC\n+2\n@III\nII\n";
const TABLE: &str = "Title;;\r\n\r\nid;Seq;chr;start;end;strand;label;class;group;gc\r\n\
    x;{A};chr2L;1.000;1026;-;yes;piRNA;g;0,5\r\n\"y;\n\";\"{B}\";2L;5;31;+;0;tRNA;;1\r\nx;{A};chrX;7;;+;1;;;\r\n";
const SAM: &str = "@HD\tVN:1.6\n@SQ\tSN:c\tLN:9000\n\
    a_x2\t16\tc\t100\t255\t2S20M1I3M\t*\t0\t0\t{A}\t*\tNH:i:2\tMD:Z:3A19\tAS:i:0\tXS:i:0\tZB:B:c,1,2\n\
    a_x2\t256\tc\t900\t0\t26M\t*\t0\t0\t*\t*\nb_x1\t4\t*\t0\t0\t*\t*\t0\t0\t{B}\tIIIIIIIIIIIIIIIIIIIIIIIIII\n";
const BED: &str = "track name=a\nc\t10\t36\t{A}\t0\t+\nc\t50\t76\t12\t3\t-\t{B}\n";

pub fn named(name: &str, scratch: &Path, job: &Job) -> Option<(Vec<Vec<u8>>, Target)> {
    Some(match name {
        "rows" => {
            let lists = [
                "x\t{A}\t-\tchr1\t1001\ny\t{B}\t+\tchr2\t5\n",
                "Mine\n5'-{A}-3'\n{B}\n",
                "\"id\" \"sequence\" \"class\"\n\"1\" \"x\" \"{A}\" 1\n\"2\" \"y\" \"{B}\" 0\n",
            ];
            ([FASTA, FASTQ, TABLE].iter().chain(&lists).map(|seed| text(seed)).collect(), rows)
        }
        "reads" => {
            let mut seeds = [FASTA, FASTQ, SAM, BED, "sequence,count\n{A},12\n{B},1\n"].map(text).to_vec();
            seeds.extend([unpacked_bam(), saved_sample(scratch, job)]);
            (seeds, reads)
        }
        "references" => {
            let seeds = [
                FASTA,
                "c\tx\texon\t10\t90\t.\t+\t.\tgene_id \"g\"; transcript_id \"t\"; gene_biotype \"protein_coding\";\n",
                "##gff-version 3\nc\tx\tmRNA\t1\t99\t.\t-\t.\tID=t\nc\tx\texon\t1\t50\t.\t-\t.\tID=e;Parent=t\n\
                 c\tx\ttRNA\t100\t172\t.\t+\t.\tID=r;Name=r\nc\tx\tmiRNA\t200\t221\t.\t+\t.\tID=m\n",
                "c\t10\t500\tNM_1\t0\t+\t20\t400\t0\t2\t100,90,\t0,400,\nc\t600\t672\ttRNA-Gly\t0\t-\n",
                "c\t0\t400\tp1\tgneg\nc\t400\t450\tp0\tacen\nd\t900\t6\t60\t61\n",
                "585\tc\t0\t10\t1\tN\t10\ttelomere\tno\n5\tc\t400\t500\t2\tN\t100\tcentromere\tno\n",
                "Title\nsample,file,group\na,current,wild\n\"b\",current,\n",
            ];
            (seeds.map(text).to_vec(), references)
        }
        "model" => {
            let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_1");
            let files = fs::read_dir(kept).ok()?.flatten().map(|entry| entry.path());
            let mut files =
                Vec::from_iter(files.filter(|path| path.extension().is_some_and(|e| e == "model")));
            files.sort();
            (files.iter().map(|path| unpacked_model(path)).collect(), model)
        }
        _ => return None,
    })
}

fn text(template: &str) -> Vec<u8> {
    template.replace("{A}", "TGAGGTAGTAGGTTGTATAGTTACGT").replace("{B}", "TCCAAAGGATGATTACTGATGCCTGG").into()
}

fn write(path: &Path, bytes: &[u8]) {
    fs::write(path, bytes).expect("the folder is writable");
}

fn rows(bytes: &[u8], path: &Path, _: &Job) -> Result<()> {
    write(path, bytes);
    let rows = RowReader::open(path, ALL)?.read_all()?;
    black_box(rows.select(&Vec::from_iter(0..rows.len())));
    Ok(())
}

fn reads(bytes: &[u8], path: &Path, job: &Job) -> Result<()> {
    match bytes.strip_prefix(SAMPLE_HEAD).and_then(|rest| rest.get(4..)) {
        Some(body) => write(path, &with_checksum(SAMPLE_HEAD, body)),
        None => write(path, bytes),
    }
    Sample::read(&SampleFiles::of_file(path), &Trimming::default(), None, job).map(drop)
}

fn references(bytes: &[u8], path: &Path, job: &Job) -> Result<()> {
    write(path, bytes);
    let faults = [
        io::read_reference(Input::open(path)?, job).err(),
        io::read_sample_sheet(path).err(),
        io::read_assembly(path).err(),
        Annotation::read(Input::open(path)?, None, job).err(),
    ];
    // Each file is sound for one reader at most, so the outcome is what all of them say.
    Err(pirnakit::Error::Data(faults.iter().flatten().map(ToString::to_string).collect()))
}

/// Mutates what lies behind the checksum and the compression, and uses a model that loads.
fn model(body: &[u8], path: &Path, job: &Job) -> Result<()> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::none());
    let packed = packer.write_all(body).and_then(|()| packer.finish()).expect("memory takes any bytes");
    write(path, &with_checksum(MODEL_HEAD, &packed));
    let model = Model::load(path)?;
    black_box(model.description().to_string());
    let table = text("sequence,chrom,start\n{A},chr2L,2000100\n{B},chr2L,9000\nACGN,chrX,5\n");
    let rows: Rows = RowReader::new(Input::new("rows", std::io::Cursor::new(table))?, ALL)?.read_all()?;
    let options = PredictOptions { raw: true, ..PredictOptions::default() };
    Predictor::new(model.into(), options)?.predict(&rows, job).map(drop)
}

fn with_checksum(head: &[u8], body: &[u8]) -> Vec<u8> {
    [head, &crc32fast::hash(body).to_le_bytes(), body].concat()
}

fn unpacked_model(path: &Path) -> Vec<u8> {
    let (file, mut body) = (fs::read(path).unwrap(), Vec::new());
    ZlibDecoder::new(&file[MODEL_HEAD.len() + 4..]).read_to_end(&mut body).unwrap();
    body
}

fn unpacked_bam() -> Vec<u8> {
    let mut reader = sam::io::Reader::new(std::io::Cursor::new(text(SAM)));
    let (header, mut writer) = (reader.read_header().unwrap(), bam::io::Writer::from(Vec::new()));
    writer.write_header(&header).unwrap();
    reader.records().for_each(|record| writer.write_alignment_record(&header, &record.unwrap()).unwrap());
    writer.into_inner()
}

fn saved_sample(path: &Path, job: &Job) -> Vec<u8> {
    write(path, &text(SAM));
    Sample::read(&SampleFiles::of_file(path), &Trimming::default(), None, job).unwrap().save(path).unwrap();
    fs::read(path).unwrap()
}
