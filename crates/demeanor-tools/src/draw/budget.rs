//! Limits the work of a layout, which grows with the square of its arrows' total length.

use std::collections::HashMap;

use demeanor::{Diagnostic, Error, ErrorKind, Result};
use merman_layout_elk::{WorkControl, WorkError};
use petgraph::{graph::DiGraph, visit::DfsPostOrder};

use super::Diagram;
use crate::nesting::ROOT;

const MOST_SHAPES_AND_ARROWS: usize = 12_000;
const MOST_CROSSED_ROWS: usize = 100_000;
const MOST_CROSSED_BORDERS: usize = 5_000;
/// A row costs the square of its length, so several rows may add up to one of this length.
const MOST_SIDE_BY_SIDE: usize = 4_000;
/// In the layout's own units, of which each takes a nanosecond or two.
const MOST_WORK: u64 = 6_000_000_000;

/// The work that is left. Counting it, and not the time, gives the same answer on every machine.
pub(super) struct Budget(u64);

impl Budget {
    /// Refuses what would take long even before the layout finds that out.
    pub fn of(diagram: &Diagram) -> Result<Self> {
        let shapes: usize = diagram.shapes.iter().map(|it| it.children.len()).sum();
        if shapes + 1 + diagram.arrows.len() > MOST_SHAPES_AND_ARROWS {
            return Err(refuse(&format!(
                "a picture holds at most {MOST_SHAPES_AND_ARROWS} states and arrows"
            )));
        }
        let spans: Vec<Span> =
            diagram.arrows.iter().map(|it| span(diagram, it.from, it.to)).collect();
        let siblings: Vec<(u32, u32)> = spans.iter().filter_map(|it| it.siblings).collect();
        let rows = rows(diagram, &siblings);
        let crossed_rows =
            siblings.iter().map(|&(a, b)| rows[a as usize].abs_diff(rows[b as usize]));
        let mut lengths = HashMap::<_, usize>::new();
        for (shape, row) in diagram.shapes.iter().zip(&rows) {
            *lengths.entry((shape.parent, row)).or_default() += 1;
        }
        if lengths.values().map(|it| it * it).sum::<usize>() > MOST_SIDE_BY_SIDE.pow(2) {
            Err(refuse(&format!("a picture holds about {MOST_SIDE_BY_SIDE} states side by side")))
        } else if crossed_rows.sum::<usize>() > MOST_CROSSED_ROWS
            || spans.iter().map(|it| it.borders).sum::<usize>() > MOST_CROSSED_BORDERS
        {
            Err(Self::refusal())
        } else {
            Ok(Self(MOST_WORK))
        }
    }

    pub fn refusal() -> Error {
        refuse("the chart is too large or too tangled for a picture")
    }
}

impl WorkControl for Budget {
    fn check(&mut self, units: usize) -> Result<(), WorkError> {
        if units as u64 <= self.0 { Ok(()) } else { Err(WorkError::Interrupted) }
    }

    fn charge(&mut self, units: usize) -> Result<(), WorkError> {
        self.check(units).map(|()| self.0 -= units as u64)
    }
}

fn refuse(message: &str) -> Error {
    let problem = Diagnostic::new(message).help("draw `.dot` or `.mmd` instead");
    Error::new(ErrorKind::InvalidChart, [problem])
}

/// About which row each shape gets, if it is below the siblings that lead to it.
fn rows(diagram: &Diagram, arrows: &[(u32, u32)]) -> Vec<usize> {
    let graph = DiGraph::<(), ()>::from_edges(arrows);

    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for start in graph.node_indices() {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    let (mut rows, mut is_placed) = (vec![0; diagram.shapes.len()], vec![false; order.len()]);
    for &shape in order.iter().rev() {
        is_placed[shape.index()] = true;
        for target in graph.neighbors(shape).filter(|target| !is_placed[target.index()]) {
            rows[target.index()] = usize::max(rows[target.index()], rows[shape.index()] + 1);
        }
    }
    rows
}

/// The way of an arrow through the nesting.
struct Span {
    /// The two siblings that are, or hold, its ends.
    siblings: Option<(u32, u32)>,
    /// How many states it leaves or enters on the way.
    borders: usize,
}

fn span(diagram: &Diagram, a: usize, b: usize) -> Span {
    let from_top = |shape| {
        let parent = |&shape: &usize| (shape != ROOT).then(|| diagram.shapes[shape].parent);
        let mut lineage: Vec<usize> = std::iter::successors(Some(shape), parent).collect();
        lineage.reverse();
        lineage
    };
    let (a, b) = (from_top(a), from_top(b));
    let shared = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    Span {
        siblings: a.get(shared).zip(b.get(shared)).map(|(&a, &b)| (a as u32, b as u32)),
        borders: (a.len() + b.len()).saturating_sub(2 * shared + 2),
    }
}
