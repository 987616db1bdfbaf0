//! Puts rows together into the document that a chart file would be.

use std::collections::{HashMap, HashSet};

use demeanor::{Diagnostic, def::Text, limits, tooling::nearest};

use super::{
    cell::{self, Shape},
    trigger,
};
use crate::{
    document::{self, Content, Node},
    problems::Problems,
};

pub(super) const ROOT: &str = "*";

pub(super) fn means_root(cell: &str) -> bool {
    [ROOT, "＊", "any", "any state", "任意状态", "任意狀態"].contains(&cell.to_lowercase().as_str())
}

#[derive(Default)]
pub(super) struct Row {
    /// With none, it repeats the row above.
    pub state: Option<Text>,
    pub cells: Vec<(&'static str, Text)>,
}

#[derive(Default)]
struct State {
    name: Text,
    /// Each key with its value from each row that has one.
    keys: Vec<(Text, Vec<Node>)>,
    /// The names under those keys that add up.
    names: HashSet<(&'static str, String)>,
    /// The cells that its keys came from, since a merged one comes again in each row.
    seen: HashSet<(&'static str, String)>,
    transitions: Vec<Node>,
    children: Vec<usize>,
}

struct Builder<'a> {
    /// The root comes first.
    states: Vec<State>,
    children: HashMap<(usize, String), usize>,
    targets: Vec<Text>,
    has_decimal_commas: bool,
    problems: &'a mut Problems,
}

pub(super) fn document(
    rows: Vec<Row>,
    has_decimal_commas: bool,
    problems: &mut Problems,
    warnings: &mut Vec<Diagnostic>,
) -> Node {
    let (states, children, targets) = (vec![State::default()], HashMap::new(), Vec::new());
    let mut builder = Builder { states, children, targets, has_decimal_commas, problems };
    let mut current = None;
    for Row { state, cells } in rows {
        current = state.map(|path| builder.state(&path)).or(current);
        match (current, cells.first()) {
            _ if builder.problems.is_full() => break,
            (Some(state), _) => builder.row(state, cells),
            (None, Some((_, text))) => builder.problems.push(
                Diagnostic::new("this row has no state, and none stands above it")
                    .at(text.place())
                    .help("name one, or write `*` for any state"),
            ),
            (None, None) => {}
        }
    }
    builder.doubt_new_states(warnings);
    builder.add_bare_targets(warnings);
    builder.node(0)
}

impl Builder<'_> {
    /// Finds or adds the state at a path.
    fn state(&mut self, cell: &Text) -> usize {
        if means_root(cell) {
            return 0;
        }
        let quoted =
            cell.starts_with('"').then(|| document::read_inline(cell, cell.place(), self.problems));
        let names: Vec<&str> = match quoted.as_ref().and_then(Node::text) {
            Some(path) => path.split('/').collect(),
            None => cell.trim_start_matches('/').split('/').map(str::trim).collect(),
        };
        // One level or one state too many is enough for the engine to refuse the chart.
        names.into_iter().take(limits::STATE_DEPTH + 1).fold(0, |parent, name| {
            *self.children.entry((parent, name.to_owned())).or_insert_with(|| {
                self.states.push(State { name: Text::new(name, cell.place()), ..State::default() });
                let child = self.states.len() - 1;
                self.states[parent].children.push(child);
                child
            })
        })
    }

