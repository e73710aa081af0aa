//! The addresses of the site, and the way of an input from the network to a worker.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use http_body_util::BodyExt;
use pirnakit::report::STYLESHEET;
use tokio::time::timeout;

use super::judge::{Choices, Judged, judge};
use super::{Refusal, Site, guard, pages};

const UPLOAD_TIME: Duration = Duration::from_secs(60);
/// An upload that stalls gives up its place among the jobs this soon.
const STALL_TIME: Duration = Duration::from_secs(5);

pub fn router(site: Site) -> Router {
    let site = Arc::new(site);
    let (form, style) = (pages::form(&site), [STYLESHEET, include_str!("../../templates/form.css")].concat());
    let file = |kind: &'static str, text: String| get(([(header::CONTENT_TYPE, kind)], text));
    Router::new()
        .route("/", get(Html(form)))
        .route("/form.css", file("text/css; charset=utf-8", style))
        .route(
            "/form.js",
            file("text/javascript; charset=utf-8", include_str!("../../templates/form.js").into()),
        )
        .route("/verdicts.html", post(verdicts_html))
        .route("/verdicts.tsv", post(verdicts_tsv))
        .layer(axum::middleware::from_fn_with_state(Arc::clone(&site), guard::guard))
        .with_state(site)
}

async fn verdicts_html(
    State(site): State<Arc<Site>>,
    Query(choices): Query<Choices>,
    body: Body,
) -> impl IntoResponse {
    answer(site, choices, body, pages::verdicts).await.map(Html)
}

async fn verdicts_tsv(
    State(site): State<Arc<Site>>,
    Query(choices): Query<Choices>,
    body: Body,
) -> impl IntoResponse {
    let table = answer(site, choices, body, |judged, _| Ok(judged.table)).await;
    table.map(|table| ([(header::CONTENT_TYPE, "text/tab-separated-values; charset=utf-8")], table))
}

/// Judges the sequences of `body` and presents them, away from the thread that serves the network.
async fn answer<T: Send + 'static>(
    site: Arc<Site>,
    choices: Choices,
    body: Body,
    present: fn(Judged, &Site) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let Ok(place) = Arc::clone(&site.free_jobs).try_acquire_owned() else {
        receive(body, 0).await?;
        let message = format!(
            "The server is busy: its limit of jobs at once is {}. Try again in a moment.",
            site.limits.jobs
        );
        return Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, message));
    };
    let too_large = || Refusal::too_large(format_args!("{} MB", site.limits.megabytes));
    let upload = receive(body, site.limits.bytes()).await?.ok_or_else(too_large)?;
    let work = tokio::task::spawn_blocking(move || {
        // The work keeps its place even if the client leaves.
        let _place = place;
        present(judge(upload, &choices, &site)?, &site)
    });
    work.await.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

/// The body, unless it is over `limit`. It is read to its end even so: a client that is cut off never sees why.
async fn receive(mut body: Body, limit: usize) -> Result<Option<Vec<u8>>, Refusal> {
    let too_slow = |_| Refusal(StatusCode::REQUEST_TIMEOUT, "The upload took too long.".to_owned());
    let read = async {
        let mut upload = Some(Vec::new());
        while let Some(frame) = timeout(STALL_TIME, body.frame()).await.map_err(too_slow)? {
            let data = frame.map_err(Refusal::bad_request)?.into_data().unwrap_or_default();
            upload.take_if(|upload| upload.len() + data.len() > limit);
            if let Some(upload) = &mut upload {
                upload.extend_from_slice(&data);
            }
        }
        Ok(upload)
    };
    timeout(UPLOAD_TIME, read).await.map_err(too_slow)?
}
