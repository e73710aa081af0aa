//! Grouping sequences of like length into packs, and sharing the packs among threads.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use super::folder::{Folder, MAX_NARROW_LENGTH, Task, lanes};
use super::tables::Layout;
use crate::{Job, Result};

/// Long sequences use fewer threads rather than more memory than this in all.
const MEMORY_BYTES: usize = 4 << 30;
/// Up to this length a thread's tables are small enough to be left out of that account.
pub(super) const MAX_SMALL_LENGTH: usize = 1_000;

/// Completes `tasks`. Call it inside [`Job::install`].
pub(super) fn run(mut tasks: Vec<Task>, level: Level, job: &Job) -> Result<()> {
    // Longest first, so that the threads finish together and their memory is allocated once.
    tasks.par_sort_unstable_by_key(|task| std::cmp::Reverse(task.sequence.len()));
    let threads = rayon::current_num_threads();
    let long = tasks.partition_point(|task| task.sequence.len() > MAX_SMALL_LENGTH);
    let (long, short) = tasks.split_at_mut(long);
    if let Some(longest) = long.first() {
        let bytes = 3 * size_of::<f32>() * Layout::new(longest.sequence.len(), 1).size();
        share(long, (MEMORY_BYTES / bytes).clamp(1, threads), level, job)?;
    }
    share(short, threads, level, job)
}

fn share(tasks: &mut [Task], threads: usize, level: Level, job: &Job) -> Result<()> {
    let (threads, lanes) = (threads.min(tasks.len()), lanes(level));
    let queue = Mutex::new(tasks);
    let next_pack = || {
        let mut tasks = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let size = pack_size(&tasks, lanes)?;
        tasks.split_off_mut(..size)
    };
    (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| {
        let mut folder = Folder::new(level);
        std::iter::from_fn(next_pack).try_for_each(|pack| folder.fold(pack, job))
    })
}

/// How many of the first `tasks` to fold side by side: none much shorter than the first.
fn pack_size(tasks: &[Task], lanes: usize) -> Option<usize> {
    let longest = tasks.first()?.sequence.len();
    let most = if longest > MAX_NARROW_LENGTH { 1 } else { lanes };
    let alike = tasks.iter().take(most).take_while(|task| 4 * task.sequence.len() >= 3 * longest).count();
    Some(alike)
}
