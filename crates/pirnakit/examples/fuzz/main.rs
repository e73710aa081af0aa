//! A seeded mutation fuzzer for the parsers and the model loader. `fuzz/run` builds and starts it.
//!
//! An input that earns a message not seen before is mutated further. One that panics is saved; one that hangs
//! or runs out of memory ends the process and stays in the folder as `current`.

mod mutate;
mod targets;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, panic, process, thread};

use pirnakit::Job;
use rand::seq::IndexedRandom;

const HANG: Duration = Duration::from_secs(30);
const MAX_CORPUS: usize = 2000;

static EXECUTIONS: AtomicU64 = AtomicU64::new(0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, name, seconds, seed, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: fuzz rows|reads|references|model SECONDS SEED FOLDER".into());
    };
    let (folder, job) = (Path::new(folder), Job::new(Some(1.try_into()?))?);
    let (current, end) = (folder.join("current"), Instant::now() + Duration::from_secs(seconds.parse()?));
    let (seeds, target) = targets::named(name, &current, &job).ok_or("there is no such target")?;
    let mut random = pirnakit::runtime::seeded(seed.parse()?);
    let (mut corpus, mut outcomes, mut panics) = (seeds.clone(), HashSet::new(), 0);
    thread::spawn(exit_on_hang);
    job.install(|| {
        while Instant::now() < end {
            // Half of the mutants come straight from a sound file, and so get deep into it.
            let parents = if EXECUTIONS.fetch_add(1, Relaxed).is_multiple_of(2) { &seeds } else { &corpus };
            let input =
                mutate::mutant(parents.choose(&mut random).expect("there are seeds"), &seeds, &mut random);
            let (outcome, panicked) =
                match panic::catch_unwind(panic::AssertUnwindSafe(|| target(&input, &current, &job))) {
                    Ok(result) => (result.err().map(|error| error.to_string()).unwrap_or_default(), false),
                    Err(payload) => (payload.downcast_ref().cloned().unwrap_or_default(), true),
                };
            let is_new =
                outcomes.insert((outcome.replace(|letter: char| !letter.is_ascii_lowercase(), ""), panicked));
            panics += usize::from(panicked);
            if is_new && panicked {
                fs::copy(&current, folder.join(format!("panic-{seed}-{panics}")))?;
            } else if is_new && corpus.len() < MAX_CORPUS {
                corpus.push(input);
            }
        }
        std::io::Result::Ok(())
    })?;
    println!("{name}: {} executions, {} outcomes, {panics} panics", EXECUTIONS.load(Relaxed), outcomes.len());
    process::exit(i32::from(panics > 0))
}

fn exit_on_hang() {
    loop {
        let before = EXECUTIONS.load(Relaxed);
        thread::sleep(HANG);
        if EXECUTIONS.load(Relaxed) == before {
            eprintln!("execution {before} hangs");
            process::exit(2);
        }
    }
}
