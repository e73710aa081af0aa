//! Working on a stream in parallel, with results in its order.

use std::collections::VecDeque;
use std::sync::mpsc;

use rayon::Yield;

use crate::{Error, Result};

/// Runs `work` on `items` in the current pool, and hands its results to `consume` in order. At most `window`
/// items are held at once. The fault that is reported is the earliest, whatever the threads.
pub(crate) fn map_in_order<Item: Send, T: Send>(
    items: impl Iterator<Item = Result<Item>>,
    window: usize,
    work: impl Fn(Item) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (work, mut items, mut waiting) = (&work, Some(items), VecDeque::new());
    let window = if rayon::current_num_threads() == 1 { 1 } else { window };
    rayon::in_place_scope_fifo(|scope| {
        loop {
            while waiting.len() < window
                && let Some(mut rest) = items.take()
                && let Some(item) = rest.next()
            {
                items = item.is_ok().then_some(rest);
                let (sender, receiver) = mpsc::sync_channel(1);
                // Nobody listens any more if an earlier item has failed.
                scope.spawn_fifo(move |_| drop(sender.send(item.and_then(work))));
                waiting.push_back(receiver);
            }
            let Some(next) = waiting.pop_front() else { return Ok(()) };
            let result = loop {
                match next.try_recv() {
                    Ok(result) => break result,
                    Err(_) if rayon::yield_now() == Some(Yield::Executed) => {}
                    // Only a panic drops the sender, and the scope passes that on.
                    Err(_) => break next.recv().unwrap_or(Err(Error::Cancelled)),
                }
            };
            consume(result?)?;
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Job;

    #[test]
    fn results_keep_their_order_up_to_the_earliest_fault() {
        let unless = |item: usize, faulty: usize| {
            if item == faulty { Err(Error::Data(item.to_string())) } else { Ok(item) }
        };
        for (threads, unreadable, unworkable) in [(1, 900, 901), (2, 501, 500), (5, 70, 300), (3, 1000, 1000)]
        {
            let mut seen = Vec::new();
            let outcome = Job::new(threads.try_into().ok()).unwrap().install(|| {
                let items = (0..1000).map(|item| unless(item, unreadable));
                let keep = |item| {
                    seen.push(item);
                    Ok(())
                };
                map_in_order(items, 7, |item| unless(item, unworkable), keep)
            });
            let first = unreadable.min(unworkable);
            assert_eq!(seen, Vec::from_iter(0..first));
            assert_eq!(
                outcome.err().map(|fault| fault.to_string()),
                (first < 1000).then(|| first.to_string())
            );
        }
    }
}
