//! `pirnakit serve`: a local web page for pasting sequences.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;

use pirnakit::model::{BUILT_IN_NAMES, Model};
use pirnakit::{Error, Job, Result};

use crate::Session;
use crate::serve::{self, Limits, Offer, Site};

/// Serve a web page on which to paste sequences and read their verdicts
///
/// The page gives the same numbers as `pirnakit predict`. It stores nothing, and runs until Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit serve
  pirnakit serve --port 0 --model my_species.model
  pirnakit serve --host 0.0.0.0 --allow-host lab-server")]
pub struct Arguments {
    /// The port; 0 for any that is free
    #[arg(short, long, default_value_t = 8642)]
    port: u16,

    /// The address to listen on; 0.0.0.0 opens the page to your network, without a password
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into(), value_parser = address)]
    host: IpAddr,

    /// A name by which browsers may reach the page, besides localhost and addresses; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// A model file to offer before the built-in ones; may be repeated
    #[arg(short, long, value_name = "FILE")]
    model: Vec<PathBuf>,

    /// The largest input, before and after decompression
    #[arg(long, value_name = "MB", default_value = "16")]
    max_megabytes: NonZeroU16,

    /// The most inputs that are received or judged at once
    #[arg(long, value_name = "N", default_value = "64")]
    max_jobs: NonZeroU16,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() }
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let limits =
        Limits { megabytes: arguments.max_megabytes.get().into(), jobs: arguments.max_jobs.get().into() };
    // This thread belongs to the session's pool and will wait on the network, so the work needs its own.
    let job = Job::new(NonZeroUsize::new(rayon::current_num_threads()))?;
    let site = Site::new(offers(&arguments.model)?, limits, arguments.allow_host, job, session.seed);

    let wanted = SocketAddr::new(arguments.host, arguments.port);
    let refused =
        |error| Error::Data(format!("cannot listen on {wanted}: {error}; try another --port or --host"));
    let listener = TcpListener::bind(wanted).map_err(refused)?;
    let address = listener.local_addr().map_err(refused)?;
    session.terminal.say(format_args!("Serving on http://{address}/ until Ctrl-C"));
    if !address.ip().is_loopback() {
        session.terminal.say("warning: the page is open to your network, without a password or encryption");
    }
    serve::run(listener, site, &session.job).map_err(|error| Error::io(address, error))
}

/// The user's models, each under its file's name, and then the built-in ones.
fn offers(files: &[PathBuf]) -> Result<Vec<Offer>> {
    let mut offers: Vec<Offer> = Vec::new();
    for path in files {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if offers.iter().any(|offer| offer.name == name) {
            return Err(Error::Usage(format!("two models are called {name}; rename one")));
        }
        offers.push(Offer::new(&name, Model::open(path)?)?);
    }
    for &name in BUILT_IN_NAMES {
        if offers.iter().all(|offer| offer.name != name) {
            offers.push(Offer::new(name, Model::built_in(name)?)?);
        }
    }
    Ok(offers)
}
