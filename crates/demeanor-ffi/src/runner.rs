//! A runner is a machine or a crowd. Calls that take an `agent` take 0 for a machine.

use std::{
    collections::HashSet,
    ffi::c_void,
    sync::{Arc, Mutex, TryLockError},
    time::Duration,
};

use demeanor::{AgentId, Crowd, Machine, Seconds, What};

use crate::{
    DmHook, DmKind, DmOutput, DmStatus, DmVerb,
    boundary::{Failure, Result, bad_argument, give, guarded},
    chart::Loaded,
    handles::{find, give_handle},
    host::Game,
};

pub(crate) enum Body {
    Machine(Box<Machine>),
    Crowd(Box<Crowd>),
}

pub(crate) struct Runner {
    pub body: Body,
    pub game: Game,
}

pub(crate) fn with_runner<T>(
    handle: usize,
    call: impl FnOnce(&mut Body, &mut Game) -> Result<T>,
) -> Result<T> {
    let runner = find::<Mutex<Runner>>(handle, "machine or crowd")?;
    let mut runner = match runner.try_lock() {
        Ok(runner) => runner,
        // The engine repairs a machine whose call was cut short.
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => {
            let reason = "the machine is in another call; a hook can send, go to, set and get, and a guard can do nothing";
            return Err(Failure(DmStatus::Busy, reason.to_owned()));
        }
    };
    let Runner { body, game } = &mut *runner;
    game.handle = handle;
    call(body, game)
}

/// Like [`with_runner`], for a call that starts a machine's list of outputs anew.
pub(crate) fn step<T>(
    handle: usize,
    call: impl FnOnce(&mut Body, &mut Game) -> Result<T>,
) -> Result<T> {
    with_runner(handle, |body, game| {
        game.outputs.clear();
        call(body, game)
    })
}

impl Body {
    pub fn machine(&mut self) -> Result<&mut Machine> {
        if let Self::Machine(machine) = self {
            Ok(machine)
        } else {
            Err(bad_argument("this is not for a crowd"))
        }
    }

    pub fn crowd(&mut self) -> Result<&mut Crowd> {
        if let Self::Crowd(crowd) = self {
            Ok(crowd)
        } else {
            Err(bad_argument("this is only for a crowd"))
        }
    }

    /// Asks a machine, or a copy of a crowd's agent.
    pub fn ask<T>(&self, agent: u64, question: impl FnOnce(&Machine) -> Result<T>) -> Result<T> {
        match self {
            Self::Machine(machine) => question(machine),
            Self::Crowd(crowd) => question(&crowd.machine(AgentId::from_bits(agent))?),
        }
    }
}

unsafe fn create(
    chart: usize,
    out: *mut usize,
    body: impl FnOnce(Arc<demeanor::Chart>) -> Body,
) -> Result {
    let chart = Loaded::of(chart)?;
    let body = body(Arc::clone(&chart.chart));
    let (outputs, true_guards, hook) = (Vec::new(), HashSet::new(), (None, std::ptr::null_mut()));
    let game = Game { handle: 0, chart, other_chart: None, outputs, true_guards, hook };
    unsafe { give_handle(out, Mutex::new(Runner { body, game })) }
}

/// A machine that has not started, so that its parameters can be set first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_machine_new(chart: usize, seed: u64, machine: *mut usize) -> DmStatus {
    guarded(|| unsafe {
        create(chart, machine, |chart| Body::Machine(Machine::with_seed(chart, seed).into()))
    })
}

/// An empty crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_crowd_new(chart: usize, seed: u64, crowd: *mut usize) -> DmStatus {
    guarded(|| unsafe {
        create(chart, crowd, |chart| Body::Crowd(Crowd::with_seed(chart, seed).into()))
    })
}

/// Gives a machine a hook, or with null takes it away. From inside it, `dm_send`, `dm_goto`,
/// `dm_set`, `dm_get`, `dm_get_field` and `dm_is_in` work on that machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_set_hook(machine: usize, hook: DmHook, user: *mut c_void) -> DmStatus {
    guarded(|| with_runner(machine, |body, game| body.machine().map(|_| game.hook = (hook, user))))
}

