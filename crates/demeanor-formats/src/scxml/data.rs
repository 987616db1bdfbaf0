//! SCXML's data model, which becomes typed parameters.

use std::collections::HashSet;

use demeanor::{
    ChartDef, Diagnostic, Value,
    def::{Text, VariableDef},
};
use roxmltree::Node;

use super::{
    Reader, elements, name,
    syntax::{self, Syntax},
    trial::Trial,
    types::{Assignment, Types},
};

/// A `cond`, or an `expr` with the variable that gets it.
struct Expression<'a> {
    target: Option<&'a str>,
    syntax: Syntax<'a>,
    text: Text,
}

/// The document's own elements, in order. What another vocabulary holds is not among them.
fn own_elements<'a, 'i>(root: Node<'a, 'i>) -> impl Iterator<Item = (&'a str, Node<'a, 'i>)> {
    let mut open = vec![root];
    std::iter::from_fn(move || {
        let node = open.pop()?;
        open.extend(node.children().rev().filter(|&child| name(child).is_some()));
        Some((name(node)?, node))
    })
}

impl<'a> Reader<'a> {
    /// Takes ints where they give ECMAScript's results, and otherwise floats.
    pub(super) fn choose_types(&mut self, root: Node<'a, '_>) {
        let (data, others): (Vec<_>, Vec<_>) =
            own_elements(root).partition(|(element, _)| *element == "data");
        let expressions: Vec<Expression> = data
            .iter()
            .chain(&others)
            .filter_map(|&(element, node)| self.expression_of(element, node))
            .collect();
        let assignments: Vec<Assignment> =
            expressions.iter().filter_map(|it| Some((it.target?, &it.syntax))).collect();
        let reads_itself = |&&(target, value): &&Assignment| {
            let mut found = false;
            value.for_each_variable(&mut |name| found |= name == target);
            found
        };
        let defined: HashSet<&str> =
            assignments.iter().filter(|it| !reads_itself(it)).map(|it| it.0).collect();
        let undefined: Vec<&str> = data
            .iter()
            .filter_map(|it| it.1.attribute("id"))
            .filter(|id| !defined.contains(id))
            .collect();
        let first_difference = |types: &Types<'a>| {
            let mut trial = Trial::new(types, &undefined);
            expressions.iter().find(|it| !trial.agrees(it.target, &it.syntax))
        };
        self.types = Types::infer(&assignments, false);
        let Some(difference) = first_difference(&self.types) else { return };
        let floats = Types::infer(&assignments, true);
        if first_difference(&floats).is_none() {
            self.types = floats;
            return;
        }
        let mut unset = None;
        difference.syntax.for_each_variable(&mut |name| {
            unset = unset.or(undefined.contains(&name).then_some(name))
        });
        let text = &difference.text;
        let problem = match unset {
            Some(name) => Diagnostic::new(format!(
                "reading `{name}` while it is `undefined` is not supported"
            ))
            .help("give its `<data>` a value in `expr`"),
            None => Diagnostic::new(format!(
                "`{text}` overflows or is rounded in 32 bits, and needing more is not supported"
            ))
            .help("keep whole numbers within 2 billion, and compare fractions with some room"),
        };
        self.problems.push(problem.at(text.place()));
    }

    fn expression_of(&self, element: &str, node: Node<'a, '_>) -> Option<Expression<'a>> {
        let (target, attribute) = match element {
            "data" => (Some(node.attribute("id")?.trim()), "expr"),
            "assign" => (Some(node.attribute("location")?.trim()), "expr"),
            _ => (None, "cond"),
        };
        let syntax = syntax::parse(node.attribute(attribute)?).ok()?;
        Some(Expression { target, syntax, text: self.attribute(node, attribute)? })
    }

    /// Another language or late binding matters only to a document that would show it.
    fn check_data_model(&mut self, root: Node) {
        let computes = |(element, node): (&str, Node)| {
            element == "data" || node.attribute("cond").is_some_and(|it| !it.is_empty())
        };
        let is_late =
            |(element, node): (&str, Node)| element == "datamodel" && node.parent() != Some(root);
        let settings = [
            ("datamodel", &["ecmascript", "null"][..], own_elements(root).any(computes)),
            ("binding", &["early"], own_elements(root).any(is_late)),
        ];
        for (attribute, known, matters) in settings {
            if let Some(value) = self
                .attribute(root, attribute)
                .filter(|it| matters && !known.contains(&it.as_str()))
            {
                let problem = Diagnostic::new(format!("{value} `{attribute}` is not supported"))
                    .at(value.place());
                self.problems.push(problem.help(format!("use `{attribute}=\"{}\"`", known[0])));
            }
        }
    }

    pub(super) fn data(&mut self, root: Node, def: &mut ChartDef) {
        self.check_data_model(root);
        let mut computed = Vec::new();
        let models = own_elements(root).filter(|(element, _)| *element == "datamodel");
        for (element, node) in models.flat_map(|(_, node)| elements(node)) {
            if element != "data" {
                self.refuse_element(node);
                continue;
            }
            self.allow(node, &["id", "expr"]);
            let has_words = |child: Node| {
                child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty())
            };
            let is_content = |child: Node| {
                child.is_element()
                    && (name(child).is_some()
                        || !node.has_attribute("expr") && child.has_children())
            };
            if node.children().any(|child| has_words(child) || is_content(child)) {
                self.refuse(
                    node,
                    "content inside `<data>` is not supported",
                    "give the value in `expr`",
                );
            }
            let mut param = VariableDef::default();
            param.name = self.required(node, "id");
            param.ty = Some(self.types.of_variable(&param.name).to_string().into());
            if let Some(value) = self.attribute(node, "expr") {
                let literal = self.translate(&value, Types::value);
                let is_number =
                    literal.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
                match is_number && literal.parse::<Value>().is_ok()
                    || literal.parse::<bool>().is_ok()
                {
                    true => param.default = Some(literal),
                    false => computed.push(self.assignment(&param.name, &value)),
                }
            }
            def.params.push(param);
        }
        if !computed.is_empty() {
            def.root.enter.get_or_insert_default().splice(..0, computed);
        }
    }

    pub(super) fn translate(
        &mut self,
        text: &Text,
        write: fn(&Types<'a>, &Syntax) -> String,
    ) -> Text {
        let translated = syntax::parse(text).map(|syntax| write(&self.types, &syntax)).unwrap_or_else(|feature| {
            let problem = Diagnostic::new(format!("{feature} is not supported")).at(text.place());
            self.problems.push(problem.help("expressions take numbers, bools, arithmetic, comparisons, `In('id')` and `Math.min`, `max`, `abs` and `pow`"));
            "0".to_owned()
        });
        Text::new(translated, text.place())
    }

    pub(super) fn guard(&mut self, cond: &Text) -> Text {
        let Some(params) = &mut self.sketched else {
            return self.translate(cond, Types::condition);
        };
        let name = cond.replace('`', "'");
        params.insert(name.clone());
        Text::new(format!("`{name}`"), cond.place())
    }
}
