//! The inside of charts and machines, for `demeanor-tools` and `demeanor-inspect`, which are
//! released together with this crate. Nothing here is part of the API that later releases keep.

mod outline;

pub use outline::{Link, Outline, State, Trial, Wait, Way};

pub use crate::{
    chart::Kind,
    error::nearest,
    expr::{Expr, Input, Math, Op, Operand},
    happening::{Deed, Entry},
    journal::Journal,
    machine::{Note, Piece, Verb},
    random::{fresh_seed, next_seed},
    save::Order,
    step::{NodeStatus, Progress},
};
