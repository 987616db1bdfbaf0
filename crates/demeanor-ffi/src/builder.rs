//! Builds and changes charts. Keys are given as a chart file has them, in YAML or JSON.

use std::{
    ffi::c_char,
    sync::{Mutex, PoisonError},
};

use demeanor::{Chart, ChartBuilder, ChartDef, Rule, from, from_any};
use demeanor_formats::{Format, Source};

use crate::{
    DmStatus,
    boundary::{Result, bad_argument, guarded, optional_text, text},
    chart::Loaded,
    handles::{find, give_handle},
};

type Draft = Mutex<Option<ChartBuilder>>;

fn with_builder<T>(
    draft: usize,
    change: impl FnOnce(ChartBuilder) -> (Option<ChartBuilder>, T),
) -> Result<T> {
    let draft = find::<Draft>(draft, "draft")?;
    let mut slot = draft.lock().unwrap_or_else(PoisonError::into_inner);
    let (next, result) =
        change(slot.take().ok_or_else(|| bad_argument("the draft has been built"))?);
    *slot = next;
    Ok(result)
}

fn edit(draft: usize, change: impl FnOnce(ChartBuilder) -> ChartBuilder) -> Result {
    with_builder(draft, |builder| (Some(change(builder)), ()))
}

fn parse(text: &str) -> Result<ChartDef> {
    Ok(Source::new("the edit", text).def(Format::Yaml)?)
}

/// Starts a changed copy of a chart, or with 0 an empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_draft_new(chart: usize, draft: *mut usize) -> DmStatus {
    guarded(|| unsafe {
        let builder = if chart == 0 { Chart::builder() } else { Loaded::of(chart)?.chart.edit() };
        give_handle(draft, Draft::new(Some(builder)))
    })
}

/// Adds the `states` and `transitions` of a piece of a chart to a state, or with null to the root.
/// Its `params`, `events` and `clips` are added to the chart. An example is
/// `{ transitions: [{ on: hit, to: dead }] }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_draft_add(
    draft: usize,
    state: *const c_char,
    piece: *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let (state, piece) = (optional_text(state)?, parse(text(piece)?)?);
        edit(draft, |builder| builder.add_piece(state, piece))
    })
}

/// Removes a state with its children and its own transitions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_draft_remove_state(draft: usize, state: *const c_char) -> DmStatus {
    guarded(|| unsafe {
        text(state).and_then(|state| edit(draft, |builder| builder.remove_state(state)))
    })
}

/// Removes each transition of a state, or with null of the root, that has all the keys of a
/// pattern such as `{ on: hit }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_draft_remove_transition(
    draft: usize,
    state: *const c_char,
    pattern: *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let keys = parse(&format!("transitions: [{}]", text(pattern)?))?.root.transitions.pop();
        let rule: Rule = optional_text(state)?.map_or_else(from_any, from);
        edit(draft, |builder| {
            builder.remove_transition(rule.change(|def| *def = keys.unwrap_or_default()))
        })
    })
}

/// Compiles a draft, and reports all of its mistakes. The draft is spent, and still has to be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_draft_build(draft: usize, chart: *mut usize) -> DmStatus {
    guarded(|| unsafe {
        let built = with_builder(draft, |builder| (None, builder.build()))?.map_err(|error| {
            // Its places would be in the many pieces.
            demeanor::Error::new(
                error.kind(),
                error.diagnostics().iter().map(|it| it.clone().at(None)),
            )
        })?;
        give_handle(chart, Loaded::new(built, String::new()))
    })
}
