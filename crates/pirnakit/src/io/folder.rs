//! A folder of results that replaces an earlier one only once it is complete, and touches nothing else.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::Output;
use super::unfinished::Unfinished;
use crate::{Error, Result};

/// Lists the files that we wrote, which are the only ones that a later run may replace or remove.
const MANIFEST: &str = ".pirnakit-files";

const STAGING_PREFIX: &str = ".pirnakit-";
const STAGING_SUFFIX: &str = ".part";
/// Locked for as long as the run that stages files beside it lives.
const LOCK: &str = "lock";

/// Files being written for a folder. Dropping it without [`commit`](Self::commit) leaves the folder as it was.
pub(crate) struct StagedFolder {
    // Dropped in this order, so that a folder which we made is empty by the time it is removed.
    _lock: File,
    staging: TempDir,
    target: Target,
    earlier: BTreeSet<String>,
    files: Vec<String>,
    _listed: (Option<Unfinished>, Unfinished),
}

struct Target {
    path: PathBuf,
    is_new: bool,
}

impl Drop for Target {
    fn drop(&mut self) {
        if self.is_new {
            // This fails, as it should, once the folder holds a result.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

impl StagedFolder {
    /// Begins a result in `path`, which must not replace any of `inputs`.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        if path == Path::new("-") || path.is_file() {
            return Err(Error::Usage(format!("the output must be a folder, and {} is not", path.display())));
        }
        let failed = |error| Error::io(path.display(), error);
        let target = Target { path: path.to_owned(), is_new: !path.exists() };
        fs::create_dir_all(path).map_err(failed)?;
        let listed = fs::read_to_string(path.join(MANIFEST)).unwrap_or_default();
        let is_inside = |name: &&str| Path::new(name).components().all(|c| matches!(c, Component::Normal(_)));
        let earlier: BTreeSet<String> = listed.lines().filter(is_inside).map(String::from).collect();
        earlier.iter().try_for_each(|name| super::refuse_overwrite(&path.join(name), inputs))?;
        clear_abandoned(path)?;
        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .suffix(STAGING_SUFFIX)
            .tempdir_in(path)
            .map_err(failed)?;
        let lock = File::create(staging.path().join(LOCK)).map_err(failed)?;
        // Some network file systems have no locks. Then nothing is ever found abandoned, which is safe.
        let _ = lock.try_lock();
        let made = target.is_new.then(|| Unfinished::new(path, |path| drop(fs::remove_dir(path))));
        let _listed = (made, Unfinished::new(staging.path(), remove_staging));
        Ok(Self { _lock: lock, staging, target, earlier, files: Vec::new(), _listed })
    }

    /// Fails if writing `name` would replace a file that is not ours.
    pub fn check(&self, name: &str) -> Result<()> {
        let path = self.target.path.join(name);
        let is_taken = path.symlink_metadata().is_ok() && (path.is_dir() || !self.earlier.contains(name));
        match path.parent().filter(|folder| folder.is_file()).or(is_taken.then_some(&path)) {
            None => Ok(()),
            Some(path) => Err(Error::in_file(
                path.display(),
                "this is in the way and is not from an earlier run; move it, or choose another output folder",
            )),
        }
    }

    /// Adds the file `name` to the result, and returns where to write it.
    pub fn path(&mut self, name: &str) -> Result<PathBuf> {
        self.check(name)?;
        self.files.push(name.to_owned());
        let path = self.staging.path().join("new").join(name);
        create_parent(&path).map_err(|error| Error::io(self.target.path.display(), error))?;
        Ok(path)
    }

    /// Adds the file `name` to the result, and opens it.
    pub fn output(&mut self, name: &str) -> Result<Output> {
        Output::create(&self.path(name)?)
    }

    /// Adds the file `name` with all its content.
    pub fn write(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let mut output = self.output(name)?;
        output.write(content)?;
        output.finish()
    }

    /// Moves the earlier result out and the new files in, in the order in which they were added.
    /// If a move fails, those before it are undone.
    pub fn commit(self) -> Result<()> {
        let (target, staging) = (&self.target.path, self.staging.path());
        // While files move, the list covers both results, so that a rerun after a kill may replace either.
        self.write_manifest(self.earlier.iter().chain(&self.files))?;
        let leaving = self.earlier.iter().filter(|name| target.join(name).is_file());
        let moves: Vec<(PathBuf, PathBuf)> = leaving
            .map(|name| (target.join(name), staging.join("old").join(name)))
            .chain(self.files.iter().map(|name| (staging.join("new").join(name), target.join(name))))
            .collect();
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = create_parent(to).and_then(|()| fs::rename(from, to)) {
                moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
                self.write_manifest(self.earlier.iter())?;
                return Err(Error::io(target.display(), error));
            }
        }
        for (folder, _) in self.earlier.iter().filter_map(|name| name.rsplit_once('/')) {
            // Only a folder that is now empty goes.
            let _ = fs::remove_dir(target.join(folder));
        }
        self.write_manifest(self.files.iter())
    }

