//! What a careless caller gets. The C# tests cover what a careful one does.

#![allow(unsafe_code, reason = "it calls the C interface")]

use std::{
    ffi::{CStr, c_void},
    ptr::{null, null_mut},
};

use demeanor_ffi::{DmStatus::*, *};

fn chart(yaml: &str) -> (DmStatus, usize) {
    let mut chart = 0;
    (
        unsafe {
            dm_chart_parse(c"test.yaml".as_ptr(), yaml.as_ptr(), yaml.len(), null(), 0, &mut chart)
        },
        chart,
    )
}

fn machine(yaml: &str) -> usize {
    let (mut machine, (_, chart)) = (0, chart(yaml));
    assert_eq!([unsafe { dm_machine_new(chart, 0, &mut machine) }, dm_free(chart)], [Ok, Ok]);
    machine
}

fn error() -> String {
    unsafe { CStr::from_ptr(dm_error()) }.to_string_lossy().into_owned()
}

#[test]
fn a_null_stale_or_mixed_up_handle_is_an_error() {
    let (freed, (_, chart)) = (machine("states: { a: }"), chart("states: { a: }"));
    assert_eq!([dm_tick(freed, 0.1), dm_free(freed)], [Ok, Ok]);
    let _later = machine("states: { a: }");
    assert_eq!([0, freed, chart, usize::MAX].map(|handle| dm_tick(handle, 0.1)), [BadHandle; 4]);
    assert_eq!(dm_free(freed), BadHandle);
}

#[test]
fn bad_arguments_are_errors_that_change_nothing() {
    let machine = machine("{ params: { hp: 1, on: false }, states: { a: } }");
    let mut hp = 0.0;
    let statuses = unsafe {
        [
            dm_set(machine, 0, null(), 1.0),
            dm_set(machine, 0, c"\xff".as_ptr(), 1.0),
            dm_set(machine, 0, c"hp".as_ptr(), 0.5),
            dm_set_all(machine, [5.0, 2.0].as_ptr(), 2),
            dm_set_all(machine, null(), 2),
            dm_tick(machine, f64::NAN),
            dm_spawn(machine, null_mut()),
            dm_load(machine, c"{".as_ptr(), null_mut()),
            dm_get(machine, 0, c"hp".as_ptr(), &mut hp),
            dm_set(machine, 0, c"hpp".as_ptr(), 1.0),
        ]
    };
    let expected = [
        BadArgument,
        BadArgument,
        InvalidValue,
        InvalidValue,
        BadArgument,
        InvalidValue,
        BadArgument,
        InvalidSave,
        Ok,
        UnknownName,
    ];
    assert_eq!((statuses, hp), (expected, 1.0));
    assert!(error().contains("did you mean `hp`?"));
    assert_eq!(chart("states: { a: { transitions: [{ to: b }] } }").0, InvalidChart);
    assert!(error().contains("test.yaml:1:36"));
}

#[test]
fn a_hook_can_ask_its_machine_for_a_change_and_even_free_it_but_not_tick_it() {
    unsafe extern "C" fn hook(user: *mut c_void, output: *const DmOutput) -> i32 {
        let ((machine, statuses), output) =
            unsafe { (&mut *user.cast::<(usize, Vec<DmStatus>)>(), *output) };
        match (output.verb, output.index) {
            (DmVerb::Update, _) => {
                statuses.extend([dm_tick(*machine, 1.0), unsafe {
                    dm_goto(*machine, 0, c"b".as_ptr(), 0, 0, null_mut())
                }]);
            }
            (DmVerb::Enter, 2) => statuses.push(dm_free(*machine)),
            _ => {}
        }
        0
    }
    let machine = machine("states: { a: , b: }");
    let mut seen = (machine, Vec::<DmStatus>::new());
    assert_eq!(unsafe { dm_set_hook(machine, Some(hook), (&raw mut seen).cast()) }, Ok);
    assert_eq!([dm_tick(machine, 0.1), dm_tick(machine, 0.1)], [Ok, BadHandle]);
    assert_eq!(seen.1, [Busy, Ok, Ok]);
}
