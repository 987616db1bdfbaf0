//! Checks what the game passes in against the chart.

use super::{Chart, Event, EventId, Events, Lookup, ParamId};
use crate::{
    error::{Diagnostic, Error, ErrorKind, Result},
    name::Name,
    value::{Bits, Type, Value, mismatch},
};

pub(crate) const NO_DATA: &[(&str, Value)] = &[];

impl Chart {
    /// The event that an `offer` brings: none if the chart does not know it.
    pub(crate) fn offered_event(
        &self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) -> Result<Option<Event>> {
        let id = event.known_index(self)?.or_else(|| self.events.known(event.text()));
        id.map(|id| self.make_event(self.named::<EventId>(id), data)).transpose()
    }

    #[inline]
    pub(crate) fn make_event(
        &self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) -> Result<Event> {
        let id = event.index_in(self)?;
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
        let names = &self.params.names;
        let found = names.now_or_formerly(name).map_or_else(|| names.find("parameter", name), Ok);
        found.map_err(|problem| match self.guards.first(name) {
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
