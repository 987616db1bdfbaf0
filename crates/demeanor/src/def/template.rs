//! Applies templates, and refuses a chart that is too large as soon as that shows.

use std::collections::{HashMap, HashSet};

use super::{ChartDef, NodeDef, NodeKind, StateDef, Text, filler::Filler};
use crate::{
    error::{Diagnostic, ErrorKind, Problems, Result},
    limits,
};

/// The same chart without templates.
pub(crate) fn expand(mut def: ChartDef) -> Result<ChartDef> {
    let templates = std::mem::take(&mut def.templates);
    let mut expander =
        Expander { templates: HashMap::new(), states: 0, bytes: 0, problems: Problems::default() };
    for template in &templates {
        if expander.templates.insert(&template.name, template).is_some() {
            let message = format!("the template `{}` is defined twice", template.name);
            expander.problems.push(template.name.problem(message));
        }
    }
    let outcome = expander.expand(&mut def.root, 0);
    expander.problems.keep(outcome);
    expander.problems.check(ErrorKind::InvalidChart).map(|()| def)
}

struct Expander<'a> {
    templates: HashMap<&'a str, &'a StateDef>,
    states: usize,
    bytes: usize,
    problems: Problems,
}

impl Expander<'_> {
    /// Fails only on a limit; lesser problems are collected.
    fn expand(&mut self, state: &mut StateDef, depth: usize) -> Result<(), Diagnostic> {
        if depth > limits::STATE_DEPTH {
            let message =
                format!("states are nested more than {} levels deep", limits::STATE_DEPTH);
            let help = "flatten the chart, or look for a template that contains itself";
            return Err(state.name.problem(message).help(help));
        }
        if self.states > limits::STATES {
            let message = format!("the chart has more than the limit of {} states", limits::STATES);
            return Err(state.name.problem(message).help("split it into several charts"));
        }
        self.states += 1;

        self.apply_all(state)?;
        state.tree.iter_mut().try_for_each(|root| self.expand_tree(root, 1))?;
        state.states.iter_mut().try_for_each(|child| self.expand(child, depth + 1))
    }

    fn expand_tree(&mut self, node: &mut NodeDef, depth: usize) -> Result<(), Diagnostic> {
        if depth > limits::TREE_DEPTH {
            let problem = node
                .value
                .problem(format!("a tree is nested more than {} levels deep", limits::TREE_DEPTH));
            return Err(problem.help("flatten it, or look for a template that contains itself"));
        }
        if node.kind != NodeKind::Use {
            return node
                .children
                .iter_mut()
                .try_for_each(|child| self.expand_tree(child, depth + 1));
        }
        let mut user = StateDef {
            template: Some(node.value.clone()),
            arguments: std::mem::take(&mut node.arguments),
            ..StateDef::default()
        };
        self.apply_all(&mut user)?;
        *node = user.tree.ok_or_else(|| {
            node.value.problem(format!("the template `{}` gives no `tree`", node.value))
        })?;
        self.expand_tree(node, depth + usize::from(node.kind == NodeKind::Use))
    }

    /// Applies a state's template, and the template that that one uses, and so on.
    fn apply_all(&mut self, state: &mut StateDef) -> Result<(), Diagnostic> {
        let mut used = HashSet::new();
        while let Some(name) = state.template.take().filter(|_| !self.problems.is_full()) {
            let outcome = if used.insert(name.to_string()) {
                self.apply(&name, state)
            } else {
                state.arguments.clear();
                Err(name.problem(format!("the template `{name}` uses itself")))
            };
            self.problems.keep(outcome);
            if self.bytes > limits::TEMPLATE_BYTES {
                let limit = limits::TEMPLATE_BYTES >> 20;
                return Err(
                    name.problem(format!("templates grow the chart past the limit of {limit} MiB"))
                );
            }
        }
        if let Some(argument) = state.arguments.first() {
            self.problems.push(
                argument.name.problem("`with` needs `use`").help("name the template with `use`"),
            );
        }
        Ok(())
    }

    fn apply(&mut self, name: &Text, state: &mut StateDef) -> Result<(), Diagnostic> {
        let arguments = std::mem::take(&mut state.arguments);
        let mut template =
            self.templates.get(name.as_str()).copied().cloned().ok_or_else(|| {
                let mut known: Vec<&str> = self.templates.keys().copied().collect();
                known.sort_unstable();
                Diagnostic::unknown("template", name, known).at(name.place())
            })?;
        let mut filler = Filler::new(name, &arguments, &mut self.bytes);

        // What the state overrides needs no arguments, though it may still mention them.
        let mut overridden = StateDef::default();
        macro_rules! inherit {
            ($($key:ident),*) => {
                $(swap_if(!is_unset(&state.$key), &mut template.$key, &mut overridden.$key);)*
                filler.state(&mut overridden);
                filler.problems.clear();
                filler.state(&mut template);
                $(swap_if(is_unset(&state.$key), &mut template.$key, &mut state.$key);)*
            };
        }
        inherit!(
            formerly, allow, kind, initial, lock, enter, exit, clip, fade, layer, animator, tree,
            states
        );
        filler.finish().into_iter().for_each(|problem| self.problems.push(problem));
        state.transitions.append(&mut template.transitions);
        (state.template, state.arguments) = (template.template, template.arguments);
        Ok(())
    }
}

fn is_unset<T: Default + PartialEq>(key: &T) -> bool {
    *key == T::default()
}

fn swap_if<T>(condition: bool, a: &mut T, b: &mut T) {
    if condition {
        std::mem::swap(a, b);
    }
}
