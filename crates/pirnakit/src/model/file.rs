//! The model file: magic, format version, CRC-32 of the rest, then a zlib stream that holds the
//! description as JSON and the learned values as postcard.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use sirocco::{Format, deflate::Level};

use super::stage::Stage;
use super::{Description, Model};
use crate::genome::Assembly;
use crate::io::{Input, Output};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"PIRNAKIT";
const FORMAT: u32 = 1;
/// The most that a model may hold, packed or unpacked.
const MAX_BYTES: u64 = 1 << 30;

impl Model {
    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let unwritable =
            |error: &dyn std::fmt::Display| Error::Data(format!("the model cannot be saved: {error}"));
        let description = serde_json::to_string(&self.description).map_err(|error| unwritable(&error))?;
        let body = postcard::to_stdvec(&(description, &self.assembly, &self.stages))
            .map_err(|error| unwritable(&error))?;
        if body.len() as u64 > MAX_BYTES {
            return Err(unwritable(&"it holds more than 1 GiB"));
        }
        let packed = sirocco::compress(Format::Zlib, Level::FASTEST, &body);
        Ok([MAGIC, &FORMAT.to_le_bytes()[..], &crc32fast::hash(&packed).to_le_bytes(), &packed].concat())
    }

    /// The model in `bytes`; `name` is for messages.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let damaged =
            || Error::in_file(name, "the model file is cut short or corrupt; copy or train it again");
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(if MAGIC.starts_with(bytes) {
                damaged()
            } else {
                Error::in_file(name, "not a pirnakit model")
            });
        };
        let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (checksum, packed) = rest.split_first_chunk().ok_or_else(damaged)?;
        let format = u32::from_le_bytes(*format);
        if format > FORMAT {
            let message = format!(
                "the model has format {format}, from a newer version of pirnakit; this one reads up to {FORMAT}, so upgrade it"
            );
            return Err(Error::in_file(name, message));
        } else if format == 0 || crc32fast::hash(packed) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        let body = sirocco::decompress(Format::Zlib, packed, MAX_BYTES as usize).map_err(|_| damaged())?;
        let (description, rest): (&str, _) = postcard::take_from_bytes(&body).map_err(|_| damaged())?;
        let description: Description = serde_json::from_str(description).map_err(|_| damaged())?;
        description.method.needs().map_err(|fault| {
            Error::in_file(name, format!("the model needs a block that this program lacks: {fault}"))
        })?;
        let (assembly, stages): (Option<Arc<Assembly>>, Vec<Stage>) =
            postcard::from_bytes(rest).map_err(|_| damaged())?;
        if stages.is_empty() || !stages.iter().all(Stage::is_sound) {
            return Err(damaged());
        }
        Ok(Self { description, assembly, stages })
    }

    /// Writes the model to `output`.
    pub fn save(&self, mut output: Output) -> Result<()> {
        output.write(&self.to_bytes()?)?;
        output.finish()
    }

    /// Reads the model file at `path`.
    pub fn load(path: &Path) -> Result<Self> {
        let mut input = Input::open(path)?;
        let name = input.name().to_owned();
        let mut bytes = input.peek(MAGIC.len())?;
        if bytes == MAGIC {
            bytes.clear();
            input.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| Error::io(&name, error))?;
        }
        Self::from_bytes(&name, &bytes)
    }
}
