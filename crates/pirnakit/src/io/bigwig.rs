//! Writing bigWig (Kent et al. 2010, doi:10.1093/bioinformatics/btq351).
//!
//! The writer is ours because bigtools refuses an empty track and breaks past 65,535 scaffolds. Pieces of a
//! track are encoded on any thread and appended in genome order.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use flate2::{Compress, Compression, FlushCompress};

use super::folder::final_path;
use crate::{Error, Result};

const MAGIC: u32 = 0x888F_FC26;
const CHROMOSOME_TREE_MAGIC: u32 = 0x78CA_8C91;
const INDEX_MAGIC: u32 = 0x2468_ACE0;
const CHILDREN_PER_NODE: usize = 256;
const ITEMS_PER_BLOCK: usize = 1024;
const ZOOM_RECORD_BYTES: usize = 32;
/// The bases that a record of each zoom level sums up.
const ZOOMS: [u32; 4] = [1 << 11, 1 << 14, 1 << 17, 1 << 20];
/// The header, the zoom headers, the summary of all values, and the number of blocks.
const HEAD_BYTES: usize = 64 + 24 * ZOOMS.len() + 40 + 8;
/// Resetting the compressor for each of 100,000 scaffolds would take longer than placing their reads.
const SMALLEST_COMPRESSED: usize = 512;
const BUFFER_BYTES: usize = 1 << 19;

/// Appends numbers to a byte vector, little-endian.
macro_rules! put {
    ($bytes:expr, $($number:expr),+) => {{ $($bytes.extend_from_slice(&$number.to_le_bytes());)+ }};
}

/// A run of bases with one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub start: u32,
    pub end: u32,
    pub value: f32,
}

/// From a (chromosome, base) up to another.
type Bounds = [(u32, u32); 2];

#[derive(Clone, Copy)]
struct Block {
    bounds: Bounds,
    offset: u64,
    size: u64,
}

/// The values within one stretch of a zoom level.
#[derive(Clone, Copy)]
struct Zoomed {
    chromosome: u32,
    start: u32,
    end: u32,
    bases: u32,
    least: f32,
    most: f32,
    sum: f32,
    sum_of_squares: f32,
}

/// Adds `next` to the records of the level whose stretches are `zoom` bases long.
fn add_zoomed(level: &mut Vec<Zoomed>, zoom: u32, next: Zoomed) {
    match level.last_mut() {
        Some(last) if last.chromosome == next.chromosome && last.start / zoom == next.start / zoom => {
            last.end = next.end;
            last.bases += next.bases;
            (last.least, last.most) = (last.least.min(next.least), last.most.max(next.most));
            last.sum += next.sum;
            last.sum_of_squares += next.sum_of_squares;
        }
        _ => level.push(next),
    }
}

/// Compressed blocks, with offsets from their own start.
#[derive(Default)]
pub(crate) struct Piece {
    bytes: Vec<u8>,
    blocks: Vec<Block>,
    zoomed: Vec<Zoomed>,
}

impl Piece {
    /// Encodes sorted `intervals` of one chromosome, none of which overlap.
    pub fn encode(chromosome: u32, intervals: &[Interval]) -> Self {
        ENCODER.with_borrow_mut(|encoder| encoder.encode(chromosome, intervals))
    }
}

thread_local! {
    /// Making a compressor takes longer than encoding a small piece.
    static ENCODER: RefCell<Encoder> = RefCell::new(Encoder { compressor: Compress::new(Compression::fast(), true), plain: Vec::new() });
}

struct Encoder {
    compressor: Compress,
    plain: Vec<u8>,
}

impl Encoder {
    fn encode(&mut self, chromosome: u32, intervals: &[Interval]) -> Piece {
        const BED_GRAPH: u8 = 1;
        let mut piece = Piece::default();
        for block in intervals.chunks(ITEMS_PER_BLOCK) {
            let (start, end) = (block[0].start, block[block.len() - 1].end);
            put!(self.plain, chromosome, start, end, 0_u32, 0_u32, BED_GRAPH, 0_u8, block.len() as u16);
            for &Interval { start, end, value } in block {
                put!(self.plain, start, end, value);
                let (bases, sum) = (end - start, value * (end - start) as f32);
                let sum_of_squares = sum * value;
                let zoomed =
                    Zoomed { chromosome, start, end, bases, least: value, most: value, sum, sum_of_squares };
                add_zoomed(&mut piece.zoomed, ZOOMS[0], zoomed);
            }
            self.close_block([(chromosome, start), (chromosome, end)], &mut piece);
        }
        piece
    }

