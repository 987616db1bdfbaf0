//! Compiles calls of the game's actions, tasks and guards.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::{Compiler, placed};
use crate::{
    chart::GuardCall,
    def::{Text, joined},
    error::Diagnostic,
    expr::{self, Expr, Typed},
    variable::DataType,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Action,
    Task,
    Guard,
}

/// The types of the arguments that each name takes.
#[derive(Default)]
pub(super) struct Signatures {
    known: HashMap<(Callee, SmolStr), Vec<DataType>>,
    /// Whether a float has come where earlier calls had an int, so that those have to be compiled again.
    pub has_widened: bool,
}

impl Signatures {
    fn of(&self, callee: Callee, name: &str) -> Vec<DataType> {
        self.known.get(&(callee, name.into())).cloned().unwrap_or_default()
    }

    /// Gives the arguments the types that this name has in all of the chart.
    pub fn fit(
        &mut self,
        callee: Callee,
        name: &str,
        arguments: Vec<Typed>,
    ) -> Result<Vec<Typed>, Diagnostic> {
        let given = || arguments.iter().map(|it| it.ty.clone());
        let types = self.known.entry((callee, name.into())).or_insert_with(|| given().collect());
        let is_number = |ty: &DataType| matches!(ty, DataType::Int | DataType::Float);
        let fits = |(known, given): (&DataType, DataType)| {
            *known == given || is_number(known) && is_number(&given)
        };
        if types.len() != arguments.len() || !types.iter().zip(given()).all(fits) {
            let list = |types: Vec<DataType>| match types.len() {
                0 => "no arguments".to_owned(),
                _ => format!("({})", joined(types.iter().map(DataType::noun))),
            };
            let message = format!(
                "`{name}` takes {} elsewhere, and {} here",
                list(types.clone()),
                list(given().collect())
            );
            return Err(Diagnostic::new(message)
                .help("give it the same number and types of arguments, or use another name"));
        }
        let fitted = arguments.into_iter().zip(types).map(|(argument, known)| {
            if (&*known, &argument.ty) == (&DataType::Int, &DataType::Float) {
                (*known, self.has_widened) = (DataType::Float, true);
            }
            if *known == DataType::Float { argument.into_float() } else { argument }
        });
        Ok(fitted.collect())
    }
}

impl Compiler {
    /// An action or a task: its number, and its arguments.
    pub(super) fn call(
        &mut self,
        callee: Callee,
        text: &Text,
    ) -> Result<(u32, Vec<Expr>), Diagnostic> {
        let (name, arguments) = match expr::split_call(text) {
            None => (text.as_str(), Vec::new()),
            Some((name, list)) => {
                match self.arguments(callee, name.trim_end(), &text.tail(list.len())) {
                    Ok(arguments) => (name.trim_end(), arguments),
                    // As in `attack (heavy)`, which is all a name.
                    Err(_) if name.ends_with(' ') => (text.as_str(), Vec::new()),
                    Err(problem) => return Err(problem),
                }
            }
        };
        let arguments = self
            .signatures
            .fit(callee, name, arguments)
            .map_err(|problem| problem.at(text.place()))?;
        let (names, signatures) = match callee {
            Callee::Task => (&mut self.chart.tasks, &mut self.chart.calls.tasks),
            _ => (&mut self.chart.actions, &mut self.chart.calls.actions),
        };
        let index = names.intern(name);
        signatures.resize_with(names.len(), || arguments.iter().map(|it| it.ty.clone()).collect());
        Ok((index, arguments.into_iter().map(|it| it.expr).collect()))
    }

    fn arguments(
        &mut self,
        callee: Callee,
        name: &str,
        list: &Text,
    ) -> Result<Vec<Typed>, Diagnostic> {
        let expected = self.signatures.of(callee, name);
        let arguments = expr::compile_arguments(list, &expected, self).map_err(|mistake| {
            let (word, problem) = (list[mistake.0.clone()].to_owned(), placed(mistake, list));
            let is_guess =
                problem.help.as_ref().is_some_and(|help| help.starts_with("did you mean"));
            match problem.message.starts_with("unknown parameter") && !is_guess {
                true => problem.help(format!(
                    "write text in quotes, as in `'{word}'`, or declare it in `params`"
                )),
                false => problem,
            }
        })?;
        arguments.iter().for_each(|argument| self.note_reads(&argument.expr, list));
        Ok(arguments)
    }

    /// The arguments are constants, and have the types that this name takes.
    pub(super) fn game_guard(&mut self, function: &str, arguments: &[Typed]) -> u32 {
        let name = self.chart.guard_name(function, arguments);
        let guard = self.chart.guards.intern(&name);
        if !arguments.is_empty() {
            let bits = std::array::from_fn(|position| {
                arguments.get(position).and_then(Typed::constant).unwrap_or(0)
            });
            let types = arguments.iter().map(|it| it.ty.clone()).collect();
            self.chart
                .calls
                .guards
                .insert(guard.into(), GuardCall { function: function.into(), types, bits });
        }
        guard
    }
}
