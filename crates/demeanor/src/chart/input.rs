//! Checks what the game passes in against the chart.

use super::{Chart, Event, EventId, Events, Lookup, ParamId};
use crate::{
    error::{Diagnostic, Error, ErrorKind, Result},
    name::Name,
    value::{Bits, Type, Value, mismatch},
};

pub(crate) const NO_DATA: &[(&str, Value)] = &[];

impl Chart {
    /// An event that the chart does not know is no mistake: the same input may go to many charts.
    #[inline(always)]
    pub(crate) fn event_index(&self, event: impl Lookup<EventId>) -> Result<u32> {
        event.index_by(self, |name| Ok(self.events.nearest(name)))
    }

    #[inline]
    pub(crate) fn make_event(
        &self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) -> Result<Event> {
        let id = self.event_index(event)?;
        let mut event = self.events[id].blank;
        for (field, value) in data.iter().filter(|_| id != Events::OTHER) {
            let outcome = self.events.set(&mut event, field.name(), (*value).into());
            outcome.map_err(|problem| problem.into_error(ErrorKind::InvalidValue))?;
        }
        Ok(event)
    }

    #[inline]
    pub(crate) fn check_param(
        &self,
        param: impl Lookup<ParamId>,
        value: Value,
    ) -> Result<(u32, Bits)> {
        let index = param.index_in(self)?;
        let ty = self.params.types[index as usize];
        value
            .bits_as(ty)
            .map(|bits| (index, bits))
            .ok_or_else(|| self.wrong_type(index, value.ty()))
    }

    pub(super) fn find_param(&self, name: &str) -> Result<u32, Diagnostic> {
        self.params.names.find("parameter", name).map_err(|problem| match self.guards.first(name) {
            Some(_) => problem.help(format!("`{name}()` is a guard that the game answers")),
            None => problem,
        })
    }

    #[cold]
    pub(crate) fn wrong_type(&self, param: u32, found: Type) -> Error {
        mismatch(self.params.names.get(param), self.params.types[param as usize], found)
            .into_error(ErrorKind::InvalidValue)
    }

    #[inline]
    pub(crate) fn read_param(&self, params: &[Bits], param: impl Lookup<ParamId>) -> Result<Value> {
        let index = param.index_in(self)? as usize;
        Ok(Value::from_bits(params[index], self.params.types[index]))
    }
}
