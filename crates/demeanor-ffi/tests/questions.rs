//! The questions that only C asks. The C# engine answers them by itself.

#![allow(unsafe_code, reason = "it calls the C interface")]

use std::{
    ffi::{CStr, c_void},
    ptr::{null, null_mut},
};

use demeanor_ffi::*;

const CHART: &str = "
params: { weapon: { one-of: [sword, bow], default: bow } }
events: { hit: { data: { by: { one-of: [fire, ice, steel] } } } }
cooldowns: { special: 2s }
states:
  idle:
    transitions:
      - { on: hit, to: hunt, cooldown: special }
      - { on: open, if: has_key(7), to: hunt }
  hunt: { tags: [angry], tree: { task: walk(2.5) } }";

fn ok(status: DmStatus) {
    assert_eq!(status, DmStatus::Ok, "{:?}", unsafe { CStr::from_ptr(dm_error()) });
}

/// What a call writes to its last argument.
fn out<T: Default>(call: impl FnOnce(*mut T) -> DmStatus) -> T {
    let mut value = T::default();
    ok(call(&mut value));
    value
}

fn args(call: impl FnOnce(*mut DmArg, usize, *mut usize) -> DmStatus) -> Vec<f64> {
    let mut args = [DmArg { value: 0.0, text: null(), ty: DmType::Bool }; 4];
    let count = out(|count| call(args.as_mut_ptr(), args.len(), count));
    args[..count].iter().map(|it| it.value).collect()
}

fn chart() -> DmHandle {
    let name = c"test.yaml".as_ptr();
    out(|it| unsafe { dm_chart_parse(name, CHART.as_ptr(), CHART.len(), null(), 0, it) })
}

fn hit(runner: DmHandle, agent: DmAgent) {
    ok(unsafe { dm_send(runner, agent, c"hit".as_ptr(), null(), 0, null_mut()) });
}

#[test]
fn a_chart_tells_its_named_values_and_its_guards_arguments() {
    let chart = chart();
    let find = |event, variable: &CStr, value: &CStr| {
        out(|it| unsafe {
            dm_chart_find_value(chart, event, variable.as_ptr(), value.as_ptr(), it)
        })
    };
    assert_eq!([find(null(), c"weapon", c"bow"), find(c"hit".as_ptr(), c"by", c"steel")], [1, 2]);
    assert_eq!(
        args(|to, room, count| unsafe { dm_chart_guard_args(chart, 0, to, room, count) }),
        [7.0]
    );
}

#[test]
fn a_machine_and_a_crowd_tell_named_values_cooldowns_and_tasks() {
    let machine = out(|it| unsafe { dm_machine_new(chart(), dm_fresh_seed(), it) });
    let crowd = out(|it| unsafe { dm_crowd_new(chart(), dm_fresh_seed(), it) });
    let [_, second] = [(); 2].map(|()| out(|it| unsafe { dm_spawn(crowd, it) }));
    for (runner, agent) in [(machine, 0), (crowd, second)] {
        hit(runner, agent);
        ok(dm_tick(runner, 0.5));
        unsafe {
            let mut weapon = null();
            ok(dm_get_named(runner, agent, c"weapon".as_ptr(), &mut weapon));
            assert_eq!(CStr::from_ptr(weapon), c"bow");
            assert_eq!(out(|it| dm_cooldown_left(runner, agent, c"special".as_ptr(), it)), 1.5);
            let walk = c"walk".as_ptr();
            assert_eq!(
                args(|to, room, count| dm_task_args(runner, agent, walk, to, room, count)),
                [2.5]
            );
        }
    }
    let mut angry = [0; 2];
    let count =
        out(|it| unsafe { dm_agents_tagged(crowd, c"angry".as_ptr(), angry.as_mut_ptr(), 2, it) });
    assert_eq!(angry[..count], [second]);
    let [first, second] = [machine, crowd].map(|runner| out(|it| unsafe { dm_seed(runner, it) }));
    assert_ne!(first, second);
}

#[test]
fn a_hook_gets_the_arguments_and_the_run_of_its_task() {
    type Seen = (DmHandle, Vec<f64>, DmTaskRun);
    unsafe extern "C" fn hook(user: *mut c_void, happening: *const DmHappening) -> i32 {
        unsafe {
            let (machine, seen_args, run) = &mut *user.cast::<Seen>();
            if (*happening).what == DmWhat::TaskStarted {
                *seen_args = args(|to, room, count| dm_hook_args(*machine, to, room, count));
                *run = out(|it| dm_hook_run(*machine, it));
            }
        }
        0
    }
    let machine = out(|it| unsafe { dm_machine_new(chart(), 0, it) });
    let mut seen: Seen = (machine, Vec::new(), 0);
    ok(unsafe { dm_set_hook(machine, Some(hook), (&raw mut seen).cast()) });
    hit(machine, 0);
    ok(dm_tick(machine, 0.1));
    assert_eq!(seen.1, [2.5]);
    assert_eq!(out(|it| unsafe { dm_finish_run(machine, 0, seen.2, 1, it) }), 1);
}
