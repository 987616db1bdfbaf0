//! Checks what the game passes in against the chart.

use smallvec::{SmallVec, smallvec};

use super::{Chart, Event, EventId, Events, Ix, Lookup, ParamId, StateId};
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
        let id = event.quick_index(self).or_else(|| self.events.known(event.text()?));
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

    #[inline(always)]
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

    /// Like [`states_called`](Self::states_called), but an error if there is none.
    pub(crate) fn states_asked_about(
        &self,
        state: impl Lookup<StateId>,
    ) -> Result<SmallVec<[Ix; 8]>> {
        match self.states_called(&state) {
            none if none.is_empty() => state.index_in(self).map(|only| smallvec![only as Ix]),
            states => Ok(states),
        }
    }

    /// The states that a question is about. A name that several share means any of them.
    pub(crate) fn states_called(&self, state: &impl Lookup<StateId>) -> SmallVec<[Ix; 8]> {
        let mut states = SmallVec::new();
        self.find_called(state, |state| {
            states.push(state);
            false
        });
        states
    }

    /// The first of those that passes a test.
    #[inline]
    pub(crate) fn find_called(
        &self,
        state: &impl Lookup<StateId>,
        mut test: impl FnMut(Ix) -> bool,
    ) -> Option<Ix> {
        match state.quick_index(self) {
            Some(only) => Some(only as Ix).filter(|&only| test(only)),
            None => self.hierarchy.called(state.text()?).find(|&state| test(state)),
        }
    }
}
