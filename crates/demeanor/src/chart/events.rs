//! A chart's events, their data, and which names match which.

use super::{Ix, Names};
use crate::{
    error::Diagnostic,
    limits,
    time::Nanos,
    value::{Bits, Type, Value},
};

/// One event with its data, in the order of its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event {
    pub id: u32,
    pub data: [Bits; limits::EVENT_FIELDS],
}

#[derive(Clone)]
pub(crate) struct EventKind {
    /// The event with every field at its default.
    pub blank: Event,
    /// Each field's index in [`Events::fields`], and its type.
    pub fields: Vec<(u32, Type)>,
    pub buffer: Option<Nanos>,
    /// Its position when sorted by name, where `hit` and all of `hit.*` are neighbours.
    pub rank: u32,
    /// The state that raises it on completing.
    pub owner: Option<Ix>,
    /// Whether any transition waits for it.
    pub is_heard: bool,
    /// Whether an action raises it, or may send it without delay.
    pub is_prompt: bool,
}

pub(crate) struct Events {
    pub names: Names,
    pub kinds: Vec<EventKind>,
    pub fields: Names,
}

impl std::ops::Index<u32> for Events {
    type Output = EventKind;

    #[inline]
    fn index(&self, id: u32) -> &EventKind {
        &self.kinds[id as usize]
    }
}

impl Events {
    /// Stands for every event that the chart does not mention. Only `on: "*"` matches it.
    pub const OTHER: u32 = 0;

    pub fn new() -> Self {
        let mut names = Names::default();
        names.push_unlisted("*");
        let blank = Event { id: Self::OTHER, data: [0; _] };
        let other = EventKind {
            blank,
            fields: Vec::new(),
            buffer: None,
            rank: 0,
            owner: None,
            is_heard: false,
            is_prompt: false,
        };
        Self { names, kinds: vec![other], fields: Names::default() }
    }

    /// The event of this name, added with the settings of the nearest one if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        self.names.first(name).unwrap_or_else(|| {
            let nearest = self.nearest(name);
            let id = self.names.push(name);
            self.add(id, nearest, None)
        })
    }

    /// Adds the event that `owner` raises. Two states may share a name, so the name will not do.
    pub fn add_own(&mut self, name: &str, owner: Ix) -> u32 {
        let nearest = self.nearest(name);
        let id = self.names.push_unlisted(name);
        self.add(id, nearest, Some(owner))
    }

    fn add(&mut self, id: u32, like: u32, owner: Option<Ix>) -> u32 {
        let mut kind = EventKind { owner, is_prompt: false, ..self[like].clone() };
        kind.blank.id = id;
        self.kinds.push(kind);
        id
    }

    /// The event with the longest name that `name` is, or continues after a dot.
    pub fn nearest(&self, name: &str) -> u32 {
        let starts = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
        let mut candidates =
            std::iter::once(name).chain(starts).filter(|start| self.names.may_have(start));
        candidates.find_map(|start| self.names.first(start)).unwrap_or(Self::OTHER)
    }

    /// Like [`nearest`](Self::nearest), but a problem if the chart has nothing to do with the name.
    pub fn find(&self, name: &str) -> Result<u32, Diagnostic> {
        Some(self.nearest(name)).filter(|&id| id != Self::OTHER || self[id].is_heard).ok_or_else(
            || {
                let expected = (0..self.names.len() as u32).filter(|&id| self.is_expected(id));
                Diagnostic::unknown("event", name, expected.map(|id| self.names.get(id)))
            },
        )
    }

    /// Whether it makes sense for the game to send this event.
    pub fn is_expected(&self, id: u32) -> bool {
        id != Self::OTHER
            && self[id].is_heard
            && self[id].owner.is_none()
            && !["done.state", "failed.state"]
                .iter()
                .any(|start| self.names.get(id).starts_with(start))
    }

    /// The position and type of one of an event's fields.
    pub fn field(&self, id: u32, name: &str) -> Result<(usize, Type), Diagnostic> {
        let fields = &self[id].fields;
        let names = || fields.iter().map(|&(field, _)| self.fields.get(field));
        let position = names().position(|field| field == name).ok_or_else(|| {
            let event = self.names.get(id);
            let mut problem = Diagnostic::unknown("field", name, names());
            problem.message = format!("the event `{event}` has no field `{name}`");
            problem.help.get_or_insert(format!(
                "declare it: `events: {{ {event}: {{ data: {{ {name}: 0 }} }} }}`, or `EventDef::field`"
            ));
            problem
        })?;
        Ok((position, fields[position].1))
    }

    pub fn set(&self, event: &mut Event, field: &str, value: Value) -> Result<(), Diagnostic> {
        let (position, ty) = self.field(event.id, field)?;
        event.data[position] = value.bits_for(field, ty)?;
        Ok(())
    }

    /// The value of a field, by its index in [`Events::fields`].
    pub fn read(&self, event: &Event, field: u32) -> Bits {
        let position = self[event.id].fields.iter().position(|&(other, _)| other == field);
        position.map_or(0, |position| event.data[position])
    }

    /// The name and value of each of an event's fields.
    pub fn values<'a>(&'a self, event: &'a Event) -> impl Iterator<Item = (&'a str, Value)> {
        let fields = self[event.id].fields.iter().zip(event.data);
        fields.map(|(&(field, ty), bits)| (self.fields.get(field), Value::from_bits(bits, ty)))
    }
}
