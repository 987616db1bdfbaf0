//! A chart as shapes and arrows, which each output format then writes in its own way.

mod budget;
mod dot;
mod layout;
mod mermaid;
mod scene;
mod svg;
mod words;

use std::collections::HashMap;

use demeanor::{
    Chart, Result,
    tooling::{Kind, Outline},
};

pub use scene::Scene;

use crate::nesting::{Nesting, ROOT};

/// A chart's diagram.
///
/// Arrows read `event [guard] / actions`. What a state does without leaving is listed inside it.
/// A transition from a state to one inside it starts at that state's "any state" box.
#[derive(Debug)]
pub struct Diagram {
    /// The states by their numbers, the first being the root, and then the marks.
    shapes: Vec<Shape>,
    arrows: Vec<Arrow>,
}

#[derive(Debug)]
struct Shape {
    form: Form,
    parent: usize,
    title: String,
    lines: Vec<String>,
    /// The transitions that its last lines stand for.
    links: Vec<usize>,
    children: Vec<usize>,
    /// Whether it is one of several that are active together.
    is_region: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    State(Kind),
    Initial,
    Any,
}

#[derive(Debug)]
struct Arrow {
    from: usize,
    to: usize,
    lines: Vec<String>,
    is_forced: bool,
    /// The transitions that it stands for, by their numbers in file order.
    links: Vec<usize>,
}

impl Diagram {
    /// The diagram of a chart.
    pub fn of(chart: &Chart) -> Self {
        Self::folded(&Outline::of(chart), |_| false, "")
    }

    /// Leaves out what is inside a folded state, which gets its arrows. `always` is the label of a
    /// transition that has no words.
    fn folded(outline: &Outline, is_folded: impl Fn(usize) -> bool, always: &str) -> Self {
        let mut diagram = Self { shapes: Vec::new(), arrows: Vec::new() };
        for state in &outline.states {
            let shape =
                diagram.add(Form::State(state.kind), state.parent.unwrap_or(ROOT), &state.def.name);
            diagram.shapes[shape].lines = words::of_state(state.def);
            diagram.shapes[shape].is_region =
                state.parent.is_some_and(|it| outline.is_parallel(it))
                    && !outline.is_history(shape);
        }
        diagram.shapes[ROOT].title =
            outline.chart.def().name.as_deref().unwrap_or_default().to_owned();
        // The state that is shown in place of each.
        let mut shown: Vec<usize> = (0..outline.states.len()).collect();
        for (state, it) in outline.states.iter().enumerate() {
            if shown[state] != state {
                diagram.shapes[state].children.clear();
            } else if state != ROOT && it.end > state + 1 && is_folded(state) {
                shown[state..it.end].fill(state);
                diagram.shapes[state].children.clear();
                diagram.shapes[state].lines.insert(0, format!("{} inside", it.end - state - 1));
            }
        }
        let is_open = |state: usize| shown[state] == state && shown.get(state + 1) != Some(&state);
        (0..shown.len())
            .filter(|&it| is_open(it))
            .for_each(|state| diagram.add_entry(outline, state, &shown));
        diagram.add_transitions(outline, &shown, always);
        diagram
    }

    /// A picture that needs nothing else to be seen. Each state's group has its number in
    /// `data-state`.
    pub fn svg(&self) -> Result<String> {
        Ok(svg::write(self, &layout::lay_out(self, 1.25)?))
    }

    /// Text for Mermaid, which GitHub shows in Markdown.
    pub fn mermaid(&self) -> String {
        mermaid::write(self)
    }

    /// Text for Graphviz.
    pub fn dot(&self) -> String {
        dot::write(self)
    }

    fn add(&mut self, form: Form, parent: usize, title: &str) -> usize {
        let (shape, title) = (self.shapes.len(), title.to_owned());
        self.shapes.push(Shape {
            form,
            parent,
            title,
            lines: Vec::new(),
            links: Vec::new(),
            children: Vec::new(),
            is_region: false,
        });
        if shape != ROOT {
            // What leads in comes first, so that the layout starts from it.
            let siblings = &mut self.shapes[parent].children;
            siblings.insert(if matches!(form, Form::State(_)) { siblings.len() } else { 0 }, shape);
        }
        shape
    }

    fn add_entry(&mut self, outline: &Outline, state: usize, shown: &[usize]) {
        let (initial, is_history) = (&outline.states[state].def.initial, outline.is_history(state));
        if initial.is_none() && (is_history || outline.is_parallel(state) || outline.is_leaf(state))
        {
            return;
        }
        let from = if is_history { state } else { self.add(Form::Initial, state, "") };
        let lines = Vec::from_iter(
            initial.as_ref().and_then(|initial| words::actions("", &initial.actions)),
        );
        let arrow = |to: usize| Arrow {
            from,
            to: shown[to],
            lines: lines.clone(),
            is_forced: false,
            links: Vec::new(),
        };
        self.arrows.extend(outline.defaults(state).into_iter().map(arrow));
    }

    /// Transitions between the same two states share an arrow.
    fn add_transitions(&mut self, outline: &Outline, shown: &[usize], always: &str) {
        let (mut any_boxes, mut arrows) = (HashMap::new(), HashMap::new());
        for (index, link) in outline.links.iter().enumerate() {
            for way in &link.ways {
                let line = words::of_transition(link, way);
                let line = if line.is_empty() { always.to_owned() } else { line };
                if way.targets.is_empty() {
                    self.shapes[link.source].lines.push(line.clone());
                    self.shapes[link.source].links.push(index);
                }
                let is_in_fold = |to: usize| {
                    shown[to] == shown[link.source] && (to != link.source || shown[to] != to)
                };
                for to in way.targets.iter().filter(|&&to| !is_in_fold(to)).map(|&to| shown[to]) {
                    let from = match to != link.source && outline.covers(link.source, to) {
                        true => *any_boxes
                            .entry(link.source)
                            .or_insert_with(|| self.add(Form::Any, link.source, "any state")),
                        false => shown[link.source],
                    };
                    let at = *arrows.entry((from, to)).or_insert_with(|| {
                        self.arrows.push(Arrow {
                            from,
                            to,
                            lines: Vec::new(),
                            is_forced: true,
                            links: Vec::new(),
                        });
                        self.arrows.len() - 1
                    });
                    let arrow = &mut self.arrows[at];
                    arrow.is_forced &= link.is_forced;
                    arrow.links.push(index);
                    arrow.lines.extend((!line.is_empty()).then(|| line.clone()));
                }
            }
        }
        // The root has no box to list things in.
        let lines = std::mem::take(&mut self.shapes[ROOT].lines);
        if !lines.is_empty() {
            let any = any_boxes
                .get(&ROOT)
                .copied()
                .unwrap_or_else(|| self.add(Form::Any, ROOT, "any state"));
            self.shapes[any].lines = lines;
            self.shapes[any].links = std::mem::take(&mut self.shapes[ROOT].links);
        }
    }
}
