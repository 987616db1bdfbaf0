//! YAML and JSON, which share one shape.
//!
//! Text is parsed into [`Node`]s that know their places. `keys` describes each record once, and
//! reading, writing and the JSON Schema all follow from that description.

mod animation;
mod decisions;
mod emit;
mod form;
mod keys;
mod parse;
mod record;

use std::rc::Rc;

use demeanor::{ChartDef, Diagnostic, Place, def::Text};
use form::Form;
use record::{Definitions, Keys};
use serde_json::json;

use crate::error::Problems;

#[derive(Clone)]
struct Node {
    place: Option<Place>,
    content: Content,
}

/// Children are shared, so that an alias costs nothing until it is read.
#[derive(Clone)]
enum Content {
    /// `is_bare` if it has no quotes, so that it may be a number, a bool or null.
    Scalar {
        text: Rc<str>,
        is_bare: bool,
    },
    List(Rc<[Node]>),
    Map(Rc<[(Text, Node)]>),
}

impl Node {
    fn new(content: Content) -> Self {
        Self { place: None, content }
    }

    fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, is_bare: true } if ["", "~", "null", "Null", "NULL"].contains(&&**text))
    }

    fn problem(&self, expected: &str) -> Diagnostic {
        let found = match &self.content {
            _ if self.is_null() => "nothing".to_owned(),
            Content::Scalar { text, .. } => {
                format!("`{}`", text.chars().take(40).collect::<String>())
            }
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "keys".to_owned(),
        };
        Diagnostic::new(format!("expected {expected}, found {found}")).at(self.place)
    }
}

pub(crate) fn read(text: &str) -> Result<ChartDef, Vec<Diagnostic>> {
    let mut problems = Problems::default();
    let node = parse::parse(text, &mut problems);
    let def = node.map(|node| Keys::<ChartDef>::new().read(&node, &mut problems));
    problems.or(def.unwrap_or_default())
}

fn to_node(def: &ChartDef) -> Node {
    Keys::new().write(def.clone()).unwrap_or_else(|| Node::new(Content::Map([].into())))
}

pub(crate) fn to_yaml(def: &ChartDef) -> String {
    emit::yaml(&to_node(def))
}

pub(crate) fn to_json(def: &ChartDef) -> String {
    format!("{:#}\n", to_json_value(def))
}

pub(crate) fn to_json_value(def: &ChartDef) -> serde_json::Value {
    emit::json(&to_node(def))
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
