//! Questions to a machine or an agent. Those with an array write what fits, and count all.

use std::ffi::c_char;

use demeanor::{AgentId, Crowd, GuardId, Host, Named, Playing, Type, Value};

use crate::{
    DmAnimatorValue, DmClip, DmStatus, DmSummary,
    boundary::{Failure, bad_argument, give, give_all, give_text, guarded, number, text},
    host::{in_hook, number_of},
    runner::{Body, with_runner},
};

/// A parameter's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_get(
    runner: usize,
    agent: u64,
    param: *const c_char,
    value: *mut f64,
) -> DmStatus {
    guarded(|| unsafe {
        let param = text(param)?;
        let found = in_hook(runner, |cx| Ok(cx.get(param)?)).unwrap_or_else(|| {
            with_runner(runner, |body, _| match body {
                Body::Machine(machine) => Ok(machine.get(param)?),
                Body::Crowd(crowd) => Ok(crowd.get(AgentId::from_bits(agent), param)?),
            })
        });
        give(value, number(found?))
    })
}

/// In a hook, a field of the event that caused the transition under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_get_field(
    machine: usize,
    field: *const c_char,
    value: *mut f64,
) -> DmStatus {
    guarded(|| unsafe {
        let field = text(field)?;
        let found = in_hook(machine, |cx| cx.field(field))
            .ok_or_else(|| bad_argument("no hook of this machine is running"))?;
        let found = found.ok_or_else(|| {
            Failure(
                DmStatus::UnknownName,
                format!("no event with the field `{field}` is under way"),
            )
        })?;
        give(value, number(found))
    })
}

/// Whether a state is active. A name that the chart does not have is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_is_in(
    runner: usize,
    agent: u64,
    state: *const c_char,
    is_active: *mut i32,
) -> DmStatus {
    guarded(|| unsafe {
        let state = text(state)?;
        let found = in_hook(runner, |cx| Ok(cx.is_in(state))).unwrap_or_else(|| {
            with_runner(runner, |body, _| match body {
                Body::Machine(machine) => Ok(machine.is_in(state)),
                Body::Crowd(crowd) => Ok(crowd.is_in(AgentId::from_bits(agent), state)),
            })
        });
        give(is_active, found?.into())
    })
}

/// Its clock, and its current and previous state. An agent does not know its previous one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_summary(
    runner: usize,
    agent: u64,
    summary: *mut DmSummary,
) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, _| {
            body.ask(agent, |machine| {
                let (current, previous) =
                    (number_of(machine.current()), number_of(machine.previous()));
                let (time, is_finished) =
                    (machine.time().as_secs_f64(), machine.is_finished().into());
                unsafe { give(summary, DmSummary { time, current, previous, is_finished }) }
            })
        })
    })
}

/// The numbers of the active states, each before its children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_active(
    runner: usize,
    agent: u64,
    states: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, _| {
            body.ask(agent, |it| unsafe {
                give_all(states, capacity, count, it.active().map(Some).map(number_of))
            })
        })
    })
}

/// The clips to show now, layer by layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_clips(
    runner: usize,
    agent: u64,
    clips: *mut DmClip,
    capacity: usize,
    count: *mut usize,
) -> DmStatus {
    fn plain(playing: Playing) -> DmClip {
        let Playing { layer, clip, weight, time, layer_weight, target_weight, fade_left, .. } =
            playing;
        let (layer, clip) = (layer.index() as i32, clip.index() as i32);
        DmClip { layer, clip, weight, time, layer_weight, target_weight, fade_left }
    }
    guarded(|| {
        with_runner(runner, |body, _| unsafe {
            match body {
                Body::Machine(machine) => {
                    give_all(clips, capacity, count, machine.clips().map(plain))
                }
                Body::Crowd(crowd) => give_all(
                    clips,
                    capacity,
                    count,
                    crowd.clips(AgentId::from_bits(agent))?.map(plain),
                ),
            }
        })
    })
}

/// Every animator value, in the chart's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_animator(
    runner: usize,
    agent: u64,
    values: *mut DmAnimatorValue,
    capacity: usize,
    count: *mut usize,
) -> DmStatus {
    let plain = |(_, value): (&str, Value)| {
        let kind =
            [Type::Bool, Type::Int].iter().position(|&ty| ty == value.ty()).unwrap_or(2) as i32;
        DmAnimatorValue { value: number(value), kind }
    };
    guarded(|| {
        with_runner(runner, |body, _| {
            body.ask(agent, |it| unsafe {
                give_all(values, capacity, count, it.animator().map(plain))
            })
        })
    })
}

/// The state that an event would lead a machine to now, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_leads_to(
    machine: usize,
    event: *const c_char,
    state: *mut i32,
) -> DmStatus {
    guarded(|| {
        with_runner(machine, |body, game| unsafe {
            give(state, number_of(body.machine()?.leads_to(text(event)?, game)?))
        })
    })
}

/// What keeps each transition into a state from firing, on a line each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_why(
    runner: usize,
    agent: u64,
    state: *const c_char,
    answer: *mut *const c_char,
) -> DmStatus {
    struct Answers<'a>(&'a Crowd, AgentId);

    impl Host for Answers<'_> {
        fn guard(&self, guard: Named<GuardId>) -> bool {
            self.0.answer_of(self.1, guard) == Ok(true)
        }
    }

    guarded(|| {
        with_runner(runner, |body, game| unsafe {
            let (state, agent) = (text(state)?, AgentId::from_bits(agent));
            let explanations = match body {
                Body::Machine(machine) => machine.why(state, game)?,
                Body::Crowd(crowd) => crowd.machine(agent)?.why(state, &Answers(crowd, agent))?,
            };
            give_text(
                answer,
                &explanations.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
            )
        })
    })
}
