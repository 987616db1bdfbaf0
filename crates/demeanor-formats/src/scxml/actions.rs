//! SCXML's executable content.

use demeanor::{
    Diagnostic,
    def::{ActionDef, IfDef, SendDef, Text},
    limits,
};
use roxmltree::Node;

use super::{Reader, name, syntax, types::Types};

const OWN_PROCESSOR: [&str; 2] = ["scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"];

impl Reader<'_> {
    pub(super) fn actions(&mut self, parent: Node) -> Vec<ActionDef> {
        parent.children().filter(Node::is_element).filter_map(|node| self.action(node, 0)).collect()
    }

    fn action(&mut self, node: Node, depth: usize) -> Option<ActionDef> {
        let Some(element) = name(node) else {
            self.pass_over(node);
            return None;
        };
        match element {
            "assign" | "script" | "foreach" | "send" if self.sketched.is_some() => {
                let subject = node.attribute("location").or(node.attribute("event"));
                let words =
                    subject.map_or(format!("<{element}>"), |it| format!("<{element} {it}>"));
                return Some(ActionDef::Line(Text::new(words, self.place(node))));
            }
            "if" => return self.branch(node, depth),
            "raise" | "send" | "cancel" | "assign" | "log" => self.refuse_children(node),
            _ => {
                self.refuse_element(node);
                return None;
            }
        }
        match node.tag_name().name() {
            "raise" => self.allow(node, &["event"]).then(|| raise(&self.required(node, "event"))),
            "cancel" => self
                .allow(node, &["sendid"])
                .then(|| ActionDef::Cancel(self.required(node, "sendid"))),
            "assign" => self.allow(node, &["location", "expr"]).then(|| {
                let (location, value) =
                    (self.required(node, "location"), self.required(node, "expr"));
                self.assignment(&location, &value)
            }),
            "send" => {
                let known = ["event", "target", "type", "id", "delay", "delayexpr"];
                self.allow(node, &known).then(|| self.send(node))
            }
            _ => {
                self.allow(node, &["label", "expr"]);
                if self.attribute(node, "expr").is_some_and(|text| syntax::assigns(&text)) {
                    self.refuse(node, "a `<log>` that assigns is not supported", "use `<assign>`");
                }
                None
            }
        }
    }

    /// An editor's note is nothing to run, but another processor's action would be.
    fn pass_over(&mut self, node: Node) {
        let (element, uri) =
            (node.tag_name().name(), node.tag_name().namespace().unwrap_or_default());
        let is_note = ["editor", "layout", "geometry", "viz", "2015/02/scxml-ext"]
            .iter()
            .any(|it| uri.contains(it) || element.contains(it));
        if !is_note {
            let warning = Diagnostic::new(format!(
                "`<{element}>` is of another namespace, and does nothing here"
            ));
            self.problems.warn(warning.at(self.place(node)));
        }
    }

    pub(super) fn assignment(&mut self, location: &Text, value: &Text) -> ActionDef {
        let line = format!(
            "{} = {}",
            self.translate(location, Types::value),
            self.translate(value, Types::value)
        );
        ActionDef::Line(Text::new(line, value.place()))
    }

    fn send(&mut self, node: Node) -> ActionDef {
        let mut send = SendDef::default();
        send.event = self.required(node, "event");
        send.id = self.attribute(node, "id");
        send.after = self.delay(node);
        if let Some(kind) =
            self.attribute(node, "type").filter(|kind| !OWN_PROCESSOR.contains(&kind.as_str()))
        {
            self.problems.push(
                Diagnostic::new(format!("the send `type` `{kind}` is not supported"))
                    .at(kind.place()),
            );
        }
        match self.attribute(node, "target") {
            None => {}
            Some(target) if target.as_str() == "#_internal" && send.after.is_none() => {
                return raise(&send.event);
            }
            Some(target) => {
                let problem =
                    Diagnostic::new(format!("the send `target` `{target}` is not supported"));
                self.problems.push(
                    problem
                        .at(target.place())
                        .help("a chart sends only to itself, and to `#_internal` without a delay"),
                );
            }
        }
        ActionDef::Send(send)
    }

    fn delay(&mut self, node: Node) -> Option<Text> {
        let literal = |text: Text| {
            let inside = ['\'', '"']
                .into_iter()
                .find_map(|quote| text.trim().strip_prefix(quote)?.strip_suffix(quote));
            Text::new(inside.unwrap_or("?"), text.place())
        };
        let delay = self
            .attribute(node, "delay")
            .or_else(|| self.attribute(node, "delayexpr").map(literal))?;
        if !delay.ends_with('s') || demeanor::parse_duration(&delay).is_err() {
            let problem = Diagnostic::new(
                "a `delay` or `delayexpr` other than a literal time is not supported",
            );
            self.problems
                .push(problem.at(delay.place()).help("write `delay=\"1s\"` or `delay=\"250ms\"`"));
        }
        Some(delay)
    }

    /// `<elseif>` and `<else>` divide an `<if>`'s children, where a chart nests them.
    fn branch(&mut self, node: Node, depth: usize) -> Option<ActionDef> {
        let mut arms = vec![(Some(self.condition(node)), Vec::new())];
        for child in node.children().filter(Node::is_element) {
            let last = arms.len() - 1;
            if self.is_too_deep(child, depth + last, limits::EXPRESSION_DEPTH) {
                return None;
            }
            match name(child) {
                Some(divider @ ("elseif" | "else")) if arms[last].0.is_some() => {
                    self.refuse_children(child);
                    arms.push(((divider == "elseif").then(|| self.condition(child)), Vec::new()));
                }
                _ => arms[last].1.extend(self.action(child, depth + last + 1)),
            }
        }
        let nest = |otherwise: Vec<ActionDef>, (guard, then): (Option<Text>, Vec<ActionDef>)| {
            let Some(guard) = guard else { return then };
            let mut branch = IfDef::default();
            (branch.guard, branch.then, branch.otherwise) = (guard, then, otherwise);
            vec![ActionDef::If(branch)]
        };
        arms.into_iter().rev().fold(Vec::new(), nest).pop()
    }

    fn condition(&mut self, node: Node) -> Text {
        self.allow(node, &["cond"]);
        let cond = self.required(node, "cond");
        self.guard(&cond)
    }
}

fn raise(event: &Text) -> ActionDef {
    ActionDef::Line(Text::new(format!("raise {event}"), event.place()))
}
