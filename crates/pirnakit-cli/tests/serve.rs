//! `pirnakit serve`, spoken to in plain HTTP on a port of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const PROGRAM: &str = env!("CARGO_BIN_EXE_pirnakit");
const FASTA: &str = ">=a<b>\nUGACUUGCAUGGCUAAGCUUAGCAUUA\n>half\nGCAUUGGUGGUUCAGUGGUAGAAUUCUCGC\n";

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(PROGRAM);
        command.args(["serve", "--port", "0", "-t", "1", "--max-megabytes", "1"]).args(arguments);
        let mut server =
            Self { process: command.stderr(Stdio::piped()).spawn().unwrap(), address: String::new() };
        let mut line = String::new();
        BufReader::new(server.process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        server.address = line.split('/').nth(2).expect(&line).to_owned();
        assert!(server.address.starts_with("127.0.0.1:"));
        server
    }

    fn send(&self, head: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    fn post(&self, path: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        let length = body.as_ref().len();
        let mut stream = self
            .send(&format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"));
        stream.write_all(body.as_ref()).unwrap();
        answer(stream)
    }

    fn assert_refuses(&self, path: &str, body: impl AsRef<[u8]>, status: u16, message: &str) {
        let answer = self.post(path, body);
        assert!(answer.0 == status && answer.1.contains(message), "{answer:?}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// The status and the body.
fn answer(stream: TcpStream) -> (u16, String) {
    let text = std::io::read_to_string(stream).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_table_is_that_of_predict_however_the_input_was_saved() {
    let server = Server::start(&[]);
    let mut predict = assert_cmd::Command::new(PROGRAM);
    let table = predict.args(["predict", "-", "--prior", "0.1"]).write_stdin(FASTA).unwrap().stdout;
    let utf16 = format!("\u{feff}{FASTA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [FASTA.into(), gzip(FASTA), format!("\u{feff}{FASTA}").into(), utf16] {
        assert_eq!(server.post("/verdicts.tsv?prior=0.1", input).1.as_bytes(), table);
    }
    assert!(server.post("/verdicts.html", FASTA).1.contains("=a&#60;b&#62;</td>"));
}

#[test]
fn only_the_models_given_at_the_start_can_be_named() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../pirnakit/assets/models/animal.model");
    let server = Server::start(&["--model", file]);
    assert_eq!(
        server.post("/verdicts.tsv?model=animal.model", FASTA),
        server.post("/verdicts.tsv?model=animal", FASTA)
    );
    server.assert_refuses(
        &format!("/verdicts.tsv?model={file}"),
        FASTA,
        400,
        "Choose one of animal.model, animal,",
    );
}

#[test]
fn advice_names_no_option_that_the_page_lacks() {
    let server = Server::start(&[]);
    let fly = "sequence,chrom,start\nUGACUUGCAUGGCUAAGCUUAGCAUUA,chr2L,5000\n";
    server.assert_refuses(
        "/verdicts.tsv?model=fly-dm6",
        FASTA,
        400,
        "and strand, or choose another model to",
    );
    server.assert_refuses("/verdicts.tsv?model=human-hg38", fly, 400, "choose the model fly-dm6");
    server.assert_refuses("/verdicts.tsv?prior=2", FASTA, 400, "the prior must lie");
}

#[test]
fn other_sites_pages_are_refused() {
    let server = Server::start(&["--allow-host", "lab.test"]);
    for (headers, status) in [
        ("Host: localhost:9\r\nOrigin: http://localhost:9", 200),
        ("Host: [::1]:9", 200),
        ("Host: lab.test", 200),
        ("Host: other.test", 403),
        ("Host: localhost.other.test", 403),
        ("Host: localhost:9\r\nOrigin: http://other.test", 403),
        ("Host: localhost:9\r\nOrigin: http://localhost:10", 403),
        ("Host: localhost:9\r\nOrigin: null", 403),
        ("Accept: */*", 403),
    ] {
        let stream = server.send(&format!("POST /verdicts.tsv HTTP/1.1\r\n{headers}\r\n\r\n"));
        assert_eq!(answer(stream).0, status, "{headers}");
    }
}

#[test]
fn inputs_past_a_limit_are_refused_with_the_limit() {
    let (server, large) = (Server::start(&[]), FASTA.repeat(20_000));
    server.assert_refuses("/verdicts.tsv", &large, 413, "limit of 1 MB.");
    server.assert_refuses("/verdicts.tsv", gzip(&large), 413, "limit of 1 MB once unpacked");
    server.assert_refuses("/verdicts.tsv", gzip(gzip(&large)), 400, "not FASTA");
    server.assert_refuses("/verdicts.tsv", gzip(b"PK\x03\x04"), 400, "no Excel or zip files");
    server.assert_refuses("/verdicts.tsv", "ACGTACGTAC\n".repeat(50_001), 413, "limit of 50000 sequences");
}

#[test]
fn slow_clients_are_dropped_and_free_their_places() {
    let server = Server::start(&["--max-jobs", "1"]);
    let mut silent = server.send("GET / HT");
    let head =
        "POST /verdicts.tsv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n";
    let mut stalled = server.send(head);
    // The server asks for the body only once the job has its place.
    stalled.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    server.assert_refuses("/verdicts.tsv", FASTA, 503, "The server is busy");
    assert_eq!(answer(server.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")).0, 200);

    assert_eq!(answer(stalled).0, 408);
    silent.read_to_end(&mut Vec::new()).expect("the server closes the connection");
    assert_eq!(server.post("/verdicts.tsv", FASTA).0, 200);
}
