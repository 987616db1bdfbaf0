//! Reads W3C SCXML, as far as it needs no scripts, strings or other sessions.

mod actions;
mod data;
mod expression;
mod places;
mod states;

use std::collections::HashSet;

use demeanor::{ChartDef, Diagnostic, Place, def::Text, limits};
use places::Places;
use roxmltree::{Document, Node};

use crate::problems::Problems;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

pub(crate) fn read(text: &str) -> Result<ChartDef, Vec<Diagnostic>> {
    check_namespaces(text)?;
    let document = Document::parse(text).map_err(|error| {
        let place = Place { line: error.pos().row, column: error.pos().col, width: 1 };
        let message = error.to_string().replace(&format!(" at {}", error.pos()), "");
        let help = "check the tags and quotes; inside an attribute, write `&lt;` and `&amp;`";
        vec![Diagnostic::new(format!("this is not readable XML: {message}")).at(place).help(help)]
    })?;
    let root = document.root_element();
    let mut reader =
        Reader { places: Places::new(text), ids: HashSet::new(), problems: Problems::default() };
    let mut def = ChartDef::default();
    if name(root) == Some("scxml") {
        def.name = reader.attribute(root, "name");
        def.root = reader.state(root, 0);
        reader.data(root, &mut def);
    } else {
        reader.refuse(
            root,
            "the document is not `<scxml>`",
            &format!("its namespace is `{NAMESPACE}`"),
        );
    }
    reader.problems.or(def)
}

/// The XML parser compares each prefix with all the others.
fn check_namespaces(text: &str) -> Result<(), Vec<Diagnostic>> {
    const MOST: usize = 256;
    let prefixes = text.split("xmlns:").skip(1).filter_map(|rest| rest.split('=').next());
    if prefixes.collect::<HashSet<_>>().len() <= MOST {
        return Ok(());
    }
    let problem =
        Diagnostic::new(format!("the document has more than the limit of {MOST} namespaces"));
    Err(vec![problem.help("remove the `xmlns:` attributes that it does not use")])
}

struct Reader<'a> {
    places: Places<'a>,
    ids: HashSet<String>,
    problems: Problems,
}

/// An element's name, unless it is another vocabulary's, such as an editor's notes on layout.
fn name<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let is_ours =
        node.is_element() && node.tag_name().namespace().is_none_or(|uri| uri == NAMESPACE);
    is_ours.then(|| node.tag_name().name())
}

fn elements<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = (&'a str, Node<'a, 'i>)> {
    node.children().filter_map(|child| Some((name(child)?, child)))
}

impl Reader<'_> {
    fn place(&self, node: Node) -> Place {
        let start = node.range().start;
        Place {
            width: node.tag_name().name().chars().count() as u32 + 1,
            ..self.places.of(start..start)
        }
    }

    fn attribute(&self, node: Node, name: &str) -> Option<Text> {
        let attribute =
            node.attributes().find(|other| other.namespace().is_none() && other.name() == name)?;
        Some(Text::new(attribute.value(), self.places.of(attribute.range_value())))
    }

    fn required(&mut self, node: Node, name: &str) -> Text {
        self.attribute(node, name).unwrap_or_else(|| {
            self.refuse(
                node,
                &format!("`<{}>` needs `{name}`", node.tag_name().name()),
                "add the attribute",
            );
            Text::new("0", self.place(node))
        })
    }

    /// An attribute that lists names between spaces.
    fn list(&self, node: Node, name: &str) -> Vec<Text> {
        let list = self.attribute(node, name).unwrap_or_default();
        list.split_whitespace().map(|item| Text::new(item, list.place())).collect()
    }

    /// Refuses every other attribute, since one that is passed over could change the meaning.
    /// Returns whether there was none.
    fn allow(&mut self, node: Node, known: &[&str]) -> bool {
        let mut others = node
            .attributes()
            .filter(|other| other.namespace().is_none() && !known.contains(&other.name()));
        let Some(other) = others.next() else { return true };
        let mut problem = Diagnostic::unknown("attribute", other.name(), known.iter().copied());
        problem.message =
            format!("`{}` on `<{}>` is not supported", other.name(), node.tag_name().name());
        self.problems.push(problem.at(self.places.of(other.range_qname())));
        false
    }

    fn refuse(&mut self, node: Node, message: &str, help: &str) {
        self.problems.push(Diagnostic::new(message).at(self.place(node)).help(help));
    }

    fn refuse_element(&mut self, node: Node) {
        let (element, parent) = (
            node.tag_name().name(),
            node.parent_element().map_or("", |parent| parent.tag_name().name()),
        );
        let help = match element {
            "script" | "foreach" => "write it with `<assign>` and `<if>`, or do it in the game",
            "invoke" => "nest the other chart's states, or run it from the game",
            "donedata" | "param" | "content" => "pass the values in `<data>`",
            _ => "check its spelling and its place",
        };
        self.refuse(node, &format!("`<{element}>` in `<{parent}>` is not supported"), help);
    }

    fn refuse_children(&mut self, node: Node) {
        node.children().filter(Node::is_element).for_each(|child| self.refuse_element(child));
    }

    /// Keeps the reader's own recursion bounded.
    fn is_too_deep(&mut self, node: Node, depth: usize, limit: usize) -> bool {
        if depth > limit {
            let message =
                format!("`<{}>` is nested more than {limit} levels deep", node.tag_name().name());
            self.refuse(
                node,
                &message,
                &format!("states nest at most {} levels deep", limits::STATE_DEPTH),
            );
        }
        depth > limit
    }
}
