//! One layer's states and sub-machines.

use std::collections::{HashMap, HashSet};

use demeanor::{
    Diagnostic, StateDef,
    def::{InitialDef, Text, TransitionDef, VariableDef},
    limits,
};

use super::{Reader, locks::Locks, map::Map, names::Namer, objects::Object, transition::Source};

/// A state or a machine, with its place in the chart.
struct Part {
    object: Object,
    name: Text,
    /// From the top of the chart, with a leading `/`.
    path: String,
    /// What stands before its name in Unity's path of it, without the layer.
    prefix: String,
    /// `None` for a state.
    inside: Option<Inside>,
}

struct Inside {
    parts: Vec<Part>,
    /// The names for the states that stand for its Entry and Exit nodes.
    entry: String,
    exit: String,
}

impl Reader<'_> {
    /// `source` is the layer itself, or the one that it is synced to.
    pub(super) fn layer(
        &mut self,
        layer: &Object,
        source: &Object,
        name: Text,
        is_region: bool,
    ) -> Result<StateDef, Diagnostic> {
        let mut region = StateDef::default();
        region.name = name.clone();
        let Some(machine) = self.objects.get(source.reference("m_StateMachine"), source)? else {
            self.lose("a layer whose state machine is not in the file is empty", &name, layer);
            return Ok(region);
        };
        let motions =
            layer.list("m_Motions").filter_map(|it| Some((it.reference("m_State")?.id, it)));
        let motions = (!std::ptr::eq(layer, source)).then(|| motions.collect());
        let locks = Locks::new(self.params.reserve(&format!("{}_lock", name.replace(' ', "_"))));
        let (paths, targets, namesakes) = Default::default();
        let mut map = Map { paths, motions, targets, locks, layer: layer.name(), namesakes };

        // A transition's `next-frame` counts from its source's entry. So Any State transitions
        // that could fire again and again get a state around the layer, which they restart.
        let mut any = Vec::new();
        self.any_state_transitions(&machine, &mut any, &mut HashSet::new(), 0)?;
        let is_wrapped = any
            .iter()
            .filter_map(|it| self.params.conditions(it, false))
            .any(|it| !it.use_a_trigger());
        let outer = if is_region { format!("/{name}") } else { String::new() };
        let own_name = if is_region { Text::new("States", name.place()) } else { name };
        let path = if is_wrapped { format!("{outer}/{own_name}") } else { outer };
        let top = self.survey(machine, own_name, path, None, &mut map)?;
        let mut states = self.machine(&top, true, &mut map)?;
        states.transitions =
            self.transitions(any, &Source::Any { is_wrapped }, "Any State", &mut map);
        map.locks.arrive(&map.paths[&top.object.id], 0.0);
        if map.locks.apply(&mut states, &top.path) {
            self.params.defs.push(VariableDef::new(&map.locks.param, 0.0));
        }
        if is_wrapped {
            region.states.push(states);
            return Ok(region);
        }
        states.name = region.name;
        Ok(states)
    }

    /// Those of a sub-machine apply to the whole layer too.
    fn any_state_transitions(
        &self,
        machine: &Object,
        found: &mut Vec<Object>,
        seen: &mut HashSet<i64>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        if depth > limits::STATE_DEPTH || !seen.insert(machine.id) {
            return Err(machine.problem(
                "this state machine is inside itself, is used twice, or is nested too deeply",
            ));
        }
        found.extend(self.listed(machine, "m_AnyStateTransitions", None)?);
        let children = self.listed(machine, "m_ChildStateMachines", Some("m_StateMachine"))?;
        children
            .iter()
            .try_for_each(|child| self.any_state_transitions(child, found, seen, depth + 1))
    }

    /// The objects that a list refers to, directly or by one of each item's keys.
    pub(super) fn listed(
        &self,
        owner: &Object,
        list: &str,
        key: Option<&str>,
    ) -> Result<Vec<Object>, Diagnostic> {
        let references =
            owner.list(list).map(|item| key.map_or(item.target(), |key| item.reference(key)));
        references.filter_map(|reference| self.objects.get(reference, owner).transpose()).collect()
    }

    /// Names all that is in a machine, so that transitions can lead anywhere. A layer's top has no `prefix`.
    fn survey(
        &mut self,
        machine: Object,
        name: Text,
        path: String,
        prefix: Option<&str>,
        map: &mut Map,
    ) -> Result<Part, Diagnostic> {
        let inner = prefix.map_or(String::new(), |prefix| format!("{prefix}{}.", machine.name()));
        let states = self.listed(&machine, "m_ChildStates", Some("m_State"))?;
        let machines = self.listed(&machine, "m_ChildStateMachines", Some("m_StateMachine"))?;
        let (mut names, mut parts) = (Namer::default(), Vec::new());
        for (object, is_machine) in states
            .into_iter()
            .map(|it| (it, false))
            .chain(machines.into_iter().map(|it| (it, true)))
        {
            self.states += 1;
            if self.states > limits::STATES {
                return Err(object.problem(&format!(
                    "the chart has more than the limit of {} states",
                    limits::STATES
                )));
            }
            let name = Text::new(names.unique(&object.name()), object.place());
            if name != object.name() {
                self.note("a name that is empty, repeated or has a `/` is changed", &name, &object);
            }
            let path = format!("{path}/{name}");
            map.paths.insert(object.id, path.clone());
            parts.push(match is_machine {
                true => self.survey(object, name, path, Some(&inner), map)?,
                false => {
                    *map.namesakes.entry(object.name().to_string()).or_default() += 1;
                    Part { object, name, path, prefix: inner.clone(), inside: None }
                }
            });
        }
        let inside = Inside { parts, entry: names.unique("Entry"), exit: names.unique("Exit") };
        if prefix.is_none() {
            // The top cannot be a target by itself, since it may be the root or a region.
            let start = self
                .start(&machine, &inside, &path, map)
                .unwrap_or_else(|| format!("{path}/{}", inside.entry));
            map.paths.insert(machine.id, start);
        }
        Ok(Part {
            object: machine,
            name,
            path,
            prefix: prefix.unwrap_or_default().to_owned(),
            inside: Some(inside),
        })
    }

    fn default_state(&self, machine: &Object, inside: &Inside, map: &Map) -> Option<String> {
        let named = machine.reference("m_DefaultState").and_then(|it| map.paths.get(&it.id));
        named.or(inside.parts.first().map(|first| &first.path)).cloned()
    }

    /// The state that a machine always starts in, unless it needs an Entry state to decide.
    fn start(&self, machine: &Object, inside: &Inside, path: &str, map: &Map) -> Option<String> {
        let is_plain = machine.list("m_EntryTransitions").next().is_none();
        self.default_state(machine, inside, map)
            .filter(|state| is_plain && state.starts_with(&format!("{path}/")))
    }

    /// A layer's top has no way out, so its Exit node leads back to its start.
    fn machine(
        &mut self,
        part: &Part,
        is_top: bool,
        map: &mut Map,
    ) -> Result<StateDef, Diagnostic> {
        let Part { object: machine, name, path, inside, .. } = part;
        let mut def = StateDef::default();
        def.name = name.clone();
        if machine.list("m_StateMachineBehaviours").next().is_some() {
            self.lose("a `StateMachineBehaviour` script is left out", name, machine);
        }
        let Some(inside) = inside else { return Ok(def) };
        let own_entry = map.paths[&machine.id].clone();
        let exit = if is_top { own_entry.clone() } else { format!("{path}/{}", inside.exit) };
        let pairs = machine.list("m_StateMachineTransitions");
        let pairs: HashMap<i64, Object> =
            pairs.filter_map(|it| Some((it.reference("first")?.id, it))).collect();
        for child in &inside.parts {
            def.states.push(match child.inside {
                Some(_) => {
                    self.sub_machine(child, pairs.get(&child.object.id), (&own_entry, &exit), map)?
                }
                None => self.state(child, &exit, map)?,
            });
        }

        let start = self.start(machine, inside, path, map);
        self.default_state(machine, inside, map).iter().for_each(|it| map.locks.pass_on_to(it));
        if let Some(start) = start.as_ref().filter(|start| **start != inside.parts[0].path) {
            let mut initial = InitialDef::default();
            initial.to.push(start[path.len() + 1..].into());
            def.initial = Some(initial);
        } else if let (None, Some(default)) = (start, self.default_state(machine, inside, map)) {
            let mut entry = StateDef::default();
            entry.name = Text::new(&inside.entry, name.place());
            let listed = self.listed(machine, "m_EntryTransitions", None)?;
            entry.transitions =
                self.transitions(listed, &Source::Node { exit: &exit, on: None }, name, map);
            add_fallback(&mut entry, None, Text::new(default, name.place()));
            def.states.insert(0, entry);
        }
        if !is_top && map.targets.contains(&exit) {
            let mut end = StateDef::default().final_state();
            end.name = Text::new(&inside.exit, name.place());
            def.states.push(end);
        }
        Ok(def)
    }

    /// Reaching its Exit node completes it, and the transitions in its `pair` then say where to go.
    fn sub_machine(
        &mut self,
        part: &Part,
        pair: Option<&Object>,
        (entry, exit): (&str, &str),
        map: &mut Map,
    ) -> Result<StateDef, Diagnostic> {
        let mut def = self.machine(part, false, map)?;
        let listed =
            pair.map(|pair| self.listed(pair, "second", None)).transpose()?.unwrap_or_default();
        if def.states.last().is_some_and(|last| last.kind.is_some()) {
            def.transitions =
                self.transitions(listed, &Source::Node { exit, on: Some("done") }, &part.name, map);
            if add_fallback(&mut def, Some("done"), Text::new(entry, part.name.place())) {
                let what = "a sub-machine that exits with no transition to take goes to its parent's entry";
                self.note(what, &part.name, &part.object);
            }
        } else if !listed.is_empty() {
            self.lose(
                "the transitions of a sub-machine that never exits are left out",
                &part.name,
                &part.object,
            );
        }
        Ok(def)
    }

    fn state(&mut self, part: &Part, exit: &str, map: &mut Map) -> Result<StateDef, Diagnostic> {
        let state = &part.object;
        let mut def = self.machine(part, false, map)?;
        let owner = map.motions.as_ref().map_or(Some(state), |motions| motions.get(&state.id));
        let played = self.motion(state, owner.and_then(|owner| owner.reference("m_Motion")))?;
        let listed = self.listed(state, "m_Transitions", None)?;
        let source = Source::State { path: &part.path, exit, played: &played };
        played.add_marks(&mut def);
        def.transitions.extend(self.transitions(listed, &source, &part.name, map));
        def.clip = played.def;
        def.tags =
            Some(state.text("m_Tag")).filter(|tag| !tag.is_empty()).map(|tag| vec![tag.into()]);
        let prefix = if map.namesakes[state.name().as_str()] > 1 { &part.prefix } else { "" };
        Ok(def.animator_state(map.layer.as_str(), format!("{prefix}{}", state.name())))
    }
}

