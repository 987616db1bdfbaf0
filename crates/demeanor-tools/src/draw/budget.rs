//! Limits the work of a layout, which grows with the square of its arrows' total length.

use demeanor::{Diagnostic, Error, ErrorKind, Result};
use merman_layout_elk::{WorkControl, WorkError};
use petgraph::{graph::DiGraph, visit::DfsPostOrder};

use super::Diagram;
use crate::nesting::ROOT;

const MOST_SHAPES_AND_ARROWS: usize = 12_000;
const MOST_CROSSED_ROWS: usize = 100_000;
/// In the layout's own units, of which each takes a nanosecond or two.
const MOST_WORK: u64 = 6_000_000_000;

/// The work that is left. Counting it, and not the time, gives the same answer on every machine.
pub(super) struct Budget(u64);

impl Budget {
    /// Refuses what would take long even before the layout finds that out.
    pub fn of(diagram: &Diagram) -> Result<Self> {
        if diagram.shapes.len() + diagram.arrows.len() > MOST_SHAPES_AND_ARROWS {
            Err(refuse(&format!(
                "a picture holds at most {MOST_SHAPES_AND_ARROWS} states and arrows"
            )))
        } else if crossed_rows(diagram) > MOST_CROSSED_ROWS {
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

/// About how many rows all arrows cross, if each shape is below the siblings that lead to it.
fn crossed_rows(diagram: &Diagram) -> usize {
    let mut graph = DiGraph::<(), ()>::new();
    graph.extend_with_edges(
        diagram.arrows.iter().filter_map(|it| siblings(diagram, it.from, it.to)),
    );

    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for start in graph.node_indices() {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    let (mut rows, mut is_placed) = (vec![0; order.len()], vec![false; order.len()]);
    for &shape in order.iter().rev() {
        is_placed[shape.index()] = true;
        for target in graph.neighbors(shape).filter(|target| !is_placed[target.index()]) {
            rows[target.index()] = usize::max(rows[target.index()], rows[shape.index()] + 1);
        }
    }
    graph
        .raw_edges()
        .iter()
        .map(|it| rows[it.source().index()].abs_diff(rows[it.target().index()]))
        .sum()
}

/// The two siblings that are, or hold, these shapes.
fn siblings(diagram: &Diagram, a: usize, b: usize) -> Option<(u32, u32)> {
    let from_top = |shape| {
        let parent = |&shape: &usize| (shape != ROOT).then(|| diagram.shapes[shape].parent);
        std::iter::successors(Some(shape), parent).collect::<Vec<_>>().into_iter().rev()
    };
    from_top(a).zip(from_top(b)).find(|(a, b)| a != b).map(|(a, b)| (a as u32, b as u32))
}
