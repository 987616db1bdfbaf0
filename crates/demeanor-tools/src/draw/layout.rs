//! Gives each shape and arrow its place.

use demeanor::{Result, tooling::Kind};
use merman_layout_elk::{
    self as elk,
    CycleBreakingStrategy::{DepthFirst, Greedy},
    Direction::{Down, Right},
};
use serde::Serialize;
use unicode_width::UnicodeWidthChar;

use super::{Arrow, Diagram, Form, Shape, budget::Budget, words::wrapped};
use crate::nesting::ROOT;

pub(super) const TITLE_SIZE: f64 = 14.0;
pub(super) const TITLE_HEIGHT: f64 = 32.0;
pub(super) const LINE_SIZE: f64 = 11.0;
pub(super) const LINE_HEIGHT: f64 = 15.0;
pub(super) const PADDING: f64 = 12.0;
/// The room for a history or final mark before a title.
pub(super) const MARK_WIDTH: f64 = 26.0;

const ARROW_GAP: f64 = 10.0;

/// Keeping to the file's order takes cubic time in the arrows that run side by side.
const MOST_ORDERED_ARROWS: usize = 400;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Route {
    pub points: Vec<(f64, f64)>,
    pub label: Option<Rect>,
}

#[derive(Serialize)]
pub(super) struct Layout {
    pub shapes: Vec<Rect>,
    pub arrows: Vec<Route>,
}

/// No font is at hand, so this takes each character to be as wide as it is likely to get.
pub(super) fn title_width(title: &str) -> f64 {
    let ems = title.chars().map(|letter| match letter {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '-' | '.' => 0.45,
        'm' | 'w' | 'M' | 'W' => 1.05,
        'A'..='Z' => 0.8,
        _ => [0.0, 0.69, 1.05][letter.width().unwrap_or(1).min(2)],
    });
    ems.sum::<f64>() * TITLE_SIZE
}

/// The width and height of lines in a font of fixed width.
pub(super) fn block(lines: &[String]) -> (f64, f64) {
    let ems = |line: &String| {
        line.chars().map(|it| [0.0, 0.61, 1.05][it.width().unwrap_or(1).min(2)]).sum::<f64>()
    };
    (lines.iter().map(ems).fold(0.0, f64::max) * LINE_SIZE, lines.len() as f64 * LINE_HEIGHT)
}

impl Shape {
    pub(super) fn has_mark(&self) -> bool {
        matches!(self.form, Form::State(Kind::Final | Kind::History | Kind::DeepHistory))
    }

    /// The size of its title and lines.
    pub(super) fn head(&self) -> (f64, f64) {
        let (width, height) = block(&wrapped(&self.lines));
        let title = title_width(&self.title) + if self.has_mark() { MARK_WIDTH } else { 0.0 };
        match self.form {
            Form::Initial => (14.0, 14.0),
            _ if self.lines.is_empty() => (title.max(40.0) + 2.0 * PADDING, TITLE_HEIGHT),
            _ => (title.max(width) + 2.0 * PADDING, TITLE_HEIGHT + height + PADDING),
        }
    }
}

impl Arrow {
    pub(super) fn label_size(&self) -> (f64, f64) {
        let (width, height) = block(&wrapped(&self.lines));
        (width + 8.0, height + 4.0)
    }
}

/// Tries it downwards and sideways, and takes the one that a space of this aspect shows larger.
pub(super) fn lay_out(diagram: &Diagram, aspect: f64) -> Result<Layout> {
    let mut budget = Budget::of(diagram)?;
    let mut flow =
        |direction, cycle_breaking| flow(diagram, direction, cycle_breaking, &mut budget);
    let shrinkage = |layout: &Layout| {
        let reach =
            layout.shapes.iter().map(|it| ((it.x + it.width) / aspect).max(it.y + it.height));
        reach.fold(0.0, f64::max)
    };
    match flow(Down, DepthFirst) {
        Some(down) => {
            let right = flow(Right, DepthFirst);
            Ok(right.filter(|right| shrinkage(right) < shrinkage(&down)).unwrap_or(down))
        }
        // This keeps less to the file's order, and gives a tangle shorter arrows.
        None => flow(Down, Greedy).ok_or_else(Budget::refusal),
    }
}

