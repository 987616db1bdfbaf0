//! The chart's file: it is watched, and it is the truth.

mod change;
mod describe;
mod layout;
mod renames;

use std::{
    cell::OnceCell,
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::{Duration, Instant, SystemTime},
};

pub(crate) use change::Request;
use demeanor::{Chart, ChartDef, Diagnostic, tooling::ChartAccess};
use demeanor_formats::{
    FileError, Format, MAX_FILE_BYTES, ReadOptions, Source,
    tooling::{Draft, read_bytes, source_at},
};

use crate::{
    problem::Problem,
    session::{FileStatus, Shared},
};

const LOOKS_EVERY: Duration = Duration::from_millis(100);

/// How to read a chart's file, and what the page may do with it.
#[derive(Clone)]
pub struct Opening {
    /// The file.
    pub path: PathBuf,
    /// Its encoding and its sheet.
    pub options: ReadOptions,
    /// Reads it as a chart, and supplies what the game would, such as its models.
    pub read: fn(&Source, &Path) -> Result<ChartDef, FileError>,
    /// Whether the page may write to it, and to the files beside it that belong to it.
    pub may_write: bool,
}

/// The inspector's file, if it has one. Whoever holds this lock may take the session's too.
#[derive(Clone, Default)]
pub(crate) struct SharedFile(Arc<Mutex<Option<ChartFile>>>);

pub(crate) struct ChartFile {
    opening: Opening,
    session: Shared,
    /// Counts up whenever any of its files changes.
    revision: u64,
    contents: Contents,
    /// The latest that loaded.
    loaded: Loaded,
    /// The serial number of the chart that machines should run. An edit of a comment makes no new one.
    offered: u32,
    /// Why the contents do not load.
    errors: Vec<Problem>,
    /// The other files that the chart is made of, and its models.
    others: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    undo: Vec<Contents>,
    redo: Vec<Contents>,
    /// When the text was last typed in, unless something else has been done since.
    typed: Option<Instant>,
    /// The events that the file had before the page changed it.
    first_events: HashSet<String>,
}

/// The bytes on disk.
#[derive(Clone, PartialEq)]
struct Contents {
    chart: Arc<[u8]>,
    layout: Option<Arc<[u8]>>,
}