    fn encode_zoomed(&mut self, level: &[Zoomed]) -> Piece {
        let mut piece = Piece::default();
        let chromosomes = level.chunk_by(|a, b| a.chromosome == b.chromosome);
        for block in chromosomes.flat_map(|records| records.chunks(ITEMS_PER_BLOCK)) {
            for z in block {
                put!(
                    self.plain,
                    z.chromosome,
                    z.start,
                    z.end,
                    z.bases,
                    z.least,
                    z.most,
                    z.sum,
                    z.sum_of_squares
                );
            }
            let (first, last) = (block[0], block[block.len() - 1]);
            self.close_block([(first.chromosome, first.start), (last.chromosome, last.end)], &mut piece);
        }
        piece
    }

    fn close_block(&mut self, bounds: Bounds, piece: &mut Piece) {
        let offset = piece.bytes.len();
        if self.plain.len() < SMALLEST_COMPRESSED {
            store(&self.plain, &mut piece.bytes);
        } else {
            piece.bytes.reserve(self.plain.len() + self.plain.len() / 4 + 64);
            self.compressor.reset();
            let status = self.compressor.compress_vec(&self.plain, &mut piece.bytes, FlushCompress::Finish);
            assert_eq!(
                status.ok(),
                Some(flate2::Status::StreamEnd),
                "deflate grows data by an eighth at most"
            );
        }
        piece.blocks.push(Block { bounds, offset: offset as u64, size: (piece.bytes.len() - offset) as u64 });
        self.plain.clear();
    }
}

/// Appends `plain` as a zlib stream of one stored block (RFC 1950 and 1951).
fn store(plain: &[u8], bytes: &mut Vec<u8>) {
    const ADLER_MODULUS: u32 = 65_521;
    put!(bytes, 0x0178_u16, 1_u8, plain.len() as u16, !(plain.len() as u16));
    bytes.extend_from_slice(plain);
    let (a, b) = plain.iter().fold((1, 0), |(a, b), &byte| (a + u32::from(byte), b + a + u32::from(byte)));
    bytes.extend_from_slice(&(((b % ADLER_MODULUS) << 16) | (a % ADLER_MODULUS)).to_be_bytes());
}

/// The names, lengths and numbers of a genome's chromosomes, sorted by name.
pub(crate) struct Chromosomes<'a>(Vec<((&'a str, u32), u32)>);

impl<'a> Chromosomes<'a> {
    /// Numbers the chromosomes in the order given, as pieces do.
    pub fn new(names_and_lengths: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut sorted: Vec<_> = names_and_lengths.zip(0..).collect();
        sorted.sort_unstable();
        Self(sorted)
    }
}

/// A track being written. Its file is open only while bytes are added, since a run may have hundreds.
pub(crate) struct BigWig {
    path: PathBuf,
    buffer: Vec<u8>,
    written: u64,
    blocks: Vec<Block>,
    zoomed: Vec<Zoomed>,
}

impl BigWig {
    pub fn new(path: PathBuf) -> Self {
        Self { path, buffer: vec![0; HEAD_BYTES], written: 0, blocks: Vec::new(), zoomed: Vec::new() }
    }

