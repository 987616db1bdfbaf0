//! Writes a diagram for Graphviz.

use demeanor::tooling::Kind;

use super::{
    Diagram, Form,
    words::{printable, wrapped},
};
use crate::nesting::ROOT;

pub(super) fn write(diagram: &Diagram) -> String {
    let mut out = format!(
        "digraph {{\n  graph [label={}, labelloc=t, labeljust=l, compound=true, fontname=\"Helvetica\"];\n  \
         node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3ff\", color=\"#4a68b5\", fontname=\"Helvetica\"];\n  \
         edge [color=\"#59647d\", fontname=\"Helvetica\", fontsize=10];\n",
        label(&diagram.shapes[ROOT].title, &[]),
    );
    add_children(diagram, ROOT, 1, &mut out);
    let is_around = |outer: usize, inner: usize| {
        std::iter::successors(Some(inner), |&it| (it != ROOT).then(|| diagram.shapes[it].parent))
            .any(|it| it == outer)
    };
    for arrow in &diagram.arrows {
        let ends = [("ltail", arrow.from, arrow.to), ("lhead", arrow.to, arrow.from)];
        let borders = ends.into_iter().filter(|&(_, own, other)| {
            !diagram.shapes[own].children.is_empty() && !is_around(own, other)
        });
        let mut keys: String =
            borders.map(|(key, group, _)| format!(", {key}=cluster_{group}")).collect();
        keys += if arrow.is_forced { ", color=\"#c2410c\", penwidth=2" } else { "" };
        out += &format!(
            "  s{} -> s{} [label={}{keys}];\n",
            arrow.from,
            arrow.to,
            label("", &arrow.lines)
        );
    }
    out + "}\n"
}

fn add_children(diagram: &Diagram, parent: usize, depth: usize, out: &mut String) {
    let margin = "  ".repeat(depth);
    for &index in &diagram.shapes[parent].children {
        let shape = &diagram.shapes[index];
        let (mark, keys) = match shape.form {
            Form::Initial => ("", ", shape=point, width=0.18, color=black, fillcolor=black"),
            Form::Any => ("", ", style=\"rounded,dotted\""),
            Form::State(Kind::Final) => ("", ", peripheries=2"),
            Form::State(Kind::History) => ("(H) ", ", shape=ellipse"),
            Form::State(Kind::DeepHistory) => ("(H*) ", ", shape=ellipse"),
            Form::State(_) if shape.is_region => ("", ", style=\"rounded,dashed\""),
            Form::State(_) => ("", ""),
        };
        let label = label(&format!("{mark}{}", shape.title), &shape.lines);
        if shape.children.is_empty() {
            *out += &format!("{margin}s{index} [label={label}{keys}];\n");
            continue;
        }
        // An arrow needs a node, and is then cut off at the cluster's border.
        *out += &format!(
            "{margin}subgraph cluster_{index} {{\n{margin}  graph [label={label}, color=\"#9aa4ba\", style=rounded{keys}];\n\
             {margin}  s{index} [shape=point, style=invis];\n"
        );
        add_children(diagram, index, depth + 1, out);
        *out += &format!("{margin}}}\n");
    }
}

fn label(title: &str, lines: &[String]) -> String {
    let escaped = |text: &str| {
        printable(text)
            .collect::<String>()
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    let lines: String =
        wrapped(lines).iter().map(|line| format!(" {}\\l", escaped(line))).collect();
    format!(
        "\"{}{}{lines}\"",
        escaped(title),
        if title.is_empty() || lines.is_empty() { "" } else { "\\n" }
    )
}
