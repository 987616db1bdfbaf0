//! Writes a diagram that has been laid out as SVG.

use demeanor::tooling::Kind;

use super::{
    Arrow, Diagram, Form, Shape,
    layout::{LINE_HEIGHT, Layout, MARK_WIDTH, PADDING, Rect, Route, TITLE_HEIGHT, title_width},
    words::{printable, wrapped},
};
use crate::nesting::ROOT;

const MARGIN: f64 = 20.0;
const CORNER: f64 = 8.0;
const TIP: f64 = 8.0;

pub(super) fn write(diagram: &Diagram, layout: &Layout) -> String {
    let root = &diagram.shapes[ROOT];
    let is_parallel = root.form == Form::State(Kind::Parallel);
    let heading = format!("{}{}", root.title, if is_parallel { " (parallel)" } else { "" });
    let Rect { x, y, width, height } = bounds(layout, heading.trim());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"{x:.0} {y:.0} {width:.0} {height:.0}\">\n<style>\n{}</style>\n\
         <rect class=\"paper\" x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\"/>\n",
        include_str!("style.css"),
    );
    svg += &format!(
        "<text class=\"heading\" x=\"{:.0}\" y=\"{:.0}\">{}</text>\n",
        x + MARGIN,
        y + MARGIN + 14.0,
        escaped(heading.trim())
    );
    svg.extend(
        diagram
            .shapes
            .iter()
            .zip(&layout.shapes)
            .enumerate()
            .skip(1)
            .map(|(at, (it, &rect))| shape(at, it, rect)),
    );
    let arrows = || diagram.arrows.iter().zip(&layout.arrows);
    svg.extend(arrows().map(|(it, route)| arrow(it, route)));
    // Labels come last, so that no line runs over one.
    svg.extend(arrows().filter_map(|(it, route)| Some(label(it, route.label?))));
    svg + "</svg>\n"
}

fn bounds(layout: &Layout, heading: &str) -> Rect {
    let rects =
        layout.shapes[1..].iter().chain(layout.arrows.iter().flat_map(|route| &route.label));
    let corners = rects.flat_map(|it| [(it.x, it.y), (it.x + it.width, it.y + it.height)]);
    let points: Vec<(f64, f64)> =
        corners.chain(layout.arrows.iter().flat_map(|it| it.points.clone())).collect();
    let span = |axis: fn(&(f64, f64)) -> f64| {
        let end = |pick: fn(f64, f64) -> f64| points.iter().map(axis).reduce(pick).unwrap_or(0.0);
        (end(f64::min) - MARGIN, end(f64::max) - end(f64::min) + 2.0 * MARGIN)
    };
    let ((x, width), (y, height)) = (span(|point| point.0), span(|point| point.1));
    let room = if heading.is_empty() { 0.0 } else { TITLE_HEIGHT };
    Rect {
        x,
        y: y - room,
        width: width.max(1.3 * title_width(heading) + 2.0 * MARGIN),
        height: height + room,
    }
}

fn shape(index: usize, shape: &Shape, Rect { x, y, width, height }: Rect) -> String {
    let is_bare = shape.children.is_empty() && shape.lines.is_empty();
    let middle = y + if is_bare { height } else { TITLE_HEIGHT } / 2.0;
    let circle = |class: &str, x: f64, y: f64, radius: f64| {
        format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>")
    };
    let class = match shape.form {
        Form::Initial => return circle("dot", x + width / 2.0, y + height / 2.0, 7.0) + "\n",
        Form::Any => "any".to_owned(),
        Form::State(_) => {
            let (size, region) = (
                if shape.children.is_empty() { "leaf" } else { "group" },
                if shape.is_region { " region" } else { "" },
            );
            format!("state {size}{region}\" data-state=\"{index}")
        }
    };
    let mark_x = x + PADDING + 8.0;
    let letter = |letters: &str| {
        format!(
            "<text class=\"letter\" x=\"{mark_x:.1}\" y=\"{:.1}\" text-anchor=\"middle\">{letters}</text>",
            middle + 3.2
        )
    };
    let mark = match shape.form {
        Form::State(Kind::Final) => {
            circle("ring", mark_x, middle, 8.0) + &circle("dot", mark_x, middle, 4.5)
        }
        Form::State(Kind::History) => circle("ring", mark_x, middle, 9.5) + &letter("H"),
        Form::State(Kind::DeepHistory) => circle("ring", mark_x, middle, 9.5) + &letter("H*"),
        _ => String::new(),
    };
    let is_centred = is_bare && !shape.has_mark();
    let (title_x, anchor) = match is_centred {
        true => (x + width / 2.0, "middle"),
        false => (x + PADDING + if shape.has_mark() { MARK_WIDTH } else { 0.0 }, "start"),
    };
    let rule = match shape.lines.is_empty() {
        true => String::new(),
        false => format!("<path class=\"rule\" d=\"M{x:.1} {:.1}h{width:.1}\"/>", y + TITLE_HEIGHT),
    };
    format!(
        "<g class=\"{class}\"><rect class=\"box\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{CORNER}\"/>\
         {mark}{rule}<text x=\"{title_x:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\">{}</text>{}</g>\n",
        middle + 5.0,
        escaped(&shape.title),
        lines(&shape.lines, x + PADDING, y + TITLE_HEIGHT + PADDING / 2.0),
    )
}

