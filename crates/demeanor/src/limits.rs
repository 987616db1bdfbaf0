//! The sizes past which input is refused.

/// States in a chart, after templates are applied and without the root.
pub const STATES: usize = 60_000;

/// Levels of states below the root.
pub const STATE_DEPTH: usize = 32;

/// Levels of brackets, calls and signs in an expression, and of `if` actions inside each other.
pub const EXPRESSION_DEPTH: usize = 64;

/// Bytes of memory that templates and `from` lists may add to a chart.
pub const TEMPLATE_BYTES: usize = 256 << 20;

/// Arguments of one action, task or game guard.
pub const ARGUMENTS: usize = 8;
/// Named values in one `one-of`.
pub const NAMED_VALUES: usize = 1024;
/// Data fields of one event.
pub const EVENT_FIELDS: usize = 16;

/// Options of one pick, and inputs of one model.
pub const PICK_WIDTH: usize = 256;

/// Levels of one behaviour tree.
pub const TREE_DEPTH: usize = 32;

/// Children of one node of a tree.
pub const TREE_CHILDREN: usize = 48;

/// Tasks of one tree that can run together.
pub const TREE_TASKS: usize = 30;

/// Animation layers in a chart, beside `base`.
pub const LAYERS: usize = 256;

/// Points of one blend in two dimensions.
pub const PLANE_POINTS: usize = 256;
/// Levels of blends inside each other.
pub const BLEND_DEPTH: usize = 16;
/// Events that wait in one machine: raised, sent, delayed and buffered together.
pub const WAITING_EVENTS: usize = 4096;

/// Transitions at one instant.
pub const TRANSITIONS_PER_INSTANT: usize = 10_000;

/// Moments in one tick at which something opens, closes or falls due.
pub const MOMENTS_PER_TICK: usize = 1_000_000;

/// Happenings that a crowd keeps unread, unless [`UNREAD_PER_AGENT`] allows more. The latest tick's
/// are always kept.
pub const UNREAD_HAPPENINGS: usize = 100_000;

/// Happenings that a crowd keeps unread for each of its agents.
pub const UNREAD_PER_AGENT: usize = 8;

/// Happenings in one call of a crowd, divided evenly among its groups of 4,096 agents.
/// Once a group's are used up, each of its agents has only [`HAPPENINGS_PER_STATE`].
pub const HAPPENINGS_PER_CALL: usize = 2_000_000;

/// Happenings that an agent can always have in one call, for the root and for each state that can
/// be active at once.
pub const HAPPENINGS_PER_STATE: usize = 16;

/// Problems that one error reports.
pub const DIAGNOSTICS: usize = 50;
