//! Saves, as JSON.

use std::ffi::c_char;

use serde_json::{from_str, json};

use crate::{
    DmHandle, DmStatus,
    boundary::{Failure, give_lines, give_text, guarded, text},
    runner::{Body, step, with_runner},
};

/// All that a machine or a crowd knows. Copy the text before this thread is given any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_save(runner: DmHandle, save: *mut *const c_char) -> DmStatus {
    guarded(|| {
        let json = with_runner(runner, |body, _| match body {
            Body::Machine(machine) => Ok(json!(machine.save())),
            Body::Crowd(crowd) => Ok(json!(crowd.save())),
        })?;
        unsafe { give_text(save, &json.to_string()) }
    })
}

/// Takes on a save, and says on a line each what it had to drop or take by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_load(
    runner: DmHandle,
    save: *const c_char,
    adjustments: *mut *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let save = text(save)?.trim_start_matches('\u{feff}');
        let unreadable =
            |error| Failure(DmStatus::InvalidSave, format!("cannot load the save: {error}"));
        let changes = step(runner, |body, game| match body {
            Body::Machine(machine) => Ok(machine.load(&from_str(save).map_err(unreadable)?, game)?),
            Body::Crowd(crowd) => Ok(crowd.load(&from_str(save).map_err(unreadable)?)?),
        })?;
        give_lines(adjustments, &changes)
    })
}
