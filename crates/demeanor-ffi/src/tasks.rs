//! The game's tasks, while trees wait for them.

use std::ffi::c_char;

use demeanor::{TaskRef, TaskRun};

use crate::{
    DmAgent, DmHandle, DmStatus, DmTaskRun,
    boundary::{Result, bad_argument, give, guarded, text},
    host::in_hook,
    runner::{Subject, with_runner},
};

/// The run of a task that a tree is waiting for, or 0. If there are several, it is the latest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_task_run(
    runner: DmHandle,
    agent: DmAgent,
    task: *const c_char,
    run: *mut DmTaskRun,
) -> DmStatus {
    guarded(|| unsafe {
        let found = with_runner(runner, |body, _| match body.subject(agent)? {
            Subject::Machine(machine) => Ok(machine.task_run(text(task)?)?),
            Subject::Agent(crowd, agent) => Ok(crowd.task_run(agent, text(task)?)?),
        });
        give(run, found?.map_or(0, TaskRun::to_bits))
    })
}

/// In a hook, the run of the task that it hears about, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_hook_run(machine: DmHandle, run: *mut DmTaskRun) -> DmStatus {
    guarded(|| {
        let found = in_hook(machine, |cx| cx.task_run())
            .ok_or_else(|| bad_argument("no hook of this machine is running"))?;
        unsafe { give(run, found.map_or(0, TaskRun::to_bits)) }
    })
}

/// Ends one run of a task for its tree to see in the next tick, and says whether it was still going.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_finish_run(
    runner: DmHandle,
    agent: DmAgent,
    run: DmTaskRun,
    succeeded: i32,
    was_running: *mut i32,
) -> DmStatus {
    let run = TaskRun::from_bits(run);
    guarded(|| unsafe { give(was_running, finish(runner, agent, run, succeeded)?.into()) })
}

/// Like `dm_finish_run`, for whichever run of a task there is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_finish_task(
    runner: DmHandle,
    agent: DmAgent,
    task: *const c_char,
    succeeded: i32,
    was_running: *mut i32,
) -> DmStatus {
    guarded(|| unsafe { give(was_running, finish(runner, agent, text(task)?, succeeded)?.into()) })
}

fn finish(runner: DmHandle, agent: DmAgent, task: impl TaskRef, succeeded: i32) -> Result<bool> {
    with_runner(runner, |body, _| match body.subject(agent)? {
        Subject::Machine(machine) => Ok(machine.finish_task(task, succeeded != 0)?),
        Subject::Agent(crowd, agent) => Ok(crowd.finish_task(agent, task, succeeded != 0)?),
    })
}
