//! Keeping other sites' pages out. Any page that the user visits can send requests to the loopback address.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{Refusal, Site};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let response = match check(request.headers(), &site.allowed_hosts) {
        Ok(()) => next.run(request).await,
        Err(message) => Refusal(StatusCode::FORBIDDEN, message.to_owned()).into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, response).into_response()
}

fn check(headers: &HeaderMap, allowed_hosts: &[String]) -> Result<(), &'static str> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !host.parse().is_ok_and(|authority: Authority| is_ours(authority.host(), allowed_hosts)) {
        return Err(
            "This server does not answer to that name. Start it with --allow-host NAME if it should.",
        );
    }
    match text(header::ORIGIN) {
        Some(origin) if origin.split_once("://").is_none_or(|(_, site)| site != host) => {
            Err("This server takes requests from its own page only.")
        }
        _ => Ok(()),
    }
}

/// Another site can point its own name at this machine (DNS rebinding), but cannot own an address or `localhost`.
fn is_ours(host: &str, allowed_hosts: &[String]) -> bool {
    let mut names = allowed_hosts.iter().map(String::as_str).chain(["localhost"]);
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || names.any(|name| name.eq_ignore_ascii_case(host))
}
