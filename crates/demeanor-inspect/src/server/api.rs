//! What the page can ask.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Query, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use demeanor::Chart;
use demeanor_formats::{Format, MAX_FILE_BYTES};
use demeanor_tools::Scene;
use serde::Deserialize;
use serde_json::json;

use crate::{
    command::Command,
    describe,
    file::{Request, SharedFile},
    history::{self, Frame},
    session::Shared,
    view,
};

/// How long a page's sign of life is held, before it sends the next.
const HELD: Duration = Duration::from_secs(20);

type Answer<T = Response> = Result<T, StatusCode>;

#[derive(Clone)]
struct App {
    session: Shared,
    file: SharedFile,
}

pub(super) fn routes(session: Shared, file: SharedFile) -> Router {
    Router::new()
        .route("/api/view", get(view))
        .route("/api/chart", get(chart))
        .route("/api/findings", get(findings))
        .route("/api/scene", post(scene))
        .route("/api/layout", post(layout))
        .route("/api/do", post(obey))
        .route("/api/listen", get(listen))
        .route("/api/file", get(describe_file).post(change_file))
        .route("/api/schema", get(async || demeanor_formats::schema()))
        .route("/history.script", get(script))
        .route("/chart.yaml", get(chart_file))
        // JSON may take two bytes for each of a file's.
        .layer(DefaultBodyLimit::max(2 * MAX_FILE_BYTES))
        .with_state(App { session, file })
}

/// A frame by its id or by its position. With neither, it is the latest.
#[derive(Deserialize)]
struct Wanted {
    frame: Option<u64>,
    position: Option<usize>,
    why: Option<String>,
    /// JSON of the events' data, for `why`.
    data: Option<String>,
    /// The paths of folded states.
    #[serde(default)]
    folded: HashSet<String>,
    /// That of the page's canvas.
    aspect: Option<f64>,
}

impl Wanted {
    /// The history, and the frame's position in it.
    fn find(&self, session: &Shared) -> Answer<(Vec<Arc<Frame>>, usize)> {
        let frames: Vec<Arc<Frame>> = session.lock().history.frames.iter().cloned().collect();
        let last = frames.len().checked_sub(1).ok_or(StatusCode::NOT_FOUND)?;
        let position =
            self.frame.map(|id| frames.partition_point(|frame| frame.id < id)).or(self.position);
        Ok((frames, position.unwrap_or(last).min(last)))
    }

    fn chart(&self, session: &Shared) -> Answer<Arc<Chart>> {
        self.find(session).map(|(frames, position)| Arc::clone(frames[position].machine.chart()))
    }
}

/// For what may take seconds, in which the other requests go on.
async fn slowly<T: IntoResponse>(work: impl FnOnce() -> T + Send + 'static) -> Answer {
    let answer = tokio::task::spawn_blocking(|| work().into_response());
    answer.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

async fn view(State(App { session, .. }): State<App>, Query(wanted): Query<Wanted>) -> Response {
    let data = serde_json::from_str(wanted.data.as_deref().unwrap_or_default()).unwrap_or_default();
    let found = wanted.find(&session).ok();
    let frame = found
        .as_ref()
        .map(|(frames, position)| view::view(frames, *position, wanted.why.as_deref(), &data));
    let past =
        found.as_ref().and_then(|(frames, position)| frames[..frames.len() - 1].get(*position));

    let mut it = session.lock();
    let (names, selected) = it.roll_call();
    let census = past.map_or(&it.census, |frame| &frame.census).clone();
    let (playback, file, failure, losses) =
        (it.playback.clone(), it.file.clone(), it.failure.clone(), it.losses.clone());
    let is_play = it.is_play;
    drop(it);
    let mut view = json!({
        "names": names, "selected": selected, "playback": playback, "census": census.as_deref(),
        "isPlay": is_play,  "file": file, "failure": failure, "losses": losses,
    });
    view["frame"] = frame.into();
    Json(view).into_response()
}

async fn chart(State(app): State<App>, Query(wanted): Query<Wanted>) -> Answer {
    let chart = wanted.chart(&app.session)?;
    slowly(move || Json(describe::chart(&chart))).await
}

async fn findings(State(app): State<App>, Query(wanted): Query<Wanted>) -> Answer {
    let chart = wanted.chart(&app.session)?;
    slowly(move || {
        // The file knows the lines that things are on now.
        let same = app.file.lock().as_ref().and_then(|file| file.same_as(&chart));
        let (chart, def) = same.map_or((chart, None), |(chart, def)| (chart, Some(def)));
        Json(describe::findings(&chart, def.as_deref()))
    })
    .await
}

async fn scene(State(app): State<App>, Json(wanted): Json<Wanted>) -> Answer {
    let chart = wanted.chart(&app.session)?;
    slowly(move || Json(Scene::of(&chart, &wanted.folded))).await
}

/// It is `null` if the scene is too large or too tangled.
async fn layout(State(app): State<App>, Json(wanted): Json<Wanted>) -> Answer {
    let chart = wanted.chart(&app.session)?;
    slowly(move || {
        Json(Scene::of(&chart, &wanted.folded).layout(wanted.aspect.unwrap_or(1.5)).ok())
            .into_response()
    })
    .await
}

async fn obey(State(app): State<App>, Json(command): Json<Command>) -> StatusCode {
    app.session.lock().obey(command);
    StatusCode::NO_CONTENT
}

/// Counts a page as open until its browser hangs up, which drops this request.
async fn listen(State(app): State<App>) -> StatusCode {
    struct Listener(Shared);
    impl Drop for Listener {
        fn drop(&mut self) {
            let mut session = self.0.lock();
            (session.listeners, session.last_asked) = (session.listeners - 1, Some(Instant::now()));
        }
    }
    app.session.lock().listeners += 1;
    let _listener = Listener(app.session);
    tokio::time::sleep(HELD).await;
    StatusCode::NO_CONTENT
}

async fn describe_file(State(app): State<App>) -> Answer {
    slowly(move || {
        app.file.lock().as_ref().map(|file| Json(file.describe())).ok_or(StatusCode::NOT_FOUND)
    })
    .await
}

async fn change_file(State(app): State<App>, Json(request): Json<Request>) -> Answer {
    slowly(move || {
        let outcome = app.file.lock().as_mut().ok_or(StatusCode::FORBIDDEN)?.obey(request);
        let (written, errors) =
            outcome.map_or_else(|errors| (None, errors), |written| (written, Vec::new()));
        Answer::Ok(Json(json!({ "written": written, "errors": errors })))
    })
    .await
}

async fn script(State(app): State<App>, Query(wanted): Query<Wanted>) -> Answer<String> {
    let (frames, position) = wanted.find(&app.session)?;
    // A game's script goes with the chart that is exported from the same frame.
    let last = if app.session.lock().is_play { frames.len() - 1 } else { position };
    Ok(history::script(&frames[..=position], frames[last].machine.chart()))
}

async fn chart_file(State(app): State<App>, Query(wanted): Query<Wanted>) -> Answer<Vec<u8>> {
    Format::Yaml
        .write(wanted.chart(&app.session)?.def())
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}
