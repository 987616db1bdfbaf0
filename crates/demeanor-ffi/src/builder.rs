//! Builds and changes charts. Keys are given as a chart file has them, in YAML or JSON.

use std::{
    ffi::c_char,
    sync::{Mutex, PoisonError},
};

use demeanor::{
    Chart, ChartBuilder, ChartDef, from, from_any,
    tooling::{BuilderAccess, ChartAccess},
};
use demeanor_formats::{Format, Source};

use crate::{
    DmHandle, DmStatus,
    boundary::{Result, bad_argument, guarded, optional_text, text},
    chart::Loaded,
    handles::{find, give_handle},
};

type Builder = Mutex<Option<ChartBuilder>>;

fn with_builder<T>(
    handle: DmHandle,
    change: impl FnOnce(ChartBuilder) -> (Option<ChartBuilder>, T),
) -> Result<T> {
    let builder = find::<Builder>(handle, "builder")?;
    let mut slot = builder.lock().unwrap_or_else(PoisonError::into_inner);
    let (next, result) =
        change(slot.take().ok_or_else(|| bad_argument("the builder has been built"))?);
    *slot = next;
    Ok(result)
}

fn edit(handle: DmHandle, change: impl FnOnce(ChartBuilder) -> ChartBuilder) -> Result {
    with_builder(handle, |builder| (Some(change(builder)), ()))
}

fn parse(text: &str) -> Result<ChartDef> {
    Ok(demeanor_formats::tooling::unchecked_def(&Source::new("the edit", text), Format::Yaml)?)
}

/// Starts a changed copy of a chart, or with 0 an empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_builder_new(chart: DmHandle, builder: *mut DmHandle) -> DmStatus {
    guarded(|| unsafe {
        let start = if chart == 0 { Chart::builder() } else { Loaded::of(chart)?.chart.amend() };
        give_handle(builder, Builder::new(Some(start)))
    })
}

/// Adds the `states` and `transitions` of a piece of a chart to a state, or with null to the root.
/// Its `params`, `events` and `clips` are added to the chart. An example is
/// `{ transitions: [{ on: hit, to: dead }] }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_builder_add(
    builder: DmHandle,
    state: *const c_char,
    piece: *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let (state, piece) = (optional_text(state)?, parse(text(piece)?)?);
        edit(builder, |chart| chart.add_piece(state, piece))
    })
}

/// Removes a state with its children and its own transitions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_builder_remove_state(
    builder: DmHandle,
    state: *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        text(state).and_then(|state| edit(builder, |chart| chart.remove_state(state)))
    })
}

/// Removes each transition of a state, or with null of the root, that has all the keys of a
/// pattern such as `{ on: hit }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_builder_remove_transition(
    builder: DmHandle,
    state: *const c_char,
    pattern: *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let patterns = parse(&format!("transitions: [{}]", text(pattern)?))?.root.transitions;
        let [keys] = patterns
            .try_into()
            .map_err(|_| bad_argument("give one pattern, such as `{ on: hit }`"))?;
        let pattern = optional_text(state)?.map_or_else(from_any, from).change(|def| *def = keys);
        edit(builder, |chart| chart.remove_transition(pattern))
    })
}

/// Goes on from `next`, a later version of the chart that was first changed. What this builder has
/// changed, and those that led to its chart, is changed in `next` too.
#[unsafe(no_mangle)]
pub extern "C" fn dm_builder_rebase(builder: DmHandle, next: DmHandle) -> DmStatus {
    guarded(|| Loaded::of(next).and_then(|next| edit(builder, |chart| chart.rebase(&next.chart))))
}

/// Compiles a builder, and reports all of its mistakes. The builder is spent, and still has to be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_builder_build(builder: DmHandle, chart: *mut DmHandle) -> DmStatus {
    guarded(|| unsafe {
        let built = with_builder(builder, |builder| (None, builder.build()))?.map_err(|error| {
            // Its places would be in the many pieces.
            demeanor::Error::new(
                error.kind(),
                error.diagnostics().iter().map(|it| it.clone().at(None)),
            )
        })?;
        give_handle(chart, Loaded::new(built, String::new()))
    })
}