    fn write_manifest<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
        let mut output = Output::create(&self.target.path.join(MANIFEST))?;
        names.try_for_each(|name| output.write(format!("{name}\n").as_bytes()))?;
        output.finish()
    }
}

/// Removes what killed runs had staged in `folder`, and fails if a living one is at work there.
fn clear_abandoned(folder: &Path) -> Result<()> {
    let entries = fs::read_dir(folder).map_err(|error| Error::io(folder.display(), error))?.flatten();
    for staging in
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_staging)).map(|entry| entry.path())
    {
        match File::open(staging.join(LOCK)).map(|lock| lock.try_lock()) {
            Ok(Ok(())) => remove_staging(&staging),
            Ok(Err(TryLockError::WouldBlock)) => {
                return Err(Error::in_file(folder.display(), "another run is writing here"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_staging(name: &str) -> bool {
    name.starts_with(STAGING_PREFIX) && name.ends_with(STAGING_SUFFIX)
}

fn remove_staging(staging: &Path) {
    // A run that was stopped between its moves holds part of the earlier result.
    if !staging.join("old").exists() {
        let _ = fs::remove_dir_all(staging);
    }
}

/// Where a file that may be staged will end up, which is the name that the user knows it by.
pub(super) fn final_path(path: &Path) -> PathBuf {
    let staging = path
        .ancestors()
        .find(|folder| folder.file_name().and_then(|name| name.to_str()).is_some_and(is_staging));
    let moved = staging
        .and_then(|staging| Some(staging.parent()?.join(path.strip_prefix(staging.join("new")).ok()?)));
    moved.unwrap_or_else(|| path.to_owned())
}

fn create_parent(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Users' `texts` as names that are safe in a path, a URL or a column, and that differ even without regard to case.
pub(crate) fn safe_names<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    const LONGEST: usize = 100;
    let safe_name = |text: &str| {
        let keep = |(at, letter): (usize, char)| {
            if letter.is_ascii_alphanumeric() || (at > 0 && matches!(letter, '.' | '-')) {
                letter
            } else {
                '_'
            }
        };
        text.chars().take(LONGEST).enumerate().map(keep).collect()
    };
    distinct_names(texts.into_iter().map(safe_name), str::to_lowercase)
}

/// `names`, with `_2`, `_3`, … after each whose `key` an earlier one has.
pub(crate) fn distinct_names(names: impl Iterator<Item = String>, key: fn(&str) -> String) -> Vec<String> {
    let mut taken = hashbrown::HashSet::new();
    let distinct = |stem: String| {
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|copy| format!("{stem}_{copy}")));
        names.find(|name| taken.insert(key(name))).unwrap_or_default()
    };
    names.map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &Path, names: &[&str]) -> Result<StagedFolder> {
        let mut staged = StagedFolder::create(folder, &[])?;
        names.iter().try_for_each(|name| staged.write(name, names.concat().as_bytes()))?;
        Ok(staged)
    }

    #[test]
    fn a_new_result_replaces_ours_and_spares_the_users_files() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("notes"), "mine").unwrap();
        write(folder.path(), &["a", "tracks/b"]).unwrap().commit().unwrap();
        drop(write(folder.path(), &["a"]).unwrap());
        assert_eq!(fs::read_to_string(at("a")).unwrap(), "atracks/b");

        write(folder.path(), &["a"]).unwrap().commit().unwrap();
        assert_eq!(fs::read_to_string(at("a")).unwrap(), "a");
        assert!(!at("tracks").exists());
        assert!(write(folder.path(), &["notes"]).is_err() && write(folder.path(), &["notes/c"]).is_err());
        assert_eq!(fs::read_to_string(at("notes")).unwrap(), "mine");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn an_abandoned_first_result_leaves_no_folder() {
        let parent = tempfile::tempdir().unwrap();
        drop(write(&parent.path().join("out"), &["a"]).unwrap());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_killed_runs_files_are_cleared_and_a_living_runs_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let living = write(folder.path(), &["a"]).unwrap();
        assert!(write(folder.path(), &["a"]).is_err());
        let StagedFolder { _lock: lock, staging, .. } = living;
        let abandoned = staging.keep();
        drop(lock);
        write(folder.path(), &["a"]).unwrap().commit().unwrap();
        assert!(!abandoned.exists());
    }

    #[test]
    fn names_stay_inside_the_folder_and_apart() {
        assert_eq!(safe_names(["../x", "LTR/Gypsy", "ltr gypsy"]), ["_._x", "LTR_Gypsy", "ltr_gypsy_2"]);
    }
}
