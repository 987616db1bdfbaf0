//! Turns a [`ChartDef`] into a [`Chart`] in two passes.
//!
//! The first checks the definition, and *resolves* its words into numbers and expression code. The
//! second, [`link`], cannot fail: it lays out the table that the executor runs.

mod actions;
mod animation;
mod declarations;
mod durations;
mod expressions;
mod link;
mod outline;
mod picks;
mod routes;
mod states;
mod transitions;
mod trees;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

pub(crate) use expressions::standalone;

use crate::{
    chart::{Cell, Chart, Events, Hierarchy, Ix, Layout, ROOT, State, Transition},
    def::{self, ChartDef, NodeKind, Policies, StateDef, Text},
    error::{Diagnostic, ErrorKind, Problems, Result},
    value::{self, Value},
};

impl Chart {
    /// Checks a definition and compiles it. The error lists every problem that was found.
    pub fn new(def: ChartDef) -> Result<Arc<Self>> {
        chart(def, Vec::new()).map(Arc::new)
    }
}

/// `removed` has the states that an edit has just taken out of the definition.
pub(crate) fn chart(def: ChartDef, removed: Vec<String>) -> Result<Chart> {
    let def = def::expand(def)?;
    let mut chart = resolve(&def, removed)?;
    link::link(&mut chart);
    chart.def = def;
    Ok(chart)
}

fn resolve(def: &ChartDef, removed: Vec<String>) -> Result<Chart> {
    let mut problems = Problems::default();
    let (mut hierarchy, defs) = outline::outline(def, &mut problems);
    hierarchy.paths.removed = removed;

    let slots = usize::from(hierarchy[ROOT].slots_end);
    let cooldowns =
        defs.iter().flat_map(|state| &state.transitions).filter(|it| it.cooldown.is_some());
    let in_trees =
        defs.iter().flat_map(|state| &state.tree).map(|root| root.count(NodeKind::Cooldown));
    let cooldowns = cooldowns.count() + in_trees.sum::<usize>();
    let mut compiler = Compiler {
        chart: empty_chart(hierarchy, Layout { slots, cooldowns, ..Layout::default() }),
        problems,
        outcomes: Vec::new(),
        tracks: HashMap::new(),
        policies: def.policies.clone(),
        state: ROOT,
        trigger_events: Vec::new(),
        next_cooldown: 2 * slots as Cell,
        next_memory: 0,
        is_random: false,
    };
    compiler.declarations(def);
    compiler.former_states(&defs);
    let cells = compiler.subtree(&defs, ROOT, (2 * slots + cooldowns) as Cell);
    let cells = compiler.place_animation(cells);
    compiler.former_names(def);
    compiler.finish(cells)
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
    policies: Policies,
    /// The state that is being compiled.
    state: Ix,
    /// The events of the transition that is being compiled, whose fields its expressions may read.
    trigger_events: Vec<u32>,
    next_cooldown: Cell,
    next_memory: usize,
    is_random: bool,
}

impl Compiler {
    /// Lays out the cells that come after `free_cell`.
    fn finish(self, free_cell: Cell) -> Result<Chart> {
        let Self { mut chart, mut problems, outcomes, is_random, next_memory, .. } = self;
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

    /// A cell that outlives its state.
    fn cooldown_cell(&mut self) -> Cell {
        self.next_cooldown += 1;
        self.next_cooldown - 1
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