fn flow(
    diagram: &Diagram,
    direction: elk::Direction,
    cycle_breaking: elk::CycleBreakingStrategy,
    budget: &mut Budget,
) -> Option<Layout> {
    let mut graph = elk::Graph { id: "root".to_owned(), direction, ..elk::Graph::default() };
    graph.spacing = elk::Spacing { node_node: 28.0, layer_layer: 28.0, ..graph.spacing };
    graph.options.layered.cycle_breaking = cycle_breaking;
    let mut sizes: Vec<(f64, f64)> = diagram.shapes.iter().map(Shape::head).collect();
    // A side that many arrows meet is made long enough to tell them apart.
    let mut ends = vec![0.0; sizes.len()];
    for end in diagram.arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]) {
        ends[end] += ARROW_GAP;
        let (width, height) = &mut sizes[end];
        let side = if direction == Down { width } else { height };
        if diagram.shapes[end].children.is_empty() && diagram.shapes[end].form != Form::Initial {
            *side = side.max(ends[end] + PADDING);
        }
    }
    if diagram.arrows.len() > MOST_ORDERED_ARROWS {
        graph.options.layered.consider_model_order = false;
        graph.options.layered.model_order = elk::ModelOrderStrategy::None;
    }
    add_children(diagram, ROOT, &sizes, &mut graph.nodes);
    graph.edges.extend(diagram.arrows.iter().enumerate().map(|(index, arrow)| {
        let (width, height) = arrow.label_size();
        elk::Edge {
            id: format!("e{index}"),
            source: arrow.from.to_string(),
            target: arrow.to.to_string(),
            label: (!arrow.lines.is_empty()).then_some(elk::Label { width, height }),
            terminal_labels: Vec::new(),
            minlen: 1,
            inside_self_loops_yo: false,
        }
    }));
    let result = elk::layout_with_work_control(&graph, budget).ok()?;

    let (shapes, arrows) =
        (vec![Rect::default(); diagram.shapes.len()], vec![Route::default(); diagram.arrows.len()]);
    let mut layout = Layout { shapes, arrows };
    for elk::NodeLayout { id, x, y, width, height } in result.nodes {
        // These are placed by their centres.
        let rect = Rect { x: x - width / 2.0, y: y - height / 2.0, width, height };
        id.parse().into_iter().for_each(|at: usize| layout.shapes[at] = rect);
    }
    for edge in result.edges {
        let label = edge.labels.first().map(|it| Rect {
            x: it.x,
            y: it.y,
            width: it.width,
            height: it.height,
        });
        let route =
            Route { points: edge.points.iter().map(|point| (point.x, point.y)).collect(), label };
        if let Ok(at) = edge.id[1..].parse::<usize>() {
            layout.arrows[at] = route;
        }
    }
    Some(layout)
}

fn add_children(
    diagram: &Diagram,
    parent: usize,
    sizes: &[(f64, f64)],
    nodes: &mut Vec<elk::Node>,
) {
    for &index in &diagram.shapes[parent].children {
        let shape = &diagram.shapes[index];
        let ((width, height), is_group) = (sizes[index], !shape.children.is_empty());
        nodes.push(elk::Node {
            id: index.to_string(),
            kind: if is_group { elk::NodeKind::Group } else { elk::NodeKind::Leaf },
            label_text: None,
            container: elk::ContainerNodeOptions::default(),
            width,
            height,
            parent: (parent != ROOT).then(|| parent.to_string()),
            direction: None,
            hierarchy_handling: None,
            layer_constraint: None,
            port_alignment: None,
            label: is_group.then_some(elk::Label { width, height: height - PADDING }),
        });
        add_children(diagram, index, sizes, nodes);
    }
}
