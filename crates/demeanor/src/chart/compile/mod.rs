//! Checks a [`ChartDef`] and turns it into a [`Chart`].

mod actions;
mod animation;
mod declarations;
mod durations;
mod expressions;
mod index;
mod outline;
mod picks;
mod routes;
mod states;
mod transitions;
mod trees;

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU32, Ordering},
};

pub(crate) use expressions::standalone;

use super::{
    Animation, Cell, Chart, Events, Ix, Layout, Names, Params, ROOT, Shortcuts, State, Transition,
    Uses,
};
use crate::{
    def::{self, ChartDef, NodeKind, Policies, StateDef, Text},
    error::{Diagnostic, ErrorKind, Problems, Result},
    value::{self, Value},
};

pub(super) fn chart(def: ChartDef) -> Result<Chart> {
    static NEXT_TAG: AtomicU32 = AtomicU32::new(0);

    let def = def::expand(def)?;
    let mut problems = Problems::default();
    let (tree, defs) = outline::outline(&def, &mut problems);
    let slots = usize::from(tree[ROOT].slots_end);
    let chart = Chart {
        tag: NEXT_TAG.fetch_add(1, Ordering::Relaxed),
        def: ChartDef::default(),
        states: defs.iter().map(|_| State::default()).collect(),
        tree,
        transitions: Vec::new(),
        rows: 0,
        models: Vec::new(),
        animation: Animation::default(),
        tasks: Names::default(),
        shortcuts: Shortcuts::default(),
        events: Events::new(),
        params: Params::default(),
        actions: Names::default(),
        guards: Names::default(),
        send_ids: Names::default(),
        layout: Layout { slots, slots_and_history: slots, ..Layout::default() },
        uses: Uses::default(),
        amendments: None,
        edits: Default::default(),
    };
    let mut compiler = Compiler {
        chart,
        problems,
        triggers: Vec::new(),
        outcomes: Vec::new(),
        tracks: HashMap::new(),
        policies: def.policies.clone(),
        state: ROOT,
        trigger_events: Vec::new(),
        next_cooldown: slots as Cell,
        is_random: false,
    };

    compiler.declarations(&def);
    // The cells are: one for each slot, one for each cooldown, the states' own, the animation's,
    // the draws and the runs.
    let cooldowns =
        defs.iter().flat_map(|state| &state.transitions).filter(|t| t.cooldown.is_some());
    let in_trees =
        defs.iter().flat_map(|state| &state.tree).map(|root| root.count(NodeKind::Cooldown));
    let cooldowns = cooldowns.count() + in_trees.sum::<usize>();
    compiler.chart.layout.cooldowns = cooldowns;
    let cells = compiler.subtree(&defs, ROOT, (slots + cooldowns) as Cell);
    let cells = compiler.place_animation(cells);
    compiler.former_names(&def);
    let Compiler { mut chart, mut problems, triggers, outcomes, is_random, .. } = compiler;
    problems.check(ErrorKind::InvalidChart)?;

    chart.rows = chart.transitions.len() as u32;
    chart.transitions.extend(outcomes);
    chart.layout.draws = is_random.then_some(cells);
    let cells = cells + Cell::from(is_random);
    chart.layout.runs = (chart.tasks.len() > 0).then_some(cells);
    chart.layout.cells = cells as usize + usize::from(chart.layout.runs.is_some());
    index::candidates(&mut chart, &triggers);
    index::moments(&mut chart);
    routes::plan_entries(&mut chart);
    Ok(Chart { def, shortcuts: Shortcuts::of(&chart), ..chart })
}

struct Compiler {
    /// The chart so far.
    chart: Chart,
    problems: Problems,
    /// What each transition waits for.
    triggers: Vec<index::Trigger>,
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
    is_random: bool,
}

impl Compiler {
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
            problem.state = (self.state != ROOT).then(|| self.chart.tree.path(self.state));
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
