//! Accepting connections. `axum::serve` would let a silent client keep one for ever.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pirnakit::Job;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::{Site, routes};

/// Connections beyond those of the jobs, for the page itself and for saying that the server is busy.
const SPARE_CONNECTIONS: usize = 128;
const HEADER_TIME: Duration = Duration::from_secs(5);
/// Ends a connection whose client never reads its answer.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
const PAUSE: Duration = Duration::from_millis(50);

/// Serves `site` until `job` is cancelled.
pub fn run(listener: std::net::TcpListener, site: Site, job: &Job) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let most = site.limits.jobs + SPARE_CONNECTIONS;
        tokio::spawn(accept(TcpListener::from_std(listener)?, routes::router(site), most));
        while job.check().is_ok() {
            sleep(PAUSE).await;
        }
        io::Result::Ok(())
    })?;
    runtime.shutdown_background();
    Ok(())
}

async fn accept(listener: TcpListener, router: Router, most: usize) {
    let places = Arc::new(Semaphore::new(most));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until some connection ends.
            sleep(PAUSE).await;
            continue;
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .keep_alive(false)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A broken connection concerns its client alone.
            let _ = timeout(CONNECTION_TIME, connection).await;
            drop(place);
        });
    }
}
