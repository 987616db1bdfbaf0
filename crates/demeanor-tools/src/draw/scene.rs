//! A diagram as data, for a page that draws it itself.

use std::collections::HashSet;

use demeanor::{Chart, Result, tooling::Outline};
use serde::Serialize;

use super::{
    Diagram, Form,
    layout::lay_out,
    words::{MOST_LINES, printable, wrapped},
};
use crate::nesting::ROOT;

/// For the inspector, which is released together with this crate.
#[doc(hidden)]
#[derive(Serialize)]
pub struct Scene {
    /// A parent comes before what is in it.
    shapes: Vec<Shape>,
    arrows: Vec<Arrow>,
    #[serde(skip)]
    diagram: Diagram,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shape {
    /// A state's own number, or a higher one for a mark.
    number: usize,
    parent: usize,
    form: &'static str,
    title: String,
    rows: Vec<Row>,
    is_region: bool,
    /// Without the states inside it.
    size: (f64, f64),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Arrow {
    from: usize,
    to: usize,
    rows: Vec<Row>,
    transitions: Vec<usize>,
    is_forced: bool,
    size: (f64, f64),
}

#[derive(Serialize)]
struct Row {
    text: String,
    transition: Option<usize>,
}

impl Scene {
    /// `folded` has the paths of states.
    pub fn of(chart: &Chart, folded: &HashSet<String>) -> Self {
        let outline = Outline::of(chart);
        let diagram =
            Diagram::folded(&outline, |state| folded.contains(&outline.path(state)), "always");
        let (mut shapes, mut open) = (Vec::new(), vec![ROOT]);
        while let Some(number) = open.pop() {
            let it = &diagram.shapes[number];
            open.extend(it.children.iter().rev());
            shapes.extend((number != ROOT).then(|| Shape {
                number,
                parent: it.parent,
                form: match it.form {
                    Form::State(_) => "state",
                    Form::Initial => "initial",
                    Form::Any => "any",
                },
                title: printable(&it.title).collect(),
                rows: rows(&it.lines, &it.links),
                is_region: it.is_region,
                size: it.head(),
            }));
        }
        let arrows = diagram.arrows.iter().map(|it| Arrow {
            from: it.from,
            to: it.to,
            rows: rows(&it.lines, &it.links),
            transitions: it.links.clone(),
            is_forced: it.is_forced,
            size: it.label_size(),
        });
        Self { shapes, arrows: arrows.collect(), diagram }
    }

    /// A rectangle for each shape by its number, and a route for each arrow.
    pub fn layout(&self, aspect: f64) -> Result<impl Serialize> {
        lay_out(&self.diagram, aspect)
    }
}

/// The last lines stand for the transitions. All are cut off where a picture cuts them off.
fn rows(lines: &[String], transitions: &[usize]) -> Vec<Row> {
    let (shown, first) = (wrapped(lines), lines.len() - transitions.len());
    let mut rest = &shown[..];
    let rows = lines.iter().take(MOST_LINES).enumerate().map_while(|(at, line)| {
        let length = wrapped(std::slice::from_ref(line)).len().min(rest.len());
        let own = rest.split_off(..length).filter(|it| !it.is_empty())?;
        let text = own.iter().map(|it| printable(it).collect()).collect::<Vec<String>>().join("\n");
        Some(Row { text, transition: at.checked_sub(first).map(|it| transitions[it]) })
    });
    rows.collect()
}
