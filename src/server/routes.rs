//! The server's HTTP routes.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::folder::{Save, ServedFolder};
use super::guard::Guard;
use super::{job, page};
use crate::language::limits;

/// A question holds several files, each as it is and as it was saved.
const MOST_REQUEST_BYTES: usize = 16 * limits::FILE_BYTES;

/// The page itself sets the rest of its content security policy, as a static host needs it too.
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self' blob: data:; frame-ancestors 'none'"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

struct App {
    guard: Guard,
    folder: ServedFolder,
    threads: usize,
}

type Shared = State<Arc<App>>;

pub fn routes(guard: Guard, folder: ServedFolder, threads: usize) -> Router {
    let app = Arc::new(App { guard, folder, threads });
    Router::new()
        .route("/api/ask", post(ask))
        .route("/api/folder", post(list))
        .route("/api/read", post(read))
        .route("/api/save", post(save))
        .fallback(get(page_file))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), admit))
        .with_state(app)
}

async fn admit(State(app): Shared, request: Request, next: Next) -> Response {
    let (headers, is_api) = (request.headers(), request.uri().path().starts_with("/api"));
    if !app.guard.is_from_the_page(headers) || (is_api && !app.guard.has_token(headers)) {
        let advice = "Open the address that `respite serve` printed.";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn page_file(uri: Uri) -> Response {
    let name = if uri.path() == "/" { "index.html" } else { &uri.path()[1..] };
    let Some(text) = page::file(name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    ([(CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response()
}

/// Streams the replies, one line of JSON each.
async fn ask(State(app): Shared, request: String) -> Response {
    let replies = UnboundedReceiverStream::new(job::start(request, app.threads));
    let lines = replies.map(|reply| Ok::<_, Infallible>(reply + "\n"));
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

/// A slow disk must not hold up other requests.
async fn on_disk(
    app: Arc<App>,
    work: impl FnOnce(&ServedFolder) -> Value + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(move || work(&app.folder)).await;
    done.map(Json).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

async fn list(State(app): Shared) -> Response {
    on_disk(app, |folder| json!(folder.listing())).await
}

async fn read(State(app): Shared, Json(paths): Json<Vec<String>>) -> Response {
    let read = |folder: &ServedFolder, path: &str| match folder.read(path) {
        Ok(text) => json!({ "path": path, "text": text }),
        Err(error) => json!({ "path": path, "text": null, "refusal": error.in_a_line() }),
    };
    on_disk(app, move |folder| paths.iter().map(|path| read(folder, path)).collect()).await
}

async fn save(State(app): Shared, Json(saves): Json<Vec<Save>>) -> Response {
    let save = move |folder: &ServedFolder| match folder.save(&saves) {
        Ok(is_saved) => json!({ "is_saved": is_saved }),
        Err(error) => json!({ "is_saved": false, "refusal": error.in_a_line() }),
    };
    on_disk(app, save).await
}