    fn row(&mut self, state: usize, cells: Vec<(&'static str, Text)>) {
        let cells = cells.into_iter().flat_map(|(key, text)| {
            if key == "on" { trigger::keys(&text) } else { vec![(key, text)] }
        });
        let cells: Vec<(&'static str, Text)> = cells.collect();
        if let Some((_, (key, text))) = cells
            .iter()
            .enumerate()
            .find(|(at, (key, _))| cells[..*at].iter().any(|it| it.0 == *key))
        {
            return self.problems.push(
                Diagnostic::new(format!("this transition has a second `{key}`")).at(text.place()),
            );
        }
        // A column of flags may say `false` in rows that have no transition.
        let says_something = |(key, text): &(&str, Text)| {
            Shape::of(key) != Shape::Flag || cell::flag(text) != Some(false)
        };
        let has_transition =
            cells.iter().any(|cell| says_something(cell) && is_transitions(cell.0, &cell.1, false));
        let mut transition = Vec::new();
        for (key, text) in cells.into_iter().filter(|cell| has_transition || says_something(cell)) {
            let node = cell::read(Shape::of(key), &text, self.has_decimal_commas, self.problems);
            if key == "to" {
                let names = node.items().iter().filter_map(Node::text);
                self.targets.extend(names.map(|name| Text::new(name, text.place())));
            }
            if is_transitions(key, &text, has_transition) {
                transition.push((Text::new(key, text.place()), node));
            } else {
                let owner = if document::state_keys().contains(&key) { state } else { 0 };
                self.set(owner, key, &text, node);
            }
        }
        if let Some(place) = transition.first().map(|(key, _)| key.place()) {
            self.states[state]
                .transitions
                .push(Node { place, content: Content::Map(transition.into()) });
        }
    }

    /// A key that stands in several rows adds up, where it can.
    fn set(&mut self, state: usize, key: &'static str, text: &Text, node: Node) {
        let State { keys, names, seen, .. } = &mut self.states[state];
        if !seen.insert((key, text.to_string())) {
            return;
        }
        let is_new = |(name, _): &&(Text, Node)| names.insert((key, name.to_string()));
        let are_new = node.pairs().iter().filter(is_new).count() == node.pairs().len();
        let Some((_, earlier)) = keys.iter_mut().find(|(other, _)| other.as_str() == key) else {
            return keys.push((Text::new(key, text.place()), vec![node]));
        };
        match (Shape::of(key), &earlier[0].content, &node.content) {
            (Shape::Actions, ..) => earlier.push(node),
            (Shape::Pairs, Content::Map(_), Content::Map(_)) if key != "tree" && are_new => {
                earlier.push(node)
            }
            _ => {
                let row = earlier[0].place.map_or(0, |place| place.line);
                let problem =
                    Diagnostic::new(format!("`{key}` was given another value in row {row}"));
                self.problems.push(problem.at(text.place()).help("keep one of the two"));
            }
        }
    }

    /// Whatever stands in the `state` column becomes a state, so a slip there would go unnoticed.
    fn doubt_new_states(&self, warnings: &mut Vec<Diagnostic>) {
        let mut first_spellings: HashMap<String, usize> = HashMap::new();
        let tops: HashSet<usize> = self.states[0].children.iter().copied().collect();
        for (state, State { name, .. }) in self.states.iter().enumerate().skip(1) {
            let first = *first_spellings.entry(name.to_lowercase()).or_insert(state);
            let earlier = &self.states[first].name;
            let row = earlier.place().map_or(0, |place| place.line);
            if first != state
                && (earlier != name || tops.contains(&state))
                && warnings.len() < limits::DIAGNOSTICS
            {
                let warning = Diagnostic::new(format!(
                    "`{name}` is another state than the `{earlier}` in row {row}"
                ));
                warnings.push(
                    warning
                        .at(name.place())
                        .help("if they are one, spell its whole path the same way"),
                );
            }
        }
    }

    /// A state that nothing leaves often has no row. A likely misspelling is left to be an error.
    fn add_bare_targets(&mut self, warnings: &mut Vec<Diagnostic>) {
        let has_templates = self.states[0].keys.iter().any(|(key, _)| key.as_str() == "templates");
        let mut known: HashSet<String> =
            self.states.iter().map(|state| state.name.to_string()).collect();
        let mut tries = 0..limits::DIAGNOSTICS;
        for target in std::mem::take(&mut self.targets).into_iter().filter(|_| !has_templates) {
            if target.contains('/')
                || target.as_str() == ROOT
                || known.contains(target.as_str())
                || tries.next().is_none()
            {
                continue;
            }
            let names: Vec<&str> = self.states.iter().map(|state| state.name.as_str()).collect();
            if nearest(&target, &names).is_none() {
                let warning = Diagnostic::new(format!(
                    "`{target}` has no row, and is added as an empty state"
                ));
                warnings
                    .push(warning.at(target.place()).help("give it a row, or correct the name"));
                self.state(&target);
            }
            known.insert(target.to_string());
        }
    }

    fn node(&mut self, state: usize) -> Node {
        let State { name, keys, transitions, children, .. } =
            std::mem::take(&mut self.states[state]);
        let mut keys: Vec<(Text, Node)> = keys.into_iter().map(added_up).collect();
        let place = name.place();
        let children =
            children.into_iter().map(|child| (self.states[child].name.clone(), self.node(child)));
        keys.push(("states".into(), Node { place, content: Content::Map(children.collect()) }));
        keys.push((
            "transitions".into(),
            Node { place, content: Content::List(transitions.into()) },
        ));
        Node { place, content: Content::Map(keys.into()) }
    }
}

fn added_up((key, values): (Text, Vec<Node>)) -> (Text, Node) {
    let content = match (&values[..], Shape::of(&key)) {
        ([only], _) => only.content.clone(),
        (_, Shape::Actions) => {
            Content::List(values.iter().flat_map(Node::items).cloned().collect())
        }
        _ => Content::Map(values.iter().flat_map(Node::pairs).cloned().collect()),
    };
    (key, Node { place: values[0].place, content })
}

/// States and transitions both have a `type` and a `fade`.
pub(super) fn is_transitions(key: &str, text: &str, row_has_transition: bool) -> bool {
    match key {
        "type" => ["external", "internal"].contains(&text.to_lowercase().as_str()),
        "fade" => row_has_transition,
        _ => document::transition_keys().contains(&key),
    }
}
