//! What the game gives a machine or an agent. A bool is the number 0 or 1.

use std::ffi::c_char;

use demeanor::{Chart, Diagnostic, Goto, Value, limits};

use crate::{
    DmAgent, DmField, DmHandle, DmStatus,
    boundary::{Failure, Result, bad_argument, give, guarded, items, text},
    host::in_hook,
    runner::{Subject, step, with_runner},
    values::typed,
};

/// Sets a parameter. Nothing follows from that until the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_set(
    runner: DmHandle,
    agent: DmAgent,
    param: *const c_char,
    value: f64,
) -> DmStatus {
    guarded(|| {
        let name = unsafe { text(param) }?;
        let checked = |chart: &Chart| {
            let param = chart.param(name)?;
            Ok::<_, Failure>((param.id(), typed(name, value, param.ty())?))
        };
        in_hook(runner, |cx| checked(cx.chart()).map(|(param, value)| cx.set(param, value)))
            .unwrap_or_else(|| {
                with_runner(runner, |body, game| {
                    let (param, value) = checked(&game.chart.chart)?;
                    match body.subject(agent)? {
                        Subject::Machine(machine) => Ok(machine.set(param, value)?),
                        Subject::Agent(crowd, agent) => Ok(crowd.set(agent, param, value)?),
                    }
                })
            })
    })
}

/// Sets a machine's first `count` parameters, in the chart's order. If one does not fit, none is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_set_all(
    machine: DmHandle,
    values: *const f64,
    count: usize,
) -> DmStatus {
    guarded(|| {
        with_runner(machine, |body, game| {
            let (machine, values, chart) =
                (body.machine()?, unsafe { items(values, count) }?, &game.chart);
            if count > chart.params.len() {
                return Err(bad_argument("there are more values than parameters"));
            }
            let checked = || {
                chart
                    .chart
                    .params()
                    .zip(values)
                    .map(|(it, &value)| Ok((it, typed(it.name(), value, it.ty())?)))
            };
            checked().try_for_each(|pair: Result<_>| pair.map(drop))?;
            checked().flatten().try_for_each(|(param, value)| Ok(machine.set(param, value)?))
        })
    })
}

/// Sets the answer to a game guard, which is 0 until then. A machine asks its hook while it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_answer(
    runner: DmHandle,
    agent: DmAgent,
    guard: *const c_char,
    answer: i32,
) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, game| {
            let guard = game.chart.chart.guard(unsafe { text(guard) }?)?.name();
            match body.subject(agent)? {
                Subject::Agent(crowd, agent) => crowd.answer(agent, guard, answer != 0)?,
                Subject::Machine(_) if answer == 0 => _ = game.true_guards.remove(guard),
                Subject::Machine(_) if game.true_guards.contains(guard) => {}
                Subject::Machine(_) => _ = game.true_guards.insert(guard.to_owned()),
            }
            Ok(())
        })
    })
}

/// Delivers an event, and says whether a transition took it at once. From a hook, it is
/// queued. An event that the chart does not know is not taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_send(
    runner: DmHandle,
    agent: DmAgent,
    event: *const c_char,
    fields: *const DmField,
    field_count: usize,
    was_taken: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let (event, fields) = (text(event)?, items(fields, field_count)?);
        let mut room = [("", Value::Int(0)); limits::EVENT_FIELDS];
        let queued = in_hook(runner, |cx| {
            data(cx.chart(), event, fields, &mut room).map(|data| cx.send_with(event, data))
        });
        let outcome = queued.map(|queued| queued.map(|()| false)).unwrap_or_else(|| {
            step(runner, |body, game| {
                let data = data(&game.chart.chart, event, fields, &mut room)?;
                Ok(match body.subject(agent)? {
                    Subject::Machine(machine) => machine.send_with(event, data, game)?,
                    Subject::Agent(crowd, agent) => crowd.send_with(agent, event, data)?,
                })
            })
        });
        give(was_taken, outcome?.into())
    })
}

/// Delivers an event to every agent of a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_broadcast(
    crowd: DmHandle,
    event: *const c_char,
    fields: *const DmField,
    field_count: usize,
) -> DmStatus {
    guarded(|| unsafe {
        let (event, fields) = (text(event)?, items(fields, field_count)?);
        let mut room = [("", Value::Int(0)); limits::EVENT_FIELDS];
        step(crowd, |body, game| {
            Ok(body
                .crowd()?
                .broadcast_with(event, data(&game.chart.chart, event, fields, &mut room)?)?)
        })
    })
}

/// Gives each field the type that the event declares for it. An unknown event takes none.
unsafe fn data<'a, 'r>(
    chart: &Chart,
    event: &str,
    fields: &'a [DmField],
    room: &'r mut [(&'a str, Value)],
) -> Result<&'r [(&'a str, Value)]> {
    let known = (!fields.is_empty()).then(|| chart.event(event).ok()).flatten();
    let Some(event) = known.filter(|event| event.index() > 0) else { return Ok(&[]) };
    let room =
        room.get_mut(..fields.len()).ok_or_else(|| bad_argument("no event has so many fields"))?;
    for (slot, field) in room.iter_mut().zip(fields) {
        let name = unsafe { text(field.name) }?;
        let (_, default) = event.fields().find(|(known, _)| *known == name).ok_or_else(|| {
            Failure(
                DmStatus::UnknownName,
                Diagnostic::unknown("field", name, event.fields().map(|it| it.0)).to_string(),
            )
        })?;
        *slot = (name, typed(name, field.value, default.ty())?);
    }
    Ok(room)
}

/// Changes state, and says whether it moved. `force` ignores locks, and `reenter` restarts a
/// state that is active. From a hook, it is queued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_goto(
    runner: DmHandle,
    agent: DmAgent,
    state: *const c_char,
    force: i32,
    reenter: i32,
    has_moved: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let (state, how) =
            (text(state)?, if force != 0 { Goto::default().force() } else { Goto::default() });
        let how = if reenter != 0 { how.reenter() } else { how };
        let outcome = in_hook(runner, |cx| cx.goto_with(state, how))
            .map(|()| Ok(false))
            .unwrap_or_else(|| {
                step(runner, |body, game| match body.subject(agent)? {
                    Subject::Machine(machine) => Ok(machine.goto_with(state, how, game)?),
                    Subject::Agent(crowd, agent) => Ok(crowd.goto_with(agent, state, how)?),
                })
            });
        give(has_moved, outcome?.into())
    })
}

/// Ends a task for its tree to see in the next tick, and says whether it was running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_finish_task(
    runner: DmHandle,
    agent: DmAgent,
    task: *const c_char,
    succeeded: i32,
    was_running: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let outcome = with_runner(runner, |body, _| match body.subject(agent)? {
            Subject::Machine(machine) => Ok(machine.finish_task(text(task)?, succeeded != 0)?),
            Subject::Agent(crowd, agent) => {
                Ok(crowd.finish_task(agent, text(task)?, succeeded != 0)?)
            }
        });
        give(was_running, outcome?.into())
    })
}