struct Loaded {
    bytes: Arc<[u8]>,
    /// It is kept, since reading it takes a good part of an edit's time.
    draft: OnceCell<Result<Draft, Diagnostic>>,
    source: Source,
    def: Arc<ChartDef>,
    chart: Arc<Chart>,
    models: Vec<Stamp>,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp_of(path: impl AsRef<Path>) -> Stamp {
    let file = path.as_ref().metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl SharedFile {
    pub fn lock(&self) -> MutexGuard<'_, Option<ChartFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a file, and then watches it for as long as the inspector runs.
    pub fn open(&self, opening: Opening, session: Shared) -> Result<Arc<Chart>, FileError> {
        let file = ChartFile::open(opening, session)?;
        let chart = Arc::clone(&file.loaded.chart);
        if self.lock().replace(file).is_none() {
            let file = Arc::downgrade(&self.0);
            thread::spawn(move || watch(&file));
        }
        Ok(chart)
    }
}

fn watch(file: &Weak<Mutex<Option<ChartFile>>>) {
    while let Some(file) = file.upgrade() {
        SharedFile(file).lock().iter_mut().for_each(ChartFile::look);
        thread::sleep(LOOKS_EVERY);
    }
}

impl Opening {
    fn contents(&self) -> Result<Contents, FileError> {
        let layout = read_bytes(&self.layout_path(), MAX_FILE_BYTES).ok();
        Ok(Contents {
            chart: read_bytes(&self.path, MAX_FILE_BYTES)?.into(),
            layout: layout.map(Arc::from),
        })
    }

    /// `others` gets the files that it needs, even if it does not load.
    fn load(&self, bytes: &Arc<[u8]>, others: &mut Vec<PathBuf>) -> Result<Loaded, FileError> {
        let source = source_at(&self.path, bytes, &self.options)?;
        let def = (self.read)(&source, &self.path);
        let written = def.clone().or_else(|_| source.def(Format::of(&self.path)?));
        let models = written.iter().flat_map(|def| def.models().unwrap_or_default());
        *others = models.map(|it| self.path.with_file_name("").join(it.as_str())).collect();
        let models = others.iter().map(stamp_of).collect();
        others.extend(source.paths().into_iter().skip(1));
        let def = def?;
        let chart = Chart::new(def.clone()).map_err(|error| source.refusal(&error))?;
        Ok(Loaded {
            bytes: Arc::clone(bytes),
            draft: OnceCell::new(),
            source,
            def: Arc::new(def),
            chart,
            models,
        })
    }

    fn problems(&self, error: &FileError) -> Vec<Problem> {
        Problem::all_in(error, &self.path.display().to_string())
    }
}

impl ChartFile {
    fn open(opening: Opening, session: Shared) -> Result<Self, FileError> {
        let (contents, mut others) = (opening.contents()?, Vec::new());
        let loaded = opening.load(&contents.chart, &mut others)?;
        let first_events = events_of(&loaded.chart);
        let (errors, stamps, undo, redo, typed) = Default::default();
        let file = Self {
            opening,
            session,
            revision: 0,
            offered: loaded.chart.serial(),
            contents,
            loaded,
            errors,
            others,
            stamps,
            undo,
            redo,
            typed,
            first_events,
        };
        file.announce();
        Ok(file)
    }

    fn stamps(&self) -> Vec<Stamp> {
        self.others
            .iter()
            .chain([&self.opening.path, &self.opening.layout_path()])
            .map(stamp_of)
            .collect()
    }

    fn look(&mut self) {
        // These are taken before the read, so that a save in the middle of it is not missed.
        let stamps = self.stamps();
        if stamps != self.stamps {
            let own = stamps.len() - 2;
            let have_others_changed =
                !self.stamps.is_empty() && self.stamps.get(..own) != Some(&stamps[..own]);
            self.stamps = stamps;
            self.take_up(have_others_changed || !self.errors.is_empty());
        }
    }

    /// Takes up what another program has written.
    fn take_up(&mut self, is_stale: bool) {
        let loaded = match self.opening.contents() {
            Ok(contents) if contents == self.contents && !is_stale => return,
            Ok(contents) => {
                // An undo would overwrite that program's change.
                if std::mem::replace(&mut self.contents, contents) != self.contents {
                    (self.undo, self.redo) = Default::default();
                }
                self.opening.load(&self.contents.chart, &mut self.others)
            }
            Err(error) => Err(error),
        };
        self.first_events.extend(loaded.iter().flat_map(|it| events_of(&it.chart)));
        self.take_on(loaded);
    }

    fn take_on(&mut self, loaded: Result<Loaded, FileError>) {
        self.errors =
            loaded.as_ref().err().map_or(Vec::new(), |error| self.opening.problems(error));
        if let Ok(new) = loaded {
            let old = std::mem::replace(&mut self.loaded, new);
            let new = &self.loaded;
            if old.chart.def() != new.chart.def() || old.models != new.models {
                let charts = renames::bridge(&old.chart, &new.chart)
                    .into_iter()
                    .chain([Arc::clone(&new.chart)]);
                self.session.lock().offer(charts);
                self.offered = new.chart.serial();
            }
        }
        self.revise();
    }

    fn revise(&mut self) {
        self.revision += 1;
        self.announce();
    }

    fn announce(&self) {
        let (revision, errors, may_write) =
            (self.revision, self.errors.clone(), self.opening.may_write);
        self.session.lock().file =
            Some(FileStatus { revision, chart: self.offered, errors, may_write });
    }

    /// Its chart and the definition that has its templates, if that chart runs as `running` does.
    pub fn same_as(&self, running: &Chart) -> Option<(Arc<Chart>, Arc<ChartDef>)> {
        let Loaded { chart, def, .. } = &self.loaded;
        (chart.def() == running.def()).then(|| (Arc::clone(chart), Arc::clone(def)))
    }
}

fn events_of(chart: &Chart) -> HashSet<String> {
    chart.events().map(|event| event.name().to_owned()).collect()
}
