//! YAML and JSON, which share one shape.
//!
//! Text is parsed into [`Node`]s that know their places. `keys` describes each record once, and
//! reading, writing and the JSON Schema all follow from that description.

mod actions;
mod animation;
mod common;
mod decisions;
pub(crate) mod draft;
mod emit;
mod form;
mod keys;
mod node;
mod parse;
mod record;
mod tally;
mod typing;

use demeanor::{ChartDef, Diagnostic, Place, StateDef, def::TransitionDef};
pub(crate) use emit::{quoted, write_inline};
use form::{Definitions, Form, Reading};
pub(crate) use node::{Content, Node};
use parse::Author;
use record::Keys;
use serde_json::json;
pub(crate) use tally::Tally;

use crate::problems::Problems;

pub(crate) fn read(text: &str) -> Result<ChartDef, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let node = parse::parse(text, Author::Person, &mut problems);
    // A slip in the text would show again as a wrong key.
    let def = problems.check().and_then(|()| {
        let def = node.as_ref().map(|node| read_node(node, &mut problems));
        problems.or(def.unwrap_or_default())
    });
    def.map_err(|problems| {
        if !text.contains("createMachine(") && !node.as_ref().is_some_and(is_xstate) {
            return problems;
        }
        let problem = Diagnostic::new("this is an XState machine, which is not read");
        let help =
            "write each state's `on` as a list of `transitions`, as in `- { on: hit, to: dead }`";
        vec![problem.at(problems[0].place).help(help)]
    })
}

fn is_xstate(state: &Node) -> bool {
    let has_map = |key| state.get(key).is_some_and(|it| !it.pairs().is_empty());
    has_map("on")
        || has_map("after")
        || ["always", "invoke", "onDone"].iter().any(|key| state.get(key).is_some())
        || state
            .get("states")
            .is_some_and(|states| states.pairs().iter().any(|(_, it)| is_xstate(it)))
}

pub(crate) fn read_node(node: &Node, problems: &mut Problems) -> ChartDef {
    Keys::new().read(node, &mut Reading { problems, has_base: false })
}

/// Parses a value that stands inside another format, such as in a cell.
pub(crate) fn read_inline(text: &str, place: Option<Place>, problems: &mut Problems) -> Node {
    let mut own = Problems::default();
    let node = parse::parse(text, Author::Person, &mut own)
        .unwrap_or_else(|| Node::new(Content::List([].into())));
    own.or(()).err().into_iter().flatten().for_each(|problem| problems.push(problem.at(place)));
    node.at(place)
}

/// Parses YAML that another program wrote, which may repeat a key.
pub(crate) fn read_foreign(text: &str) -> Result<Node, Diagnostic> {
    let mut problems = Problems::default();
    let node = parse::parse(text, Author::Program, &mut problems);
    problems
        .or(node.unwrap_or_else(|| Node::new(Content::Map([].into()))))
        .map_err(|mut all| all.remove(0))
}

pub(crate) fn chart_keys() -> Vec<&'static str> {
    record::names::<ChartDef>()
}

pub(crate) fn state_keys() -> Vec<&'static str> {
    record::names::<StateDef>()
}

pub(crate) fn transition_keys() -> Vec<&'static str> {
    record::names::<TransitionDef>()
}

pub(crate) fn to_node(def: &ChartDef) -> Node {
    Keys::new().write(def.clone()).unwrap_or_else(|| Node::new(Content::Map([].into())))
}

pub(crate) fn to_yaml(def: &ChartDef) -> String {
    emit::yaml(&to_node(def))
}

pub(crate) fn to_json(def: &ChartDef) -> String {
    emit::printable(&format!("{:#}\n", emit::json(&to_node(def))))
}

pub(crate) fn to_json_line(def: &ChartDef) -> String {
    emit::printable(&emit::json(&to_node(def)).to_string())
}

/// The JSON Schema of chart files, for completion and checking in an editor.
pub fn schema() -> String {
    let mut definitions = Definitions::new();
    let chart = Keys::<ChartDef>::new().schema(&mut definitions);
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Demeanor chart",
        "allOf": [chart],
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}
