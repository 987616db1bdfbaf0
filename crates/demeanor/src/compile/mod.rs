//! Turns a [`ChartDef`] into a [`Chart`] in two passes.
//!
//! The first checks the definition, and *resolves* its words into numbers and expression code. The
//! second, [`link`], cannot fail: it lays out the table that the executor runs.

mod actions;
mod animation;
mod calls;
mod declarations;
mod durations;
mod expressions;
mod link;
mod motions;
mod outline;
mod picks;
mod routes;
mod shares;
mod states;
mod transitions;
mod trees;
mod variables;

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use calls::Signatures;
use shares::MissingLengths;

use crate::{
    chart::{Cell, Chart, Duration, Events, Hierarchy, Ix, Layout, ROOT, State, Transition},
    def::{ChartDef, NodeDef, NodeKind, Policies, StateDef, Text},
    error::{Diagnostic, ErrorKind, Problems, Result},
    expand::expand,
    expr::Mistake,
    value::{self, Value},
};

impl Chart {
    /// Checks a definition and compiles it. The error lists every problem that was found.
    pub fn new(def: ChartDef) -> Result<Arc<Self>> {
        chart(def, Vec::new()).map(Arc::new)
    }
}

/// `removed` has the states that an edit has just taken out of the definition.
pub(crate) fn chart(def: ChartDef, mut removed: Vec<String>) -> Result<Chart> {
    let (def, also_removed) = expand(def)?;
    removed.extend(also_removed);
    let mut chart = resolve(&def, &removed, Signatures::default(), false)
        .map_err(|error| def.with_file_names(error))?;
    link::link(&mut chart);
    chart.def = def;
    Ok(chart)
}

/// The first pass alone. It leaves each share of a clip as it is written, since the game may supply other lengths.
pub(crate) fn resolved_for_baking(def: ChartDef) -> Result<Chart> {
    let (def, removed) = expand(def)?;
    let chart = resolve(&def, &removed, Signatures::default(), true)
        .map_err(|error| def.with_file_names(error))?;
    Ok(Chart { def, ..chart })
}

fn resolve(
    def: &ChartDef,
    removed: &[String],
    signatures: Signatures,
    is_for_baking: bool,
) -> Result<Chart> {
    let mut problems = Problems::default();
    let (mut hierarchy, defs) = outline::outline(def, &mut problems);
    hierarchy.paths.removed = removed.to_vec();

    let slots = usize::from(hierarchy[ROOT].slots_end);
    let cooldowns = count_cooldowns(def, &defs);
    let mut compiler = Compiler {
        chart: empty_chart(hierarchy, Layout { slots, cooldowns, ..Layout::default() }),
        problems,
        outcomes: Vec::new(),
        tracks: HashMap::new(),
        rated: HashMap::new(),
        policies: def.policies.clone(),
        state: ROOT,
        trigger_events: Vec::new(),
        signatures,
        cooldowns: Vec::new(),
        next_cooldown: (2 * slots + def.cooldowns.len()) as Cell,
        next_memory: 0,
        is_random: false,
        is_in_motion: false,
        is_for_baking,
        missing_lengths: MissingLengths::default(),
    };
    compiler.former_states(&defs);
    compiler.tags(&defs);
    compiler.declarations(def);
    let cells = compiler.subtree(&defs, ROOT, (2 * slots + cooldowns) as Cell);
    let cells = compiler.place_animation(cells);
    compiler.former_names(def);
    if std::mem::take(&mut compiler.signatures.has_widened) {
        return resolve(def, removed, compiler.signatures, is_for_baking);
    }
    compiler.finish(cells)
}

/// Those that the chart declares, and those that a transition or a node has to itself.
fn count_cooldowns(def: &ChartDef, defs: &Defs) -> usize {
    let shared: HashSet<&str> = def.cooldowns.iter().map(|(name, _)| name.as_str()).collect();
    let of_transitions =
        defs.iter().flat_map(|state| &state.transitions).flat_map(|it| &it.cooldown);
    let nodes = defs.iter().flat_map(|state| &state.tree).flat_map(NodeDef::all);
    let of_nodes = nodes.filter(|node| node.kind == NodeKind::Cooldown).map(|node| &node.value);
    def.cooldowns.len()
        + of_transitions.chain(of_nodes).filter(|text| !shared.contains(text.as_str())).count()
}

