//! Compiles what stands beside the states: the version, parameters, cooldowns, tags, clips and events.

use std::sync::Arc;

use super::{Compiler, Defs, keyword, variables::declared_twice};
use crate::{
    chart::ROOT,
    def::{ChartDef, EventDef, Text, VariableDef},
    error::Diagnostic,
    limits,
    time::{NEVER, Nanos, SECOND},
    value::{self, Value},
    variable::{DataType, Variable},
};

/// A frame has to be much longer than the microsecond within which a tick counts as one.
const MOST_FPS: f64 = 100_000.0;

impl Compiler {
    pub(super) fn declarations(&mut self, def: &ChartDef) {
        if let Some(version) =
            def.version.as_ref().filter(|version| !["1", "1.0"].contains(&version.as_str()))
        {
            let problem = version.problem(format!("unknown chart version `{version}`"));
            self.report(
                problem.help("this release reads version 1; a later one needs a newer Demeanor"),
            );
        }
        self.chart.frame = self.optional(&def.fps, |_, text| frame(text));
        self.check_names(def);
        self.constants(def);
        def.params.iter().for_each(|param| self.declare_param(param));
        for (name, length) in &def.cooldowns {
            let length = self.attempt(|compiler| compiler.duration(length));
            self.chart.cooldowns.push(name);
            self.cooldowns.push(length.map(Arc::new));
        }
        def.clips.iter().for_each(|clip| _ = self.attempt(|compiler| compiler.declare_clip(clip)));
        // `hit` comes before `hit.fire`, which inherits from it.
        let mut events: Vec<&EventDef> = def.events.iter().collect();
        events.sort_by_key(|event| event.name.len());
        for event in events {
            self.attempt(|compiler| compiler.declare_event(event));
        }
    }

    fn declare_param(&mut self, def: &VariableDef) {
        // A bad parameter is still declared, so that its uses are not reported as well.
        let stand_in = (Variable { ty: DataType::Float, limits: None }, 0);
        let (variable, default) =
            self.attempt(|compiler| compiler.variable(def)).unwrap_or(stand_in);
        let params = &mut self.chart.params;
        let index = params.names.push(&def.name);
        params.limited.extend(variable.limits.map(|_| index));
        params.types.push(variable.ty.stored());
        params.variables.push(variable);
        params.defaults.push(default);
        params.are_used.push(false);
    }

    /// Comes before any expression, which may ask for a tag of a later state.
    pub(super) fn tags(&mut self, defs: &Defs) {
        for (state, def) in (ROOT..).zip(defs) {
            for name in def.tags.iter().flatten() {
                let tag = self.chart.tags.intern(name) as usize;
                self.chart.tagged.resize(self.chart.tags.len(), Vec::new());
                let states = &mut self.chart.tagged[tag];
                states.extend((states.last() != Some(&state)).then_some(state));
            }
        }
    }

    /// Comes last, since a former name must not be in use anywhere in the chart.
    pub(super) fn former_names(&mut self, def: &ChartDef) {
        self.state = ROOT;
        for (param, index) in def.params.iter().zip(0..) {
            for name in &param.formerly {
                let names = &mut self.chart.params.names;
                if names.first(name).is_some() || !names.add_former(name, index) {
                    self.report(former_name_in_use("parameter", name));
                }
            }
        }
        for event in &def.events {
            let Some(id) = self.chart.events.names.first(&event.name) else { continue };
            for name in &event.formerly {
                if !self.chart.events.add_former(name, id) {
                    self.report(former_name_in_use("event", name));
                }
            }
        }
    }

