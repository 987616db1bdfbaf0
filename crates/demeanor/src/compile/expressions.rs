//! Gives expressions the chart's names, and their problems a place in the file.

use super::Compiler;
use crate::{
    chart::{Chart, Guard, Ix, Names, ROOT},
    def::Text,
    error::Diagnostic,
    expr::{self, Expr, Op, Scope, Typed},
    value::{self, Type},
};

impl Compiler {
    pub(super) fn expression(&mut self, text: &Text) -> Result<Typed, Diagnostic> {
        if let Some(closure) = text.called_closure() {
            return Ok(Typed::game_guard(self.chart.guards.intern(&closure)));
        }
        let mut guards = std::mem::take(&mut self.chart.guards);
        let (chart, events) = (&self.chart, &self.trigger_events[..]);
        let typed = compile(
            text,
            ChartScope { chart, state: self.state, events, guards: Some(&mut guards) },
        );
        self.chart.guards = guards;
        let mut mark = |read: Result<u32, _>| {
            read.into_iter().for_each(|it| self.chart.params.are_used[it as usize] = true)
        };
        typed.inspect(|typed| typed.expr.for_each_read(&mut mark))
    }

    pub(super) fn condition(&mut self, text: &Text) -> Result<Expr, Diagnostic> {
        let typed = self.expression(text)?.into_condition();
        Ok(typed.map_err(|problem| problem.at(text.place()))?.expr)
    }

    /// A transition's or an option's condition.
    pub(super) fn guard(&mut self, text: &Text) -> Result<Guard, Diagnostic> {
        let (whole, mut parts) = (self.condition(text)?, Vec::new());
        if whole.steps.last().is_some_and(|(op, _)| *op == Op::And) {
            for part in expr::conjuncts(text) {
                parts.push((part.into(), self.condition(&part.into())?));
            }
        }
        Ok(Guard { whole, parts })
    }

    /// A parameter that is named outside an expression.
    pub(super) fn param(&mut self, name: &str, text: &Text) -> Result<(u32, Type), Diagnostic> {
        let (param, ty) =
            find_param(&self.chart, name).map_err(|problem| problem.at(text.place()))?;
        self.chart.params.are_used[param as usize] = true;
        Ok((param, ty))
    }

    /// A number of either type, as a float.
    pub(super) fn float(&mut self, text: &Text) -> Result<Expr, Diagnostic> {
        let typed = self.expression(text)?.into_number();
        Ok(typed.map_err(|problem| problem.at(text.place()))?.into_float().expr)
    }

    /// An expression whose value is to be stored in the variable `name`.
    pub(super) fn value_for(
        &mut self,
        name: &str,
        ty: Type,
        text: &Text,
    ) -> Result<Expr, Diagnostic> {
        match self.expression(text)? {
            typed if typed.ty == ty => Ok(typed.expr),
            typed if (typed.ty, ty) == (Type::Int, Type::Float) => Ok(typed.into_float().expr),
            typed => Err(value::mismatch(name, ty, typed.ty).at(text.place())),
        }
    }
}

/// Compiles an expression against a finished chart.
pub(crate) fn standalone(chart: &Chart, text: &Text) -> Result<Typed, Diagnostic> {
    compile(text, ChartScope { chart, state: ROOT, events: &[], guards: None })
}

fn compile(text: &Text, mut scope: ChartScope) -> Result<Typed, Diagnostic> {
    expr::compile(text, &mut scope).map_err(|mistake| mistake.1.at(text.part(mistake.0).place()))
}

struct ChartScope<'a> {
    chart: &'a Chart,
    state: Ix,
    events: &'a [u32],
    /// Where new game guards are added, while the chart can still grow.
    guards: Option<&'a mut Names>,
}

impl Scope for ChartScope<'_> {
    fn param(&mut self, name: &str) -> Result<(u32, Type), Diagnostic> {
        find_param(self.chart, name)
    }

    fn field(&mut self, name: &str) -> Result<(u32, Type), Diagnostic> {
        let events = &self.chart.events;
        let mut found = None;
        for &event in self.events {
            if event == crate::chart::Events::OTHER {
                let problem = Diagnostic::new("`on: \"*\"` takes events that have no fields");
                return Err(problem.help(format!("name the events that have `{name}`")));
            }
            let field = events[event].fields[events.field(event, name)?.0];
            if *found.get_or_insert(field) != field {
                return Err(Diagnostic::new(format!(
                    "`{name}` has different types in these events"
                )));
            }
        }
        found.ok_or_else(|| {
            Diagnostic::new(format!("there is no event here to read `event.{name}` from")).help(
                "read it in the `if` or `do` of a transition with `on`, and keep it in a parameter",
            )
        })
    }

    fn state(&mut self, reference: &str) -> Result<Ix, Diagnostic> {
        self.chart.hierarchy.resolve(self.state, reference)
    }

    fn guard(&mut self, name: &str) -> Result<u32, Diagnostic> {
        match &mut self.guards {
            Some(guards) => Ok(guards.intern(name)),
            None => self.chart.guards.find("game guard", name),
        }
    }
}

fn find_param(chart: &Chart, name: &str) -> Result<(u32, Type), Diagnostic> {
    let params = &chart.params;
    let index = params.names.find("parameter", name).map_err(|mut problem| {
        let longer = params
            .names
            .iter()
            .find(|other| expr::leading_name(other).is_some_and(|(word, _)| word == name));
        if let Some(longer) = longer {
            problem.help = Some(format!("write the name in backticks: {}", expr::quoted(longer)));
        }
        problem
            .help
            .get_or_insert(format!("declare it in `params`, or write `{name}()` to ask the game"));
        problem
    })?;
    Ok((index, params.types[index as usize]))
}
