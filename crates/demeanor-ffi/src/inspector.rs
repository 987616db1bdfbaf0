//! The inspector, in a library that was built with it.

use std::ffi::c_char;

#[cfg(not(feature = "inspector"))]
use absent::Inspector;
#[cfg(feature = "inspector")]
use demeanor_inspect::Inspector;

use crate::{
    DmStatus,
    boundary::{Failure, give, give_text, guarded, text},
    handles::{find, give_handle},
    runner::{Body, step},
};

/// Serves the inspector's page on 127.0.0.1, at this port or with 0 at any, until it is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_inspector_start(
    port: u16,
    inspector: *mut usize,
    url: *mut *const c_char,
) -> DmStatus {
    guarded(|| unsafe {
        let started = Inspector::on_port(port)
            .map_err(|error| Failure(DmStatus::Unavailable, error.to_string()))?;
        give_text(url, &started.url()).and(give_handle(inspector, started))
    })
}

/// Shows it a machine or a crowd, once in a frame after the outputs have been read. What the page
/// asks for is carried out here, so a machine may have new outputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_inspector_watch(
    inspector: usize,
    name: *const c_char,
    runner: usize,
) -> DmStatus {
    guarded(|| {
        let (inspector, name) =
            (find::<Inspector>(inspector, "inspector")?, unsafe { text(name) }?);
        step(runner, |body, game| {
            match body {
                Body::Machine(machine) => inspector.watch(name, machine, game),
                Body::Crowd(crowd) => inspector.watch_crowd(name, crowd),
            }
            Ok(())
        })
    })
}

/// What to multiply this frame's time by, so that the page can pause, step and slow the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_inspector_time_scale(inspector: usize, scale: *mut f32) -> DmStatus {
    guarded(|| unsafe { give(scale, find::<Inspector>(inspector, "inspector")?.time_scale()) })
}

/// An inspector that cannot be had, so that the functions are the same in every build.
#[cfg(not(feature = "inspector"))]
mod absent {
    pub enum Inspector {}

    impl Inspector {
        pub fn on_port(_: u16) -> Result<Self, &'static str> {
            Err("this library was built without the inspector")
        }

        pub fn url(&self) -> String {
            match *self {}
        }

        pub fn time_scale(&self) -> f32 {
            match *self {}
        }

        pub fn watch<M, H>(&self, _: &str, _: M, _: H) {}

        pub fn watch_crowd<C>(&self, _: &str, _: C) {}
    }
}
