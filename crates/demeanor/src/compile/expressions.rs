//! Gives expressions the chart's names, and their problems a place in the file.

use super::{Compiler, calls::Callee, placed};
use crate::{
    chart::{Events, Guard, Ix},
    def::Text,
    error::Diagnostic,
    expr::{self, Expr, Input, Op, Scope, Typed},
    time::Nanos,
    value::Bits,
    variable::DataType,
};

impl Compiler {
    pub(super) fn expression(&mut self, text: &Text) -> Result<Typed, Diagnostic> {
        self.expression_for(text, None)
    }

    pub(super) fn expression_for(
        &mut self,
        text: &Text,
        expected: Option<&DataType>,
    ) -> Result<Typed, Diagnostic> {
        if let Some(closure) = text.called_closure() {
            return Ok(Typed::input(
                Input::Guard(self.chart.guards.intern(&closure)),
                DataType::Bool,
            ));
        }
        let typed = expr::compile(text, expected, self).map_err(|mistake| placed(mistake, text))?;
        self.note_reads(&typed.expr, text);
        Ok(typed)
    }

    /// Notes what has to be kept for an expression to read.
    pub(super) fn note_reads(&mut self, expr: &Expr, text: &Text) {
        let chart = &mut self.chart;
        expr.for_each_read(&mut |read| match read {
            Ok(param) => chart.params.are_used[param as usize] = true,
            Err(Input::Time(state)) => {
                (chart.states[usize::from(state)].is_recalled, chart.uses.clock) = (true, true)
            }
            Err(Input::Progress(owner)) => {
                (chart.states[usize::from(owner)].is_recalled, chart.uses.clock) = (true, true);
                self.missing_lengths.note(chart, owner, &Text::new("clip.progress", text.place()));
            }
            Err(Input::Was(own, other)) => {
                [own, other]
                    .into_iter()
                    .for_each(|it| chart.states[usize::from(it)].is_recalled = true);
                // It gets its cell once the state's other cells are known.
                chart.states[usize::from(own)].was.push((other, 0));
            }
            Err(_) => {}
        });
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
    pub(super) fn param(&mut self, name: &str, text: &Text) -> Result<(u32, DataType), Diagnostic> {
        let typed = (&self.chart).name(name, None).map_err(|problem| problem.at(text.place()))?;
        let param = self.chart.params.names.first(name).ok_or_else(|| {
            text.problem(format!("`{name}` is a constant, and no parameter"))
                .help("to change it, declare it under `params`")
        })?;
        self.chart.params.are_used[param as usize] = true;
        Ok((param, typed.ty))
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
        ty: &DataType,
        text: &Text,
    ) -> Result<Expr, Diagnostic> {
        let typed = self.expression_for(text, Some(ty))?.into_type(name, ty);
        Ok(typed.map_err(|problem| problem.at(text.place()))?.expr)
    }
}

/// It differs from a finished chart's in having a state and events at hand, and in adding texts and game guards.
impl Scope for Compiler {
    fn name(&mut self, name: &str, expected: Option<&DataType>) -> Result<Typed, Diagnostic> {
        (&self.chart).name(name, expected)
    }

    fn field(&mut self, name: &str) -> Result<Typed, Diagnostic> {
        let (events, mut found) = (&self.chart.events, None);
        for &event in &self.trigger_events {
            if event == Events::OTHER {
                let problem = Diagnostic::new("`on: \"*\"` takes events that have no fields");
                return Err(problem.help(format!("name the events that have `{name}`")));
            }
            let (field, variable) = &events[event].fields[events.field(event, name)?.0];
            if *found.get_or_insert((*field, &variable.ty)) != (*field, &variable.ty) {
                return Err(Diagnostic::new(format!(
                    "`{name}` has different types in these events"
                )));
            }
        }
        match found {
            Some((field, ty)) => Ok(Typed::input(Input::Field(field), ty.clone())),
            None => (&self.chart).field(name),
        }
    }

    fn state(&mut self, reference: Option<&str>) -> Result<Ix, Diagnostic> {
        reference
            .map_or(Ok(self.state), |reference| self.chart.hierarchy.resolve(self.state, reference))
    }

    fn clip(&mut self) -> Result<Ix, Diagnostic> {
        if self.is_in_motion {
            let problem =
                Diagnostic::new("a clip's own `blend` or `speed` cannot read `clip.progress`");
            return Err(
                problem.help("change a parameter at a mark, as in `{ at: 50%, do: pace = 2 }`")
            );
        }
        self.chart.find_clip_owner(self.state, "clip.progress")
    }

    fn tag(&mut self, name: &str) -> Result<u32, Diagnostic> {
        Scope::tag(&mut &self.chart, name)
    }

    fn text(&mut self, text: &str) -> Result<Bits, Diagnostic> {
        Ok(self.chart.calls.texts.intern(text))
    }

    fn guard(&mut self, name: &str, arguments: Vec<Typed>) -> Result<u32, Diagnostic> {
        let arguments = self.signatures.fit(Callee::Guard, name, arguments)?;
        Ok(self.game_guard(name, &arguments))
    }

    fn frame(&self) -> Option<Nanos> {
        self.chart.frame
    }
}
