//! Charts and their names.

use std::{
    ffi::{CString, c_char},
    sync::Arc,
};

use demeanor::{
    Chart, EventId, Machine, Named, ParamId, StateId, Type, def::Text, tooling::ChartAccess,
};
use demeanor_formats::{Format, Source};

use crate::{
    DmClipLength, DmHandle, DmKind, DmStatus,
    boundary::{Result, bad_argument, c_string, give, give_text, guarded, items, text},
    handles::{find, give_handle, give_shared},
};

/// A chart, with what C needs of it at hand.
pub(crate) struct Loaded {
    pub chart: Arc<Chart>,
    /// For each [`DmKind`].
    names: [Vec<CString>; 9],
    pub params: Vec<(ParamId, Type)>,
    pub events: Vec<EventId>,
    warnings: String,
}

impl Loaded {
    pub fn new(chart: Arc<Chart>, warnings: String) -> Self {
        fn all(names: impl Iterator<Item = impl ToString>) -> Vec<CString> {
            names.map(|name| c_string(&name.to_string())).collect()
        }
        let names = [
            all([String::new()].into_iter().chain(chart.states().map(Named::path))),
            all(chart.events()),
            all(chart.params()),
            all(chart.actions()),
            all(chart.guards()),
            all(chart.tasks()),
            all(chart.clips()),
            all(chart.layers()),
            all(Machine::new(Arc::clone(&chart)).animator().map(|(name, _)| name)),
        ];
        let params = chart.params().map(|param| (param.id(), param.ty())).collect();
        Self { names, params, events: chart.events().map(Named::id).collect(), warnings, chart }
    }

    pub fn of(handle: DmHandle) -> Result<Arc<Self>> {
        find(handle, "chart")
    }

    pub fn name(&self, kind: DmKind, index: usize) -> *const c_char {
        self.names[kind as usize].get(index).map_or(c"".as_ptr(), |name| name.as_ptr())
    }

    fn list(&self, kind: i32) -> Result<&[CString]> {
        Ok(self
            .names
            .get(kind as usize)
            .ok_or_else(|| bad_argument("there is no such kind of name"))?)
    }
}

/// Its name gives its format, and the folder of its models.
fn compile(source: &Source, lengths: &[(&str, f32)]) -> Result<Loaded> {
    let mut def = source.def(Format::of(source.name())?)?;
    let warnings = source.report(&def.warnings, false);
    let length_of =
        |clip: &Text| lengths.iter().find(|(name, _)| *name == clip.as_str()).map(|it| it.1);
    let chart = def.fill_clip_lengths(length_of).and_then(|()| {
        #[cfg(feature = "onnx")]
        demeanor_onnx::add_models(&mut def, source.name())?;
        Chart::new(def)
    });
    Ok(Loaded::new(chart.map_err(|error| source.refusal(&error))?, warnings))
}

/// Loads a chart file of any format. If it is bad, `dm_error` has every problem with its line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_load(path: *const c_char, chart: *mut DmHandle) -> DmStatus {
    guarded(|| unsafe {
        let source = Source::open_with(text(path)?, &Default::default())?;
        give_handle(chart, compile(&source, &[])?)
    })
}

/// Loads a chart from a file's bytes. `name` stands for its path: the extension gives the format,
/// and models are read from beside it. `lengths` replace the chart's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_parse(
    name: *const c_char,
    bytes: *const u8,
    size: usize,
    lengths: *const DmClipLength,
    length_count: usize,
    chart: *mut DmHandle,
) -> DmStatus {
    guarded(|| unsafe {
        let source = Source::decode(text(name)?, items(bytes, size)?)?;
        let lengths =
            items(lengths, length_count)?.iter().map(|it| Ok((text(it.name)?, it.seconds)));
        give_handle(chart, compile(&source, &lengths.collect::<Result<Vec<_>>>()?)?)
    })
}

/// Another handle to a chart, to be freed by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_share(chart: DmHandle, other: *mut DmHandle) -> DmStatus {
    guarded(|| unsafe { give_shared(other, Loaded::of(chart)?) })
}

/// What its reader guessed, approximated or left out. Mostly that is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_warnings(
    chart: DmHandle,
    report: *mut *const c_char,
) -> DmStatus {
    guarded(|| unsafe { give_text(report, &Loaded::of(chart)?.warnings) })
}

/// How many names of a `DmKind` it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_count(chart: DmHandle, kind: i32, count: *mut usize) -> DmStatus {
    guarded(|| unsafe { give(count, Loaded::of(chart)?.list(kind)?.len()) })
}

/// One of its names of a `DmKind`. It is valid while any handle or runner has the chart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_name(
    chart: DmHandle,
    kind: i32,
    index: usize,
    name: *mut *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let chart = Loaded::of(chart)?;
        give(
            name,
            chart
                .list(kind)?
                .get(index)
                .ok_or_else(|| bad_argument("no name has this number"))?
                .as_ptr(),
        )
    })
}

/// The number of the state that the end of a path means.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_find_state(
    chart: DmHandle,
    state: *const c_char,
    index: *mut i32,
) -> DmStatus {
    guarded(|| unsafe { give(index, Loaded::of(chart)?.chart.state(text(state)?)?.index() as i32) })
}

/// The number of the state that has this whole path, or lists it in `formerly`. With none it is -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_find_path(
    chart: DmHandle,
    path: *const c_char,
    index: *mut i32,
) -> DmStatus {
    unsafe { dm_chart_follow_path(chart, 0, path, index) }
}

/// Like `dm_chart_find_path`, for a path in an earlier chart. It finds what a reload would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_follow_path(
    chart: DmHandle,
    earlier: DmHandle,
    path: *const c_char,
    index: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let earlier = (earlier != 0).then(|| Loaded::of(earlier)).transpose()?;
        let earlier = earlier.as_ref().map(|it| &*it.chart);
        give(index, number_of(Loaded::of(chart)?.chart.follow(text(path)?, earlier)))
    })
}

pub(crate) fn number_of(state: Option<Named<StateId>>) -> i32 {
    state.map_or(-1, |state| state.index() as i32)
}
