//! Writing a result so that it appears whole under its name, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};
use tempfile::TempPath;

use super::folder::final_path;
use super::unfinished::Unfinished;
use crate::{Error, Result};

/// Bytes are gathered to this size before they are passed on.
const BUFFER_BYTES: usize = 1 << 18;

/// A result being written. Dropping it without [`finish`](Self::finish) leaves any earlier file as it was.
pub struct Output {
    name: String,
    buffer: Vec<u8>,
    compressed: bool,
    sink: Box<dyn Write + Send>,
    /// The temporary file behind `sink`, and the name it will take.
    staged: Option<(TempPath, PathBuf, Unfinished)>,
}

impl Output {
    /// Writes to `path`, or to standard output for `-`; as gzip if the name ends in `.gz`.
    pub fn create(path: &Path) -> Result<Self> {
        let to_stdout = path == Path::new("-");
        let name =
            if to_stdout { "standard output".to_owned() } else { final_path(path).display().to_string() };
        let (sink, staged): (Box<dyn Write + Send>, _) = if to_stdout {
            (Box::new(io::stdout()), None)
        } else if is_stream(path) {
            let stream = File::options().append(true).open(path);
            (Box::new(stream.map_err(|error| Error::io(&name, error))?), None)
        } else {
            // Follow a link, so that it still points at the result afterwards.
            let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let (file, temporary) = stage(&target).map_err(|error| Error::io(&name, error))?;
            let listed = Unfinished::file(&temporary);
            (Box::new(file), Some((temporary, target, listed)))
        };
        let compressed = path.extension().is_some_and(|extension| extension == "gz");
        Ok(Self { name, buffer: Vec::new(), compressed, sink, staged })
    }

    /// Writes a result that is all in memory.
    pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut output = Self::create(path)?;
        output.write(bytes).and_then(|()| output.finish())
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER_BYTES {
            self.pass_on().map_err(|error| Error::io(&self.name, error))?;
        }
        Ok(())
    }

    /// Completes the result and gives it its name.
    pub fn finish(mut self) -> Result<()> {
        self.pass_on().and_then(|()| self.sink.flush()).map_err(|error| Error::io(&self.name, error))?;
        drop(self.sink);
        match self.staged {
            Some((temporary, target, _listed)) => {
                temporary.persist(target).map_err(|e| Error::io(&self.name, e.error))
            }
            None => Ok(()),
        }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        if self.compressed {
            let mut member = GzEncoder::new(&mut self.sink, Compression::fast());
            member.write_all(&self.buffer)?;
            member.finish()?;
        } else {
            self.sink.write_all(&self.buffer)?;
        }
        self.buffer.clear();
        Ok(())
    }
}

/// Whether `path` is a FIFO, a device or an open descriptor, none of which may be renamed over.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|at| path.starts_with(at));
    is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// A temporary file beside `target`, with the permissions that `target` has or would get.
fn stage(target: &Path) -> io::Result<(File, TempPath)> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| File::create_new(path);
    let staged = tempfile::Builder::new().prefix(".pirnakit-").suffix(".part").make_in(folder, create);
    // tempfile's own message would name the temporary file, which the user never heard of.
    let staged = staged.map_err(|error| match error.kind() {
        kind @ io::ErrorKind::NotFound => {
            io::Error::new(kind, format!("there is no folder {}", folder.display()))
        }
        kind => kind.into(),
    })?;
    if let Ok(earlier) = fs::metadata(target) {
        staged.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(staged.into_parts())
}

/// Fails if writing `output` would destroy one of `inputs`.
pub fn refuse_overwrite(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let Some(target) = output.canonicalize().ok().filter(|target| target.is_file()) else { return Ok(()) };
    // Standard input may be redirected from the file.
    let resolved = |input: &Path| if input == "-" { Path::new("/dev/stdin") } else { input }.canonicalize();
    if inputs.into_iter().any(|input| resolved(input.as_ref()).is_ok_and(|input| input == target)) {
        return Err(Error::Usage(format!(
            "{} is also an input; choose another output name",
            output.display()
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_output_leaves_the_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.tsv");
        fs::write(&path, "earlier").unwrap();
        let mut output = Output::create(&path).unwrap();
        output.write(&vec![b'x'; 2 * BUFFER_BYTES]).unwrap();
        drop(output);
        assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        let mut output = Output::create(&path).unwrap();
        output.write(b"later").unwrap();
        output.finish().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "later");
    }
}
