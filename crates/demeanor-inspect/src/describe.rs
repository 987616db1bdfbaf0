//! What the page needs to know of a chart, once.

use demeanor::{
    Chart, ChartDef, NodeDef, Value,
    def::NodeKind,
    tooling::{ChartAccess, Outline},
};

use serde_json::{Value as Json, json};

use crate::problem::Problem;

pub(crate) fn chart(chart: &Chart) -> Json {
    let outline = Outline::of(chart);
    let states = outline.states.iter().enumerate().map(|(index, state)| {
        let mut nodes = Vec::new();
        state.def.tree.iter().for_each(|root| add_nodes(root, 0, &mut nodes));
        json!({ "name": state.def.name.as_str(), "path": outline.path(index), "parent": state.parent, "end": state.end, "type": state.def.kind.as_deref(), "nodes": nodes })
    });
    let transitions = outline.links.iter().enumerate().map(|(index, link)| {
        let position = index - outline.states[link.source].links.start;
        json!({ "source": link.source, "position": position, "targets": link.ways.iter().flat_map(|way| &way.targets).collect::<Vec<_>>() })
    });
    let events = chart.events().map(|event| {
        json!({ "name": event.name(), "fields": event.fields().map(|(name, it)| variable(name, it, event.values_of(name))).collect::<Vec<_>>() })
    });

    json!({
        "key": chart.serial(),
        "name": chart.def().name.as_deref(),
        "states": states.collect::<Vec<_>>(),
        "transitions": transitions.collect::<Vec<_>>(),
        "events": events.collect::<Vec<_>>(),
        "params": chart.params().map(|param| variable(param.name(), param.default(), param.values())).collect::<Vec<_>>(),
        "guards": chart.guards().map(|guard| guard.name()).collect::<Vec<_>>(),
        "clips": chart.clips().map(|clip| clip.name()).collect::<Vec<_>>(),
        "actions": chart.actions().map(|it| it.name()).collect::<Vec<_>>(),
        "tasks": chart.tasks().map(|it| it.name()).collect::<Vec<_>>(),
        "tags": chart.tags().map(|it| it.name()).collect::<Vec<_>>(),
    })
}

/// `written` is the definition that the chart was compiled from, if that is at hand.
pub(crate) fn findings(chart: &Chart, written: Option<&ChartDef>) -> Vec<Problem> {
    let outline = Outline::of(chart);
    let findings = demeanor_tools::check_chart(chart, written.unwrap_or(chart.def())).into_iter();
    // A compiled chart has its templates written out, so its states do repeat each other.
    let findings = findings.filter(|it| written.is_some() || it.code != "similar-states");
    let located = findings.map(|finding| {
        let (place, problem) =
            (finding.problem.place, Problem::of(finding.problem, &chart.def().files));
        let state = chart
            .follow(problem.state.as_deref().unwrap_or_default(), None)
            .map_or(0, |it| it.index());
        let position = outline.states[state].def.transitions.iter().position(|it| {
            let lists = [&it.on, &it.to, &it.at].into_iter().flatten();
            let keys = [&it.guard, &it.after, &it.before, &it.every, &it.held, &it.push, &it.pop]
                .into_iter()
                .flatten();
            let last = lists
                .chain(keys)
                .filter_map(|text| text.place())
                .map(|it| demeanor::Place { column: it.column + it.width, ..it })
                .max();
            place.is_some() && it.start.place() <= place && place <= last
        });
        Problem { position, ..problem }
    });
    located.collect()
}

fn variable<'a>(name: &str, default: Value, values: impl Iterator<Item = &'a str>) -> Json {
    let values: Vec<&str> = values.collect();
    let named = default.as_int().and_then(|index| values.get(index as usize));
    let spelt = named.map_or(default.to_string(), |name| name.to_string());
    json!({ "name": name, "type": default.ty().to_string(), "default": spelt, "values": values })
}

fn add_nodes(node: &NodeDef, depth: usize, nodes: &mut Vec<Json>) {
    let actions = || node.actions.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
    let value = if node.kind == NodeKind::Do { actions() } else { node.value.to_string() };
    nodes.push(json!({ "depth": depth, "kind": node.kind.key(), "value": value }));
    node.children.iter().for_each(|child| add_nodes(child, depth + 1, nodes));
}
