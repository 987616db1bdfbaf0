//! Asks what the page would.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::PathBuf,
    sync::Arc,
};

use demeanor::Chart;
use demeanor_inspect::Inspector;
use serde_json::{Value, json};
use tempfile::TempDir;

pub fn ask(inspector: &Inspector, request: &str, body: &str) -> String {
    let url = inspector.url();
    let secret = url.split('/').nth(3).unwrap();
    let response = ask_plainly(inspector, &request.replacen('/', &format!("/{secret}/"), 1), body);
    response.split_once("\r\n\r\n").unwrap().1.to_owned()
}

pub fn ask_plainly(inspector: &Inspector, request: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(inspector.address()).unwrap();
    let head = "HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length";
    write!(stream, "{request} {head}: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

pub fn view(inspector: &Inspector) -> Value {
    ask(inspector, "GET /api/view", "").parse().unwrap()
}

/// A game's inspector that may edit a file in a folder of its own.
pub struct Editor {
    pub inspector: Inspector,
    pub folder: TempDir,
    pub path: PathBuf,
    pub first_chart: Arc<Chart>,
}

impl Editor {
    pub fn of(text: &str) -> Self {
        Self::of_files(&[("chart.yaml", text)])
    }

    /// It edits the first.
    pub fn of_files(files: &[(&str, &str)]) -> Self {
        let (inspector, folder) = (Inspector::on_port(0).unwrap(), TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let path = folder.path().join(files[0].0);
        let first_chart = inspector.allow_editing(&path).unwrap_or_else(|it| panic!("{it}"));
        Self { inspector, folder, path, first_chart }
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    /// The first thing that is wrong with a request, if anything is.
    pub fn refusal(&self, mut request: Value) -> Option<String> {
        if request["revision"].is_null() {
            request["revision"] = view(&self.inspector)["file"]["revision"].take();
        }
        let answer = ask(&self.inspector, "POST /api/file", &request.to_string());
        let answer: Value = answer.parse().unwrap_or_else(|_| panic!("{request}: {answer}"));
        answer["errors"][0]["message"].as_str().map(str::to_owned)
    }

    /// Returns the file's text afterwards.
    #[track_caller]
    pub fn obey(&self, request: Value) -> String {
        assert_eq!(self.refusal(request.clone()), None, "{request} in\n{}", self.text());
        self.text()
    }

    #[track_caller]
    pub fn edit(&self, edit: Value) -> String {
        self.obey(json!({ "do": "edit", "edits": [edit] }))
    }

    #[track_caller]
    pub fn undo(&self) -> String {
        self.obey(json!({ "do": "undo" }))
    }

    pub fn files(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).unwrap();
        let mut names: Vec<_> =
            files.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