/// Returns whether one was needed. The conditions before it may cover every case, which is no mistake.
fn add_fallback(state: &mut StateDef, on: Option<&str>, target: Text) -> bool {
    let is_needed = state.transitions.iter().all(|def| def.guard.is_some());
    if is_needed {
        state.allow.extend((state.transitions.len() > 1).then(|| "shadowed-transition".into()));
        let mut def = TransitionDef::default();
        (def.on, def.to) = (on.into_iter().map(Text::from).collect(), vec![target]);
        state.transitions.push(def);
    }
    is_needed
}

/// Cuts each path that stands for a state down to its name, where no other state has that.
pub(super) fn shorten_paths(root: &mut StateDef) {
    fn shorten(state: &mut StateDef, counts: &HashMap<String, usize>) {
        for def in &mut state.transitions {
            for target in &mut def.to {
                let name = target.rsplit('/').next().unwrap_or_default().to_owned();
                if counts.get(&name) == Some(&1) {
                    let [long, short] = [target.as_str(), &name].map(|it| format!("in(`{it}`)"));
                    def.guard
                        .iter_mut()
                        .for_each(|it| *it = Text::new(it.replace(&long, &short), it.place()));
                    *target = Text::new(name, target.place());
                }
            }
        }
        state.states.iter_mut().for_each(|child| shorten(child, counts));
    }
    let mut counts = HashMap::new();
    root.all().skip(1).for_each(|state| *counts.entry(state.name.to_string()).or_default() += 1);
    shorten(root, &counts);
}
