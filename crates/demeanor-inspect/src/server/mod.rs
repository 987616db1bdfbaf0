//! The HTTP server, on a thread of its own.

mod api;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use constant_time_eq::constant_time_eq;

use tokio::sync::oneshot;

use crate::{file::SharedFile, session::Shared};

/// Each file's path, its type and its text.
const PAGE: [(&str, &str, &str); 4] = [
    ("/", "text/html; charset=utf-8", include_str!("../../page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("../../page/icon.svg")),
    ("/page.css", "text/css; charset=utf-8", include_str!("../../bundle/page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_str!("../../bundle/page.js")),
];

/// The text editor writes its own style sheet.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

pub(crate) struct Server {
    pub address: SocketAddr,
    /// The first part of every path. Other programs on this computer cannot guess it.
    pub secret: Arc<str>,
    /// Leads to the secret, once. Unlike the secret, it may be seen on a command line.
    pub ticket: String,
    /// Dropping the sender ends the thread.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn start(port: u16, session: Shared, file: SharedFile) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let reason = match error.kind() {
                io::ErrorKind::AddrInUse => {
                    format!("port {port} is in use; choose another, or 0 for any that is free")
                }
                _ => format!("cannot listen on port {port}: {error}"),
            };
            io::Error::new(error.kind(), reason)
        })?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (secret, ticket): (Arc<str>, _) = (random_word()?.into(), random_word()?);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(8)
            .build()?;
        // Entering, unlike blocking, is allowed inside the game's own runtime.
        let entered = runtime.enter();
        let listener = tokio::net::TcpListener::from_std(listener)?;
        drop(entered);
        runtime.spawn(
            axum::serve(listener, router(api::routes(session, file), &secret, &ticket))
                .into_future(),
        );
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("inspector".to_owned()).spawn(move || {
            _ = runtime.block_on(stopped);
            runtime.shutdown_background();
        })?;
        Ok(Self { address, secret, ticket, running: Some((stop, thread)) })
    }
}

impl Drop for Server {
    /// Waits for the port to be free.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

fn random_word() -> io::Result<String> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

struct Keys {
    secret: Arc<str>,
    ticket: Mutex<Option<String>>,
}

fn router(api: Router, secret: &Arc<str>, ticket: &str) -> Router {
    let keys = Keys { secret: Arc::clone(secret), ticket: Mutex::new(Some(ticket.to_owned())) };
    let with_page = PAGE.into_iter().fold(api, |router, (path, kind, text)| {
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    });
    Router::new()
        .nest("/{secret}/", with_page)
        .layer(middleware::from_fn_with_state(Arc::new(keys), keep_out_strangers))
}

/// Any web page can send requests to this computer, also under a name of its own that leads here.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |it| it.0);
    let is_own =
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own));
    is_own && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

async fn keep_out_strangers(
    State(keys): State<Arc<Keys>>,
    request: Request,
    next: Next,
) -> Response {
    if !is_from_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "the inspector answers only its own page, on localhost")
            .into_response();
    }
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    let Keys { secret, ticket } = &*keys;
    let is_given = |word: &str| constant_time_eq(given.as_bytes(), word.as_bytes());
    if ticket.lock().unwrap_or_else(PoisonError::into_inner).take_if(|it| is_given(it)).is_some() {
        return Redirect::temporary(&format!("/{secret}/")).into_response();
    } else if !is_given(secret) {
        let advice = "Open the whole address that the game printed. It is new in each run.";
        return (StatusCode::FORBIDDEN, advice).into_response();
    } else if request.uri().path().len() == secret.len() + 1 {
        return Redirect::temporary(&format!("/{secret}/")).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, next.run(request).await).into_response()
}
