//! What crosses the boundary.

use std::ffi::{c_char, c_void};

/// How a call went. After any other than `Ok`, `dm_error` says why.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmStatus {
    /// It went well.
    Ok,
    /// A handle is 0, has been freed, or is of another kind.
    BadHandle,
    /// A pointer is null, text is not UTF-8, or a number is out of range.
    BadArgument,
    /// A chart or an edit is not valid.
    InvalidChart,
    /// The chart has no such name, or the crowd no such agent.
    UnknownName,
    /// A value does not fit its type, or a time is negative.
    InvalidValue,
    /// A save is corrupt. The machine is as it was.
    InvalidSave,
    /// The machine did not come to rest. It can be used again.
    EndlessLoop,
    /// Too many events were waiting. It can be used again.
    QueueFull,
    /// It is in another call, and a hook cannot make this one.
    Busy,
    /// The inspector cannot start.
    Unavailable,
    /// A fault in the library, which was caught.
    Internal,
}

/// The kinds of name in a chart. Each kind is numbered from 0 in the chart's order.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmKind {
    /// By its path. State 0 is the root, whose path is empty.
    State,
    /// An event that the game can send.
    Event,
    /// A parameter.
    Param,
    /// One of the game's actions.
    Action,
    /// A guard that the game answers.
    Guard,
    /// One of the game's tasks.
    Task,
    /// A clip.
    Clip,
    /// An animation layer.
    Layer,
    /// An animator value.
    Animator,
}

/// What an output tells of. Those from `Update` on go only to a hook.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmVerb {
    /// A state was entered.
    Enter,
    /// A state is being exited.
    Exit,
    /// An action runs.
    Action,
    /// A task starts.
    StartTask,
    /// A task is no longer wanted.
    AbortTask,
    /// A state is active at the end of a tick.
    Update,
    /// A state is active in a fixed update.
    FixedUpdate,
    /// A state is active in a save that has been loaded.
    Loaded,
    /// A transition is complete.
    Changed,
    /// A task is running. Return 0 while it goes on, 1 for success and 2 for failure.
    TickTask,
    /// A guard is asked. Return 1 if it holds.
    Guard,
    /// A reload has exited the removed states, and later numbers are those of the new chart.
    Reloaded,
}

/// Something that a machine or an agent did. A number that does not apply is -1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DmOutput {
    /// The agent, or 0 for a machine.
    pub agent: u64,
    /// The clock, in seconds.
    pub time: f64,
    /// The state's path, or the name of the action, task or guard.
    pub name: *const c_char,
    /// What happened.
    pub verb: DmVerb,
    /// The number of what `name` names.
    pub index: i32,
    /// In a machine, the source of the transition under way.
    pub source: i32,
    /// Its target.
    pub target: i32,
    /// Its event.
    pub event: i32,
    /// In a machine, the length of the tick or fixed update.
    pub dt: f32,
    /// In a machine, the seconds since the state concerned was entered.
    pub time_in_state: f32,
}

/// Hears of each output as it happens. It must return, and not throw or jump.
pub type DmHook = Option<unsafe extern "C" fn(user: *mut c_void, output: *const DmOutput) -> i32>;

/// One field of an event.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DmField {
    /// Its name.
    pub name: *const c_char,
    /// Its value. A bool is 0 or 1.
    pub value: f64,
}

/// A clip to show.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DmClip {
    /// The layer's number.
    pub layer: i32,
    /// The clip's number.
    pub clip: i32,
    /// Its share of the layer.
    pub weight: f32,
    /// The seconds into the clip.
    pub time: f32,
    /// How much the layer counts as a whole.
    pub layer_weight: f32,
    /// The weight that it is fading to.
    pub target_weight: f32,
    /// The seconds until it is there.
    pub fade_left: f32,
}

/// An animator value.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DmAnimatorValue {
    /// Its value. A bool is 0 or 1.
    pub value: f64,
    /// 0 for a bool, 1 for an int and 2 for a float.
    pub kind: i32,
}

/// How a machine or an agent stands. A state that does not apply is -1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DmSummary {
    /// The clock, in seconds.
    pub time: f64,
    /// The innermost active state; with regions, the first region's.
    pub current: i32,
    /// The innermost state that was exited last.
    pub previous: i32,
    /// 1 once it has reached a final state at the top level.
    pub is_finished: i32,
}
