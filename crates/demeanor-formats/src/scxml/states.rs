//! SCXML's states and transitions.

use demeanor::{
    Diagnostic,
    def::{InitialDef, StateDef, Text, TransitionDef},
    limits,
};
use roxmltree::Node;

use super::{Reader, elements};

impl Reader<'_> {
    pub(super) fn state(&mut self, node: Node, depth: usize) -> StateDef {
        let mut state = StateDef::default();
        if self.is_too_deep(node, depth, limits::STATE_DEPTH) {
            return state;
        }
        let element = node.tag_name().name();
        let (attributes, kind): (&[&str], _) = match element {
            "scxml" => (&["version", "name", "initial", "datamodel", "binding"], None),
            "state" => (&["id", "initial"], None),
            "history" => (&["id", "type"], Some(self.history_kind(node))),
            _ => (&["id"], Some(element)),
        };
        self.allow(node, attributes);
        state.name = if depth == 0 { Text::new("", self.place(node)) } else { self.id(node) };
        state.kind = kind.map(|kind| Text::new(kind, self.place(node)));
        let targets = self.list(node, "initial");
        if !targets.is_empty() {
            state.initial.get_or_insert_default().to = targets;
        }

        for (child_element, child) in elements(node) {
            match child_element {
                "state" | "parallel" | "final" | "history" => {
                    state.states.push(self.state(child, depth + 1))
                }
                "transition" if element == "history" => self.initial(child, &mut state),
                "transition" => state.transitions.push(self.transition(child)),
                "initial" => {
                    elements(child).for_each(|(_, transition)| self.initial(transition, &mut state))
                }
                "onentry" => state.enter.get_or_insert_default().extend(self.actions(child)),
                "onexit" => state.exit.get_or_insert_default().extend(self.actions(child)),
                "datamodel" => {}
                _ => self.refuse_element(child),
            }
        }
        state
    }

    fn id(&mut self, node: Node) -> Text {
        let place = self.place(node);
        let made_up = || {
            Text::new(format!("{}@{}:{}", node.tag_name().name(), place.line, place.column), place)
        };
        let id = self.attribute(node, "id").unwrap_or_else(made_up);
        if !self.ids.insert(id.to_string()) {
            let problem = Diagnostic::new(format!("the id `{id}` is used twice")).at(id.place());
            self.problems.push(problem.help("in SCXML every state needs an id of its own"));
        }
        id
    }

    fn history_kind(&mut self, node: Node) -> &'static str {
        let kind = self.attribute(node, "type").unwrap_or_else(|| "shallow".into());
        if !["shallow", "deep"].contains(&kind.as_str()) {
            self.problems.push(
                Diagnostic::unknown("history type", &kind, ["shallow", "deep"]).at(kind.place()),
            );
        }
        if kind.as_str() == "deep" { "deep-history" } else { "history" }
    }

    fn initial(&mut self, node: Node, state: &mut StateDef) {
        if node.tag_name().name() != "transition" {
            return self.refuse_element(node);
        }
        self.allow(node, &["target", "type"]);
        let mut initial = InitialDef::default();
        (initial.to, initial.actions) = (self.list(node, "target"), self.actions(node));
        if state.initial.replace(initial).is_some() {
            self.refuse(node, "the default entry is given twice", "keep one of the two");
        }
    }

    fn transition(&mut self, node: Node) -> TransitionDef {
        self.allow(node, &["event", "cond", "target", "type"]);
        let mut def = TransitionDef::default();
        def.start = Text::new("", self.place(node));
        def.on = self.list(node, "event").iter().map(descriptor).collect();
        def.guard = self.attribute(node, "cond").map(|cond| self.guard(&cond));
        def.to = self.list(node, "target");
        def.actions = self.actions(node);
        def.kind = self
            .attribute(node, "type")
            .or_else(|| (!def.to.is_empty()).then(|| "external".into()));
        def
    }
}

fn descriptor(text: &Text) -> Text {
    let pattern = match text.trim_end_matches(".*").trim_end_matches('.') {
        "" => "*",
        // In a chart, the bare word would mean the state's own completion.
        "done" => "done.*",
        name => name,
    };
    Text::new(pattern, text.place())
}