/// Enters the initial states, or if that has been done only settles. A tick does it too.
#[unsafe(no_mangle)]
pub extern "C" fn dm_start(runner: usize) -> DmStatus {
    guarded(|| {
        step(runner, |body, game| match body {
            Body::Machine(machine) => Ok(machine.start(game)?),
            Body::Crowd(crowd) => Ok(crowd.start()?),
        })
    })
}

/// Lets time pass.
#[unsafe(no_mangle)]
pub extern "C" fn dm_tick(runner: usize, seconds: f64) -> DmStatus {
    guarded(|| {
        step(runner, |body, game| match body {
            Body::Machine(machine) => Ok(machine.tick(Length(seconds), game)?),
            Body::Crowd(crowd) => Ok(crowd.tick(Length(seconds))?),
        })
    })
}

/// Runs a machine's fixed update. It does not move the clock.
#[unsafe(no_mangle)]
pub extern "C" fn dm_fixed_update(machine: usize, seconds: f64) -> DmStatus {
    guarded(|| {
        step(machine, |body, game| Ok(body.machine()?.fixed_update(Length(seconds), game)?))
    })
}

/// Swaps in a changed chart, and keeps what it still has. After a failure the old one runs on.
#[unsafe(no_mangle)]
pub extern "C" fn dm_reload(runner: usize, chart: usize) -> DmStatus {
    guarded(|| {
        let next = Loaded::of(chart)?;
        step(runner, |body, game| match body {
            Body::Machine(machine) => {
                Ok(machine.reload(Arc::clone(&game.other_chart.insert(next).chart), game)?)
            }
            Body::Crowd(crowd) => {
                game.other_chart = Some(std::mem::replace(&mut game.chart, next));
                Ok(crowd.reload(Arc::clone(&game.chart.chart))?)
            }
        })
    })
}

/// What a machine's latest call caused, or a crowd's latest tick with the calls that led up to
/// it. The array is valid until the next call on the runner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_outputs(
    runner: usize,
    outputs: *mut *const DmOutput,
    count: *mut usize,
) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, game| unsafe {
            if let Body::Crowd(crowd) = body {
                list_happenings(crowd, game);
            }
            give(outputs, game.outputs.as_ptr()).and(give(count, game.outputs.len()))
        })
    })
}

fn list_happenings(crowd: &Crowd, Game { chart, other_chart, outputs, .. }: &mut Game) {
    outputs.clear();
    outputs.extend(crowd.happenings().filter_map(|happening| {
        // Around a reload, some are about the chart before.
        let output = [&*chart].into_iter().chain(&*other_chart).find_map(|loaded| {
            let own = &loaded.chart;
            let (verb, kind, index) = match happening.what {
                What::Entered(state) => {
                    (DmVerb::Enter, DmKind::State, own.state(state).ok()?.index())
                }
                What::Exited(state) => {
                    (DmVerb::Exit, DmKind::State, own.state(state).ok()?.index())
                }
                What::Action(action) => {
                    (DmVerb::Action, DmKind::Action, own.action(action).ok()?.index())
                }
                What::StartedTask(task) => {
                    (DmVerb::StartTask, DmKind::Task, own.task(task).ok()?.index())
                }
                What::AbortedTask(task) => {
                    (DmVerb::AbortTask, DmKind::Task, own.task(task).ok()?.index())
                }
                _ => return None,
            };
            let output = DmOutput::new(loaded, verb, kind, index);
            Some(DmOutput {
                index: if Arc::ptr_eq(loaded, chart) { output.index } else { -1 },
                ..output
            })
        })?;
        Some(DmOutput {
            agent: happening.agent.to_bits(),
            time: happening.time.as_secs_f64(),
            ..output
        })
    }));
}

/// Seconds that may have been a float, as an engine's frame time is, and are then read as one.
#[derive(Clone, Copy)]
struct Length(f64);

impl Seconds for Length {
    fn duration(self) -> Option<Duration> {
        let narrow = self.0 as f32;
        if f64::from(narrow) == self.0 { narrow.duration() } else { self.0.duration() }
    }
}