fn arrow(arrow: &Arrow, route: &Route) -> String {
    let towards = |(x, y): (f64, f64), (to_x, to_y): (f64, f64), distance: f64| {
        let length = (to_x - x).hypot(to_y - y).max(1e-9);
        let share = distance.min(length / 2.0) / length;
        (x + (to_x - x) * share, y + (to_y - y) * share)
    };
    let mut points = route.points.clone();
    points.dedup_by(|a, b| (a.0 - b.0).hypot(a.1 - b.1) < 0.5);
    let &[(start_x, start_y), .., _] = &points[..] else { return String::new() };
    let (before, end) = (points[points.len() - 2], points[points.len() - 1]);
    let mut path = format!("M{start_x:.1} {start_y:.1}");
    for &[from, (x, y), to] in points.array_windows() {
        let ((in_x, in_y), (out_x, out_y)) =
            (towards((x, y), from, CORNER), towards((x, y), to, CORNER));
        path += &format!("L{in_x:.1} {in_y:.1}Q{x:.1} {y:.1} {out_x:.1} {out_y:.1}");
    }
    let (neck_x, neck_y) = towards(end, before, TIP / 2.0);
    let angle = (end.1 - before.1).atan2(end.0 - before.0).to_degrees();
    format!(
        "<g class=\"arrow{}\"{}><path class=\"line\" d=\"{path}L{neck_x:.1} {neck_y:.1}\"/>\
         <path class=\"tip\" d=\"M0 0L-{TIP} 4V-4Z\" transform=\"translate({:.1} {:.1}) rotate({angle:.0})\"/></g>\n",
        if arrow.is_forced { " forced" } else { "" },
        links(arrow),
        end.0,
        end.1,
    )
}

fn label(arrow: &Arrow, Rect { x, y, width, height }: Rect) -> String {
    let plate = format!(
        "<rect class=\"label\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"4\"/>"
    );
    format!("<g{}>{plate}{}</g>\n", links(arrow), lines(&arrow.lines, x + 4.0, y + 2.0))
}

fn links(arrow: &Arrow) -> String {
    let numbers: Vec<String> = arrow.links.iter().map(usize::to_string).collect();
    format!(" data-transitions=\"{}\" data-to=\"{}\"", numbers.join(" "), arrow.to)
}

/// What is cut off can be read in a tooltip.
fn lines(lines: &[String], x: f64, top: f64) -> String {
    let shown = wrapped(lines);
    let text = |(row, line): (usize, &String)| {
        format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\">{}</text>",
            top + row as f64 * LINE_HEIGHT + 11.0,
            escaped(line)
        )
    };
    let tooltip = shown.last().filter(|last| *last == "…").map(|_| {
        format!(
            "<title>{}</title>",
            lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\n")
        )
    });
    let all: String = tooltip.into_iter().chain(shown.iter().enumerate().map(text)).collect();
    if all.is_empty() { all } else { format!("<g class=\"lines\">{all}</g>") }
}

fn escaped(text: &str) -> String {
    printable(text)
        .collect::<String>()
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