fn empty_chart(hierarchy: Hierarchy, layout: Layout) -> Chart {
    static NEXT_TAG: AtomicU32 = AtomicU32::new(0);
    Chart {
        tag: NEXT_TAG.fetch_add(1, Ordering::Relaxed),
        def: Default::default(),
        states: hierarchy.all().map(|_| State::default()).collect(),
        hierarchy,
        transitions: Vec::new(),
        written: 0,
        table: Default::default(),
        models: Vec::new(),
        animation: Default::default(),
        events: Events::new(),
        params: Default::default(),
        actions: Default::default(),
        guards: Default::default(),
        tasks: Default::default(),
        send_ids: Default::default(),
        calls: Default::default(),
        constants: Default::default(),
        cooldowns: Default::default(),
        tags: Default::default(),
        tagged: Vec::new(),
        frame: None,
        layout,
        blank: Default::default(),
        uses: Default::default(),
        amendments: None,
        edits: Default::default(),
    }
}

struct Compiler {
    /// The chart so far.
    chart: Chart,
    problems: Problems,

    /// The transitions of the picks' options.
    outcomes: Vec<Transition>,
    /// The position of each clip among its layer's tracks, by layer and clip.
    tracks: HashMap<(u32, u32), usize>,
    /// The position of each parameter among the rated ones.
    rated: HashMap<u32, usize>,
    policies: Policies,
    /// The state that is being compiled.
    state: Ix,
    /// The events of the transition that is being compiled, whose fields its expressions may read.
    trigger_events: Vec<u32>,
    signatures: Signatures,
    /// The lengths of the cooldowns that transitions share.
    cooldowns: Vec<Option<Arc<Duration>>>,
    next_cooldown: Cell,
    next_memory: usize,
    is_random: bool,
    /// Whether a clip's own blend or speed is being compiled.
    is_in_motion: bool,
    is_for_baking: bool,
    missing_lengths: MissingLengths,
}

impl Compiler {
    /// Lays out the cells that come after `free_cell`.
    fn finish(self, free_cell: Cell) -> Result<Chart> {
        let Self {
            mut chart,
            mut problems,
            outcomes,
            is_random,
            next_memory,
            missing_lengths,
            is_for_baking,
            ..
        } = self;
        missing_lengths
            .problem()
            .filter(|_| !is_for_baking)
            .into_iter()
            .for_each(|problem| problems.push(problem));
        problems.check(ErrorKind::InvalidChart)?;
        chart.hierarchy.paths.removed = Vec::new();
        chart.written = chart.transitions.len() as u32;
        chart.transitions.extend(outcomes);
        chart.transitions.shrink_to_fit();

        let layout = &mut chart.layout;
        layout.draws = is_random.then_some(free_cell);
        let free_cell = free_cell + Cell::from(is_random);
        layout.runs = (chart.tasks.len() > 0).then_some(free_cell);
        layout.first_memory = free_cell as usize + usize::from(layout.runs.is_some());
        layout.first_param = layout.first_memory + next_memory;
        Ok(chart)
    }
    fn current(&mut self) -> &mut State {
        &mut self.chart.states[usize::from(self.state)]
    }

    /// A cell that lives as long as the current state is active.
    fn new_cell(&mut self) -> Cell {
        let cells = &mut self.current().cells;
        cells.end += 1;
        cells.end - 1
    }

    /// Compiles one part of the current state. A problem is noted, and compiling goes on.
    fn attempt<T>(&mut self, part: impl FnOnce(&mut Self) -> Result<T, Diagnostic>) -> Option<T> {
        if self.problems.is_full() {
            return None;
        }
        let outcome = part(self).map_err(|mut problem| {
            problem.state = (self.state != ROOT).then(|| self.chart.hierarchy.path(self.state));
            problem
        });
        self.problems.keep(outcome)
    }

    /// Like [`attempt`](Self::attempt), for a key that may be absent.
    fn optional<T>(
        &mut self,
        text: &Option<Text>,
        part: impl FnOnce(&mut Self, &Text) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        text.as_ref().and_then(|text| self.attempt(|compiler| part(compiler, text)))
    }

    fn report(&mut self, problem: Diagnostic) {
        self.attempt::<()>(|_| Err(problem));
    }
}

/// The states' definitions, by their numbers.
type Defs<'a> = [&'a StateDef];

/// The meaning of a key that takes one of a few words.
fn keyword<T: Copy>(what: &str, text: &Text, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    let found = choices.iter().find(|(word, _)| *word == text.as_str());
    found.map(|(_, meaning)| *meaning).ok_or_else(|| {
        Diagnostic::unknown(what, text, choices.iter().map(|(word, _)| *word)).at(text.place())
    })
}

fn flag(text: &Text) -> Result<bool, Diagnostic> {
    let value = value::parse(text).ok().and_then(Value::as_bool);
    value.ok_or_else(|| {
        text.problem(format!("`{text}` is not a bool")).help("write `true` or `false`")
    })
}

#[allow(clippy::boxed_local, reason = "the box keeps the parser's results small")]
fn placed(mistake: Mistake, text: &Text) -> Diagnostic {
    let (bytes, problem) = *mistake;
    problem.at(text.part(bytes).place())
}
