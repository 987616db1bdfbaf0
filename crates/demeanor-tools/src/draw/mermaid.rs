//! Writes a diagram as a Mermaid `stateDiagram-v2`.

use demeanor::tooling::Kind;

use super::{
    Diagram, Form,
    words::{printable, wrapped},
};
use crate::nesting::ROOT;

pub(super) fn write(diagram: &Diagram) -> String {
    let mut out = "stateDiagram-v2\n".to_owned();
    // Regions need a state around them.
    match diagram.shapes[ROOT].form {
        Form::State(Kind::Parallel) => add_shape(diagram, ROOT, 1, &mut out),
        _ => add_children(diagram, ROOT, 1, &mut out),
    }
    // Mermaid puts a state wherever it is first named, so arrows follow all states.
    for arrow in
        diagram.arrows.iter().filter(|arrow| diagram.shapes[arrow.from].form != Form::Initial)
    {
        out += &format!("    s{} --> s{}{}\n", arrow.from, arrow.to, label(&arrow.lines));
    }
    out
}

fn add_children(diagram: &Diagram, parent: usize, depth: usize, out: &mut String) {
    let (margin, children) = ("    ".repeat(depth), &diagram.shapes[parent].children);
    let mut has_region = false;
    for &child in children.iter().filter(|&&child| diagram.shapes[child].form != Form::Initial) {
        if diagram.shapes[child].is_region && std::mem::replace(&mut has_region, true) {
            *out += &format!("{margin}--\n");
        }
        add_shape(diagram, child, depth, out);
    }
    let has_mark = |from: usize| {
        diagram.shapes[from].form == Form::Initial && diagram.shapes[from].parent == parent
    };
    for arrow in
        diagram.arrows.iter().take_while(|it| it.links.is_empty()).filter(|it| has_mark(it.from))
    {
        // It cannot lead deeper, so it leads to the child that its target is in.
        let mut lineage =
            std::iter::successors(Some(arrow.to), |&it| Some(diagram.shapes[it].parent));
        let child = lineage.find(|&it| diagram.shapes[it].parent == parent).unwrap_or(arrow.to);
        let deeper = (child != arrow.to).then(|| format!("in {}", diagram.shapes[arrow.to].title));
        *out += &format!(
            "{margin}[*] --> s{child}{}\n",
            label(&Vec::from_iter(deeper.into_iter().chain(arrow.lines.clone())))
        );
    }
}

fn add_shape(diagram: &Diagram, index: usize, depth: usize, out: &mut String) {
    let (margin, shape) = ("    ".repeat(depth), &diagram.shapes[index]);
    let mark = match shape.form {
        Form::State(Kind::History) => "(H) ",
        Form::State(Kind::DeepHistory) => "(H*) ",
        _ if shape.title.trim().is_empty() => "…",
        _ => "",
    };
    *out +=
        &format!("{margin}state \"{}\" as s{index}", escaped(&format!("{mark}{}", shape.title)));
    if shape.children.is_empty() {
        *out += "\n";
        out.extend(
            (!shape.lines.is_empty()).then(|| format!("{margin}s{index}{}\n", label(&shape.lines))),
        );
    } else {
        *out += " {\n";
        add_children(diagram, index, depth + 1, out);
        *out += &format!("{margin}}}\n");
        out.extend(
            (!shape.lines.is_empty())
                .then(|| format!("{margin}note right of s{index}{}\n", label(&shape.lines))),
        );
    }
    if shape.form == Form::State(Kind::Final) {
        *out += &format!("{margin}s{index} --> [*]\n");
    }
}

fn label(lines: &[String]) -> String {
    let lines: Vec<String> = wrapped(lines).iter().map(|line| escaped(line.trim())).collect();
    if lines.is_empty() { String::new() } else { format!(" : {}", lines.join("<br>")) }
}

/// All that could be syntax, Markdown or HTML becomes an entity.
fn escaped(text: &str) -> String {
    let mut previous = ' ';
    let escape = |letter: char| {
        let is_inside = std::mem::replace(&mut previous, letter).is_alphanumeric();
        match letter {
            '_' | '-' | '.' if is_inside => letter.to_string(),
            _ if letter.is_alphanumeric() || " /,=()+".contains(letter) || !letter.is_ascii() => {
                letter.to_string()
            }
            _ => format!("#{};", u32::from(letter)),
        }
    };
    // Mermaid takes "direction LR" for an order wherever it stands.
    printable(text).map(escape).collect::<String>().replace("direction ", "direction#32;")
}
