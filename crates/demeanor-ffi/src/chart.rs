//! Charts and their names.

use std::{
    ffi::{CString, c_char, c_void},
    sync::Arc,
};

use demeanor::{
    Chart, ChartDef, Diagnostic, EventId, Machine, Named, ParamId, StateId, Type, def::Text,
    tooling::ChartAccess,
};
use demeanor_formats::{Format, Source, tooling::def_beside};

use crate::{
    DmClipLength, DmHandle, DmKind, DmOpen, DmStatus,
    boundary::{
        Failure, Result, bad_argument, c_string, give, give_all, give_text, guarded, items,
        optional_text, text,
    },
    handles::{find, give_handle, give_shared},
};

/// A chart, with what C needs of it at hand.
pub(crate) struct Loaded {
    pub chart: Arc<Chart>,
    /// For each [`DmKind`].
    names: [Vec<CString>; 11],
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
            all(chart.tags()),
            all(chart.cooldowns()),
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

/// The name of `source` gives the folder of its models.
fn compile(source: &Source, mut def: ChartDef, lengths: &[(&str, f32)]) -> Result<Loaded> {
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
        give_handle(chart, compile(&source, source.def(Format::of(source.name())?)?, &[])?)
    })
}

/// Loads a chart from a file's bytes. `name` stands for its path: the extension gives the format,
/// and the files and models that it names are read from beside it. `lengths` replace the chart's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_parse(
    name: *const c_char,
    bytes: *const u8,
    size: usize,
    lengths: *const DmClipLength,
    length_count: usize,
    chart: *mut DmHandle,
) -> DmStatus {
    let (open, user) = (None, std::ptr::null_mut());
    unsafe { dm_chart_parse_with(name, bytes, size, lengths, length_count, open, user, chart) }
}

/// Like `dm_chart_parse`, but `open` supplies the files that it extends or includes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_parse_with(
    name: *const c_char,
    bytes: *const u8,
    size: usize,
    lengths: *const DmClipLength,
    length_count: usize,
    open: DmOpen,
    user: *mut c_void,
    chart: *mut DmHandle,
) -> DmStatus {
    guarded(|| unsafe {
        let source = Source::decode(text(name)?, items(bytes, size)?)?;
        let format = Format::of(source.name())?;
        let def = match open {
            None => def_beside(&source, format),
            Some(open) => source.def_with(format, |name| {
                let (mut bytes, mut size) = (std::ptr::null(), 0);
                match open(user, c_string(name).as_ptr(), &mut bytes, &mut size) {
                    0 => Err("the game does not have it".to_owned()),
                    _ => items(bytes, size).map(<[u8]>::to_vec).map_err(|failure| failure.1),
                }
            }),
        };
        let lengths =
            items(lengths, length_count)?.iter().map(|it| Ok((text(it.name)?, it.seconds)));
        give_handle(chart, compile(&source, def?, &lengths.collect::<Result<Vec<_>>>()?)?)
    })
}

/// The bytes that `demeanor bake` would write for it. It writes what fits, and counts all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_bake(
    chart: DmHandle,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> DmStatus {
    guarded(|| unsafe {
        let baked = demeanor_formats::tooling::bake(Loaded::of(chart)?.chart.def().clone())?;
        give_all(bytes, capacity, size, baked.into_iter())
    })
}

/// Has one of its models score the options of a pick, for an engine that steps the machine by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_score(
    chart: DmHandle,
    model: *const c_char,
    inputs: *const f32,
    input_count: usize,
    scores: *mut f32,
    score_count: usize,
) -> DmStatus {
    guarded(|| unsafe {
        let chart = Loaded::of(chart)?;
        let policy = demeanor::tooling::policy(&chart.chart, text(model)?)
            .filter(|it| it.shape() == (input_count, score_count));
        let policy =
            policy.ok_or_else(|| bad_argument("the chart has no model of this name and shape"))?;
        let mut own = [0.0; demeanor::limits::PICK_WIDTH];
        let own = own
            .get_mut(..score_count)
            .ok_or_else(|| bad_argument("no pick has so many options"))?;
        policy.score(items(inputs, input_count)?, own);
        give_all(scores, score_count, std::ptr::null_mut(), own.iter().copied())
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

/// The number that stands for a named value of an event's field, or with a null event of a parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_chart_find_value(
    chart: DmHandle,
    event: *const c_char,
    variable: *const c_char,
    value: *const c_char,
    index: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let (chart, variable, value) = (&Loaded::of(chart)?.chart, text(variable)?, text(value)?);
        let values: Vec<&str> = match optional_text(event)? {
            Some(event) => chart.event(event)?.values_of(variable).collect(),
            None => chart.param(variable)?.values().collect(),
        };
        let found = values.iter().position(|it| *it == value).ok_or_else(|| {
            let problem =
                Diagnostic::unknown(&format!("value of `{variable}`:"), value, values.clone());
            Failure(DmStatus::UnknownName, problem.to_string())
        });
        give(index, found? as i32)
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
    guarded(|| unsafe {
        give(index, number_of(Loaded::of(chart)?.chart.follow(text(path)?, None)))
    })
}

pub(crate) fn number_of(state: Option<Named<StateId>>) -> i32 {
    state.map_or(-1, |state| state.index() as i32)
}