    fn declare_event(&mut self, def: &EventDef) -> Result<(), Diagnostic> {
        if self.chart.events.names.first(&def.name).is_some() {
            return Err(declared_twice("event", &def.name));
        }
        let id = self.event(&def.name)?;
        self.chart.events.kinds[id as usize].is_declared = true;
        for (count, field) in def.data.iter().enumerate() {
            let (variable, default) = self.variable(field)?;
            let events = &mut self.chart.events;
            let kind = &mut events.kinds[id as usize];
            let index = events.fields.intern(&field.name);
            let inherited = kind.fields.iter().position(|&(other, _)| other == index);
            let position = inherited.unwrap_or(kind.fields.len());
            if position == limits::EVENT_FIELDS {
                let message = format!("an event has at most {} fields", limits::EVENT_FIELDS);
                return Err(field.name.problem(message).help("keep the rest in parameters"));
            } else if def.data[..count].iter().any(|earlier| earlier.name == field.name) {
                return Err(declared_twice("field", &field.name));
            } else if inherited.is_none() {
                kind.fields.push((index, variable.clone()));
            } else if kind.fields[position].1.ty != variable.ty {
                let inherited = kind.fields[position].1.ty.noun();
                return Err(field
                    .name
                    .problem(format!("`{}` inherits `{}` as {inherited}", def.name, field.name)));
            }
            let own = &mut kind.fields[position].1;
            own.limits = variable.limits.or(own.limits);
            kind.blank.data[position] = own.clamp(default);
            for name in &field.formerly {
                let is_taken =
                    |(other, at): &(Box<str>, usize)| **other == **name && *at != position;
                let is_inherited =
                    |&(other, _): &(u32, Variable)| events.fields.get(other) == &**name;
                if def.data.iter().any(|other| other.name == *name)
                    || kind.fields.iter().any(is_inherited)
                    || kind.former_fields.iter().any(is_taken)
                {
                    return Err(former_name_in_use("field", name));
                }
                kind.former_fields.push((name.as_str().into(), position));
            }
            kind.former_fields.retain(|(former, _)| **former != *field.name);
        }
        self.declare_buffer(id, def)
    }

    fn declare_buffer(&mut self, id: u32, def: &EventDef) -> Result<(), Diagnostic> {
        let buffer = def.buffer.as_ref().map(|text| match text.as_str() {
            "forever" if self.chart.constants.names.first(text).is_none() => Ok(NEVER),
            _ => self.fixed("a buffer", text),
        });
        let priority = def.priority.as_ref().map(|text| {
            let constant =
                self.value_for("priority", &DataType::Int, text).ok().and_then(|it| it.constant());
            constant.ok_or_else(|| {
                text.problem(format!("`{text}` is not a priority")).help("write a whole number")
            })
        });
        let keeps_all = def
            .keep
            .as_ref()
            .map(|text| keyword("way to keep events", text, &[("all", true), ("latest", false)]));
        let kind = &mut self.chart.events.kinds[id as usize];
        kind.buffer = buffer.transpose()?.or(kind.buffer);
        kind.priority = priority.transpose()?.map_or(kind.priority, |bits| bits as i32);
        kind.keeps_all = keeps_all.transpose()?.unwrap_or(kind.keeps_all);
        Ok(())
    }

    /// An event that can be raised or sent, which a pattern cannot.
    pub(super) fn event(&mut self, name: &Text) -> Result<u32, Diagnostic> {
        if name.is_empty() || name.as_str() == "*" || name.ends_with(".*") {
            let problem = name.problem(format!("`{name}` cannot name an event"));
            return Err(problem.help("a name is not empty, and `*` stands only in `on`"));
        }
        Ok(self.chart.events.intern(name))
    }
}

/// The length of a frame: the whole nanoseconds in that part of a second, rounded up.
fn frame(fps: &Text) -> Result<Nanos, Diagnostic> {
    let rate = value::parse(fps).ok().and_then(Value::as_float).and(fps.trim().parse::<f64>().ok());
    let rate = rate.filter(|rate| (1.0..=MOST_FPS).contains(rate)).ok_or_else(|| {
        fps.problem(format!("`{fps}` is not a frame rate"))
            .help(format!("write a number from 1 to {MOST_FPS}, such as `60`"))
    })?;
    Ok((SECOND as f64 / rate).ceil() as Nanos)
}

pub(super) fn former_name_in_use(what: &str, name: &Text) -> Diagnostic {
    name.problem(format!("a save could not tell which {what} `{name}` means"))
        .help("a former name cannot be in use: choose another, or take it out of `formerly` if no save needs it")
}
