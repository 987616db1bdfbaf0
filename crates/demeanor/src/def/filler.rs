use std::collections::{HashMap, HashSet};

use super::{ActionDef, ArgumentDef, NodeDef, StateDef, Text};
use crate::{error::Diagnostic, limits};

/// Fills in the `$arguments` of one use of a template.
pub(super) struct Filler<'a> {
    template: &'a Text,
    arguments: &'a [ArgumentDef],
    by_name: HashMap<&'a str, &'a [Text]>,
    mentioned: HashSet<String>,
    bytes: &'a mut usize,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Filler<'a> {
    pub fn new(template: &'a Text, arguments: &'a [ArgumentDef], bytes: &'a mut usize) -> Self {
        let by_name =
            arguments.iter().map(|argument| (&*argument.name, &*argument.values)).collect();
        Self {
            template,
            arguments,
            by_name,
            mentioned: HashSet::new(),
            bytes,
            problems: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        let mut known: Vec<&str> = self.mentioned.iter().map(String::as_str).collect();
        known.sort_unstable();
        let unknown =
            self.arguments.iter().filter(|argument| !self.mentioned.contains(&*argument.name));
        self.problems.extend(unknown.take(limits::DIAGNOSTICS).map(
            |ArgumentDef { name, .. }| {
                Diagnostic::unknown("template argument", name, known.iter().copied())
                    .at(name.place())
            },
        ));
        self.problems
    }

    pub fn state(&mut self, state: &mut StateDef) {
        *self.bytes += size_of_val(state) + size_of_val(&state.transitions[..]);
        self.text(&mut state.name);
        self.list(&mut state.formerly);
        self.list(&mut state.allow);
        self.optional([&mut state.kind, &mut state.template, &mut state.lock]);
        self.optional([&mut state.fade, &mut state.layer]);
        self.pairs(&mut state.animator);
        if let Some(motion) = &mut state.clip {
            self.optional([&mut motion.name, &mut motion.blend, &mut motion.speed]);
            self.pairs(&mut motion.points);
        }
        state.arguments.iter_mut().for_each(|argument| self.list(&mut argument.values));
        if let Some(initial) = &mut state.initial {
            self.list(&mut initial.to);
            self.actions(&mut initial.actions);
        }
        state.enter.iter_mut().chain(&mut state.exit).for_each(|actions| self.actions(actions));
        for def in &mut state.transitions {
            self.list(&mut def.on);
            self.list(&mut def.to);
            if let Some(pick) = &mut def.pick {
                self.optional([&mut pick.method, &mut pick.model]);
                self.list(&mut pick.inputs);
            }
            for option in &mut def.among {
                *self.bytes += size_of_val(option);
                self.list(&mut option.to);
                self.optional([&mut option.weight, &mut option.guard]);
                self.actions(&mut option.actions);
            }
            self.actions(&mut def.actions);
            self.optional([&mut def.guard, &mut def.after, &mut def.before, &mut def.every]);
            self.optional([&mut def.reenter, &mut def.force, &mut def.listen, &mut def.next_frame]);
            self.optional([&mut def.cooldown, &mut def.kind, &mut def.fade]);
        }
        state.tree.iter_mut().for_each(|root| self.node(root));
        state.states.iter_mut().for_each(|child| self.state(child));
    }

    fn node(&mut self, node: &mut NodeDef) {
        *self.bytes += size_of_val(node);
        self.text(&mut node.value);
        self.actions(&mut node.actions);
        node.arguments.iter_mut().for_each(|argument| self.list(&mut argument.values));
        node.children.iter_mut().for_each(|child| self.node(child));
    }

    fn actions(&mut self, actions: &mut Vec<ActionDef>) {
        for mut action in std::mem::take(actions) {
            *self.bytes += size_of::<ActionDef>();
            match &mut action {
                ActionDef::Line(line) => {
                    actions
                        .extend(self.spread(std::mem::take(line)).into_iter().map(ActionDef::Line));
                    continue;
                }
                ActionDef::Cancel(id) => self.text(id),
                ActionDef::Send(send) => {
                    self.text(&mut send.event);
                    self.optional([&mut send.after, &mut send.id]);
                    send.data.iter_mut().for_each(|(_, value)| self.text(value));
                }
                ActionDef::If(branch) => {
                    self.text(&mut branch.guard);
                    self.actions(&mut branch.then);
                    self.actions(&mut branch.otherwise);
                }
            }
            actions.push(action);
        }
    }

    fn optional<const N: usize>(&mut self, texts: [&mut Option<Text>; N]) {
        texts.into_iter().flatten().for_each(|text| self.text(text));
    }

    fn pairs(&mut self, pairs: &mut [(Text, Text)]) {
        pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|text| self.text(text));
    }

    fn list(&mut self, list: &mut Vec<Text>) {
        *list = std::mem::take(list).into_iter().flat_map(|text| self.spread(text)).collect();
    }

    /// An item of a list, which an argument may turn into several.
    fn spread(&mut self, mut item: Text) -> Vec<Text> {
        if let Some((name, "")) = item.strip_prefix('$').and_then(|rest| self.argument_name(rest))
            && let Some(values) = self.by_name.get(name).filter(|_| self.has_room())
        {
            self.mentioned.insert(name.to_owned());
            *self.bytes +=
                values.iter().map(|value| size_of::<ActionDef>() + value.len()).sum::<usize>();
            return values.to_vec();
        }
        self.text(&mut item);
        vec![item]
    }

    fn text(&mut self, text: &mut Text) {
        *self.bytes += size_of::<Text>() + text.len();
        let (mut filled, mut rest, mut place) = (String::new(), text.as_str(), text.place());
        while let Some((before, after)) = rest.split_once('$').filter(|_| self.has_room()) {
            filled.push_str(before);
            let Some((name, after)) = self.argument_name(after) else {
                filled.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            if let Some(value) = self.value(name) {
                // When the argument is the whole text, a mistake in it is in the `with`.
                if rest.len() == text.len() && before.is_empty() && after.is_empty() {
                    place = value.place();
                }
                filled.push_str(value);
                *self.bytes += value.len();
            }
            rest = after;
        }
        *text = Text::new(filled + rest, place);
    }

    /// Splits the name off what follows a `$`. A `-` belongs to it only if an argument is so named.
    fn argument_name<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        if let Some(inside) = text.strip_prefix('{') {
            let (name, rest) = inside.split_at(inside.find(['}', '$'])?);
            return Some((name, rest.strip_prefix('}')?));
        }
        let end = |also: char| {
            text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == also))
                .unwrap_or(text.len())
        };
        let length = if self.by_name.contains_key(&text[..end('-')]) { end('-') } else { end('_') };
        (length > 0).then(|| text.split_at(length))
    }

    fn value(&mut self, name: &str) -> Option<&'a Text> {
        self.mentioned.insert(name.to_owned());
        let template = self.template;
        let problem = match self.by_name.get(name) {
            Some([value]) => return Some(value),
            _ if self.problems.len() >= limits::DIAGNOSTICS => return None,
            Some(_) => template.problem(format!(
                "the template `{template}` needs one value for `${name}`, not a list"
            )),
            None => template
                .problem(format!("the template `{template}` needs the argument `{name}`"))
                .help(format!("add `with: {{ {name}: ... }}`")),
        };
        self.problems.push(problem);
        None
    }

    fn has_room(&self) -> bool {
        *self.bytes <= limits::TEMPLATE_BYTES
    }
}