    /// Adds the next piece in genome order.
    pub fn append(&mut self, piece: &Piece) -> Result<()> {
        let blocks = self.put_piece(piece);
        self.blocks.extend(blocks);
        piece.zoomed.iter().for_each(|&zoomed| add_zoomed(&mut self.zoomed, ZOOMS[0], zoomed));
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush().map_err(|error| Error::io(final_path(&self.path).display(), error))?;
        }
        Ok(())
    }

    /// Writes the indexes and the header.
    pub fn finish(mut self, chromosomes: &Chromosomes) -> Result<()> {
        let blocks = std::mem::take(&mut self.blocks);
        let index = self.put_index(&blocks);
        let chromosome_tree = self.put_chromosomes(chromosomes);
        let mut head = Vec::new();
        put!(head, MAGIC, 4_u16, ZOOMS.len() as u16, chromosome_tree, HEAD_BYTES as u64 - 8, index);
        put!(
            head,
            0_u16,
            0_u16,
            0_u64,
            HEAD_BYTES as u64 - 48,
            (ITEMS_PER_BLOCK * ZOOM_RECORD_BYTES) as u32,
            0_u64
        );

        let finest = std::mem::take(&mut self.zoomed);
        for zoom in ZOOMS {
            let mut level = Vec::new();
            finest.iter().for_each(|&zoomed| add_zoomed(&mut level, zoom, zoomed));
            put!(head, zoom, 0_u32, self.position());
            put!(self.buffer, level.len() as u32);
            let blocks = self.put_piece(&ENCODER.with_borrow_mut(|encoder| encoder.encode_zoomed(&level)));
            put!(head, self.put_index(&blocks));
        }
        let values = |value: fn(&Zoomed) -> f32| finest.iter().map(move |zoomed| f64::from(value(zoomed)));
        put!(head, finest.iter().map(|zoomed| u64::from(zoomed.bases)).sum::<u64>());
        put!(
            head,
            values(|z| z.least).reduce(f64::min).unwrap_or(0.0),
            values(|z| z.most).fold(0.0, f64::max)
        );
        put!(
            head,
            values(|z| z.sum).sum::<f64>(),
            values(|z| z.sum_of_squares).sum::<f64>(),
            blocks.len() as u64
        );
        put!(self.buffer, MAGIC);
        let finished = self.flush().and_then(|mut file| file.rewind().and_then(|()| file.write_all(&head)));
        finished.map_err(|error| Error::io(final_path(&self.path).display(), error))
    }

    fn position(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    fn flush(&mut self) -> io::Result<File> {
        let mut file = File::options().create(true).write(true).truncate(false).open(&self.path)?;
        file.seek(io::SeekFrom::Start(self.written))?;
        file.write_all(&self.buffer)?;
        self.written = self.position();
        self.buffer.clear();
        Ok(file)
    }

    fn put_piece(&mut self, piece: &Piece) -> Vec<Block> {
        let start = self.position();
        self.buffer.extend_from_slice(&piece.bytes);
        piece.blocks.iter().map(|block| Block { offset: start + block.offset, ..*block }).collect()
    }

    /// Writes the R-tree of `blocks`, and returns its position.
    fn put_index(&mut self, blocks: &[Block]) -> u64 {
        let start = self.position();
        let put_bounds = |bytes: &mut Vec<u8>, blocks: &[Block]| {
            let from = blocks.first().map_or((0, 0), |block| block.bounds[0]);
            let to = blocks.last().map_or((0, 0), |block| block.bounds[1]);
            put!(bytes, from.0, from.1, to.0, to.1);
        };
        put!(self.buffer, INDEX_MAGIC, CHILDREN_PER_NODE as u32, blocks.len() as u64);
        put_bounds(&mut self.buffer, blocks);
        put!(self.buffer, start, ITEMS_PER_BLOCK as u32, 0_u32);
        self.put_tree(blocks, 16, 16, put_bounds, |bytes, block| put!(bytes, block.offset, block.size));
        start
    }

    /// Writes the B+ tree of chromosome names, and returns its position.
    fn put_chromosomes(&mut self, Chromosomes(sorted): &Chromosomes) -> u64 {
        let start = self.position();
        let key_bytes = sorted.iter().map(|((name, _), _)| name.len()).max().unwrap_or(1);
        let children = CHILDREN_PER_NODE.min(sorted.len().max(1));
        put!(
            self.buffer,
            CHROMOSOME_TREE_MAGIC,
            children as u32,
            key_bytes as u32,
            8_u32,
            sorted.len() as u64,
            0_u64
        );
        let put_name = |bytes: &mut Vec<u8>, items: &[((&str, u32), u32)]| {
            bytes.extend(items[0].0.0.bytes().chain(std::iter::repeat(0)).take(key_bytes));
        };
        self.put_tree(sorted, key_bytes, 8, put_name, |bytes, ((_, length), id)| put!(bytes, id, length));
        start
    }

    /// Writes a tree over `items`, level by level from its root. Each entry opens with the key of the items
    /// below it, and goes on with an item's value in a leaf, or else with the position of a child.
    fn put_tree<T>(
        &mut self,
        items: &[T],
        key_bytes: usize,
        value_bytes: usize,
        put_key: impl Fn(&mut Vec<u8>, &[T]),
        put_value: impl Fn(&mut Vec<u8>, &T),
    ) {
        if items.is_empty() {
            return put!(self.buffer, 1_u16, 0_u16);
        }
        let entry_bytes = |is_leaf: bool| key_bytes + if is_leaf { value_bytes } else { 8 };
        for height in (0..=(items.len() - 1).max(1).ilog(CHILDREN_PER_NODE)).rev() {
            let (is_leaf, per_entry) = (height == 0, CHILDREN_PER_NODE.pow(height));
            let nodes = items.chunks(per_entry * CHILDREN_PER_NODE);
            let level_bytes = 4 * nodes.len() + items.len().div_ceil(per_entry) * entry_bytes(is_leaf);
            let mut child = self.position() + level_bytes as u64;
            for node in nodes {
                put!(self.buffer, u16::from(is_leaf), node.len().div_ceil(per_entry) as u16);
                for entry in node.chunks(per_entry) {
                    put_key(&mut self.buffer, entry);
                    if is_leaf {
                        put_value(&mut self.buffer, &entry[0]);
                    } else {
                        put!(self.buffer, child);
                        child += (4 + CHILDREN_PER_NODE * entry_bytes(height == 1)) as u64;
                    }
                }
            }
        }
    }
}
