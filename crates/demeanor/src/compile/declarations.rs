//! Compiles what stands beside the states: the version, parameters, clips and events.

use super::{Compiler, durations::fixed, keyword};
use crate::{
    chart::ROOT,
    def::{ChartDef, EventDef, Text, VariableDef},
    error::Diagnostic,
    limits,
    value::{self, Bits, Type},
};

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
        for param in &def.params {
            // A bad parameter is still declared, so that its uses are not reported as well.
            let (ty, default) = self.attempt(|_| variable(param)).unwrap_or((Type::Float, 0));
            if self.chart.params.names.first(&param.name).is_some() {
                self.report(declared_twice("parameter", &param.name));
            }
            self.chart.params.names.push(&param.name);
            self.chart.params.types.push(ty);
            self.chart.params.defaults.push(default);
            self.chart.params.are_used.push(false);
        }
        def.clips.iter().for_each(|clip| _ = self.attempt(|compiler| compiler.declare_clip(clip)));
        // `hit` comes before `hit.fire`, which inherits from it.
        let mut events: Vec<&EventDef> = def.events.iter().collect();
        events.sort_by_key(|event| event.name.len());
        for event in events {
            self.attempt(|compiler| compiler.declare_event(event));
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
        let events = &mut self.chart.events;
        let kind = &mut events.kinds[id as usize];
        kind.is_declared = true;
        for (count, field) in def.data.iter().enumerate() {
            let (ty, default) = variable(field)?;
            let index = events.fields.intern(&field.name);
            let inherited = kind.fields.iter().position(|&(other, _)| other == index);
            let position = inherited.unwrap_or(kind.fields.len());
            if position == limits::EVENT_FIELDS {
                let message = format!("an event has at most {} fields", limits::EVENT_FIELDS);
                return Err(field.name.problem(message).help("keep the rest in parameters"));
            } else if def.data[..count].iter().any(|earlier| earlier.name == field.name) {
                return Err(declared_twice("field", &field.name));
            } else if inherited.is_none() {
                kind.fields.push((index, ty));
            } else if kind.fields[position].1 != ty {
                let inherited = kind.fields[position].1.noun();
                return Err(field
                    .name
                    .problem(format!("`{}` inherits `{}` as {inherited}", def.name, field.name)));
            }
            kind.blank.data[position] = default;
            for name in &field.formerly {
                let is_taken =
                    |(other, at): &(Box<str>, usize)| **other == **name && *at != position;
                let is_inherited = |&(other, _): &(u32, Type)| events.fields.get(other) == &**name;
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
        if let Some(text) = &def.buffer {
            kind.buffer = Some(fixed("a buffer", text)?);
        }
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

fn variable(def: &VariableDef) -> Result<(Type, Bits), Diagnostic> {
    if def.name.is_empty() || def.name.contains('`') {
        let problem = def.name.problem("this cannot name a value");
        return Err(problem.help("a name is not empty and has no backtick"));
    }
    let types = [("bool", Type::Bool), ("int", Type::Int), ("float", Type::Float)];
    let declared = def.ty.as_ref().map(|ty| keyword("type", ty, &types)).transpose()?;
    let Some(text) = &def.default else {
        let problem = || def.name.problem(format!("`{}` needs a default or a type", def.name));
        return declared
            .map(|ty| (ty, 0))
            .ok_or_else(|| problem().help("write `0`, `0.0` or `false`"));
    };
    let value = match value::parse(text) {
        Err(_) if declared == Some(Type::Float) && text.parse::<i128>().is_ok() => {
            value::parse(&format!("{text}.0"))
        }
        value => value,
    };
    let typed = value.and_then(|value| {
        let ty = declared.unwrap_or(value.ty());
        Ok((ty, value.bits_for(&def.name, ty)?))
    });
    typed.map_err(|problem| problem.at(text.place()))
}

pub(super) fn former_name_in_use(what: &str, name: &Text) -> Diagnostic {
    name.problem(format!("a save could not tell which {what} `{name}` means"))
        .help("a former name cannot be in use beside it")
}

fn declared_twice(what: &str, name: &Text) -> Diagnostic {
    name.problem(format!("the {what} `{name}` is declared twice"))
}
