//! The inside of charts and machines, for the bindings and tools that are released together with
//! this crate. Nothing here is part of the API that later releases keep.

mod access;
mod outline;
mod signatures;
mod spelling;
mod states;
mod stretches;

pub use access::{
    BuilderAccess, ChartAccess, CrowdAccess, KeptArgs, MachineAccess, infer_params,
    machine_and_host, move_to_file, policy, script, with_any_clip_lengths, with_orders,
};
pub use outline::{Link, Outline, State, Trial, Wait, Way, way_taken};
pub use signatures::{Calls, field_type, field_types, key_of, param_type, path_key};
pub use spelling::{are_kin, is_near, is_slip};
pub use states::StatePaths;
pub use stretches::stretches_in_tick;

pub use crate::{
    bake::{BAKED_START, bake, bake_duration, bake_expression},
    chart::Kind,
    debug::{BlendPoint, BlendSpace, NodeStatus, Note, Progress, Trace, Verb},
    error::nearest,
    expr::{Expr, Input, Math, Meaning, Mention, Op, Operand, mentions, mentions_in_action},
    happenings::{Entries, Entry, HappeningKind, Journal},
    name_of::Shortcut,
    persist::Order,
    random::{fresh_seed, next_seed},
    step::animation::{Played, Stretch},
    variable::{DataType, Literal},
};
