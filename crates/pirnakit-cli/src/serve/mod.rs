//! The web page of `pirnakit serve`: a thin layer over the calls that `predict` makes.

mod connections;
mod guard;
mod judge;
mod pages;
mod routes;

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
pub use connections::run;
use pirnakit::Job;
use pirnakit::model::{Model, PredictOptions, Predictor};
use tokio::sync::Semaphore;

/// A model, and the name by which a visitor asks for it. Names are only ever compared, never opened.
pub struct Offer {
    pub name: String,
    model: Arc<Model>,
    needs_loci: bool,
}

impl Offer {
    /// Fails if the model needs what a visitor cannot give, such as a genome.
    pub fn new(name: &str, model: Arc<Model>) -> pirnakit::Result<Self> {
        let predictor = Predictor::new(Arc::clone(&model), PredictOptions::default()).map_err(|error| {
            pirnakit::Error::in_file(name, format!("the page cannot use this model: {error}"))
        })?;
        Ok(Self { name: name.to_owned(), model, needs_loci: predictor.wanted().loci })
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub megabytes: usize,
    pub jobs: usize,
}

impl Limits {
    fn bytes(self) -> usize {
        self.megabytes * 1_000_000
    }

    /// As many sequences as a list of 18-mers of the largest size holds, so that a list of single bases costs no more.
    fn sequences(self) -> usize {
        self.bytes() / 20
    }
}

/// What all requests share.
pub struct Site {
    /// The first is the default.
    offers: Vec<Offer>,
    limits: Limits,
    allowed_hosts: Vec<String>,
    free_jobs: Arc<Semaphore>,
    job: Job,
    seed: u64,
}

impl Site {
    pub fn new(offers: Vec<Offer>, limits: Limits, allowed_hosts: Vec<String>, job: Job, seed: u64) -> Self {
        Self { offers, limits, allowed_hosts, free_jobs: Arc::new(Semaphore::new(limits.jobs)), job, seed }
    }
}

/// Why a request is not served, as plain text that the page shows.
struct Refusal(StatusCode, String);

impl Refusal {
    fn too_large(what: std::fmt::Arguments) -> Self {
        let message =
            format!("The input is over this page's limit of {what}. `pirnakit predict` takes any size.");
        Self(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    fn bad_request(message: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, message.to_string())
    }
}

/// The library's advice names options of the command, which a visitor cannot give.
const IN_THE_PAGES_WORDS: [(&str, &str); 3] = [
    ("add --genome FASTA, or leave out --model", "or choose another model"),
    ("use --model", "choose the model"),
    ("--prior", "the prior"),
];

impl From<pirnakit::Error> for Refusal {
    fn from(error: pirnakit::Error) -> Self {
        let reword = |message: String, &(option, words): &(&str, &str)| message.replace(option, words);
        Self::bad_request(IN_THE_PAGES_WORDS.iter().fold(error.to_string(), reword))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1 + "\n").into_response()
    }
}
