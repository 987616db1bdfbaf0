//! Ids of the things in a chart, and the ways to get one.

use std::{any::TypeId, fmt, hash::Hash, marker::PhantomData, time::Duration};

use super::{Chart, Ix, Kind, Names, ROOT};
use crate::{
    error::{Diagnostic, Error, ErrorKind, Result},
    name::{FromName, Name},
    time,
    value::{Type, Value},
};

/// The id of something in a chart. It is the quickest way to refer to it, and is valid for that
/// chart only: after a reload it gives an error, and has to be looked up again.
pub trait Id: sealed::Id + Copy + Eq + Hash + fmt::Debug + 'static {}

/// A way to refer to something in a chart: a [`Name`], an [`Id`] or a [`Named`].
pub trait Lookup<I: Id>: sealed::Lookup<I> {}

impl<I: Id, L: sealed::Lookup<I>> Lookup<I> for L {}

// These traits cannot be named outside the crate, so their signatures may use its private types.
#[allow(private_interfaces)]
mod sealed {
    use super::*;

    pub trait Id {
        fn new(tag: u32, index: u32) -> Self;
        fn names(chart: &Chart) -> &Names;
        fn find(chart: &Chart, name: &str) -> Result<u32, Diagnostic>;
    }

    pub trait Lookup<I> {
        /// The index, if it is known without reading a name.
        fn known_index(&self, chart: &Chart) -> Result<Option<u32>>;

        fn text(&self) -> &str {
            ""
        }

        /// The index, from `find` if a name has to be read.
        #[inline]
        fn index_by(
            &self,
            chart: &Chart,
            find: impl FnOnce(&str) -> Result<u32, Diagnostic>,
        ) -> Result<u32> {
            match self.known_index(chart)? {
                Some(index) => Ok(index),
                None => {
                    find(self.text()).map_err(|problem| problem.into_error(ErrorKind::UnknownName))
                }
            }
        }

        #[inline]
        fn index_in(&self, chart: &Chart) -> Result<u32>
        where
            I: Id,
        {
            self.index_by(chart, |name| I::find(chart, name))
        }
    }

    impl<I: Id, N: Name> Lookup<I> for N {
        #[inline]
        fn known_index(&self, chart: &Chart) -> Result<Option<u32>> {
            Ok(self.key().and_then(|key| I::names(chart).only(key)))
        }

        fn text(&self) -> &str {
            self.name()
        }
    }

    impl<I> Lookup<I> for Named<'_, I> {
        #[inline]
        fn known_index(&self, chart: &Chart) -> Result<Option<u32>> {
            checked(chart, self.chart.tag, self.index)
        }
    }
}

#[inline]
fn checked(chart: &Chart, tag: u32, index: u32) -> Result<Option<u32>> {
    #[cold]
    fn foreign() -> Error {
        let problem = Diagnostic::new("this id belongs to another chart");
        problem
            .help("look it up again after a reload or an edit")
            .into_error(ErrorKind::UnknownName)
    }
    if tag == chart.tag { Ok(Some(index)) } else { Err(foreign()) }
}

macro_rules! id {
    ($(#[$doc:meta])* $id:ident, |$chart:ident, $name:ident| $names:expr, $find:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id {
            tag: u32,
            index: u32,
        }

        impl $id {
            /// A small number for indexing the game's own tables; see [`Named::index`].
            #[inline]
            pub fn index(self) -> usize {
                self.index as usize
            }
        }

        impl Id for $id {}

        #[allow(private_interfaces)]
        impl sealed::Id for $id {
            #[inline]
            fn new(tag: u32, index: u32) -> Self {
                Self { tag, index }
            }

            #[inline]
            fn names($chart: &Chart) -> &Names {
                &$names
            }

            fn find($chart: &Chart, $name: &str) -> Result<u32, Diagnostic> {
                $find
            }
        }

        impl sealed::Lookup<$id> for $id {
            #[inline]
            fn known_index(&self, chart: &Chart) -> Result<Option<u32>> {
                checked(chart, self.tag, self.index)
            }
        }
    };
}

id! {
    /// The [`Id`] of a state.
    StateId, |chart, name| chart.tree.names, chart.tree.resolve(ROOT, name).map(u32::from)
}
id! {
    /// The [`Id`] of an event.
    EventId, |chart, name| chart.events.names, chart.events.find(name)
}
id! {
    /// The [`Id`] of a parameter.
    ParamId, |chart, name| chart.params.names, chart.find_param(name)
}
id! {
    /// The [`Id`] of one of the game's actions.
    ActionId, |chart, name| chart.actions, chart.actions.find("action", name)
}
id! {
    /// The [`Id`] of a guard that the game answers.
    GuardId, |chart, name| chart.guards, chart.guards.find("game guard", name)
}
id! {
    /// The [`Id`] of one of the game's tasks.
    TaskId, |chart, name| chart.tasks, chart.tasks.find("task", name)
}
id! {
    /// The [`Id`] of a clip.
    ClipId, |chart, name| chart.animation.clip_names, Self::names(chart).find("clip", name)
}
id! {
    /// The [`Id`] of an animation layer.
    LayerId, |chart, name| chart.animation.layer_names, Self::names(chart).find("layer", name)
}

/// Something in a chart, together with the chart, so that it can say its name.
///
/// ```
/// # use demeanor::{Chart, Name};
/// #[derive(Clone, Copy, Debug, PartialEq, Name)]
/// enum Mode { Alive, Idle }
///
/// let chart = Chart::builder().state(Mode::Alive).substate(Mode::Alive, Mode::Idle).build()?;
/// let idle = chart.state(Mode::Idle)?;
/// assert_eq!(idle.path(), "alive/idle");
/// assert_eq!(idle.to(), Some(Mode::Idle));
/// # Ok::<(), demeanor::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Named<'a, I> {
    chart: &'a Chart,
    index: u32,
    id: PhantomData<I>,
}

impl<'a, I: Id> Named<'a, I> {
    #[inline]
    pub(super) fn new(chart: &'a Chart, index: u32) -> Self {
        Self { chart, index, id: PhantomData }
    }

    /// Its id, which can be kept without borrowing the chart.
    #[inline]
    pub fn id(self) -> I {
        I::new(self.chart.tag, self.index)
    }

    /// A small number for indexing the game's own tables. States count from 1 in file order, since
    /// the root is 0. All else counts from 0 as the chart lists it.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its name. A state's has no path, and the root's is empty.
    pub fn name(self) -> &'a str {
        I::names(self.chart).get(self.index)
    }

    /// Whether it goes by this name. A state also goes by any end of its path.
    pub fn is(self, name: impl Name) -> bool {
        match TypeId::of::<I>() == TypeId::of::<StateId>() {
            true => self.chart.tree.path_ends_with(self.index as Ix, name.name()),
            false => self.name() == name.name(),
        }
    }

    /// The variant of the game's enum that has its name.
    #[inline]
    pub fn to<E: FromName>(self) -> Option<E> {
        E::from_key(I::names(self.chart).key(self.index))
    }
}

impl<'a> Named<'a, StateId> {
    /// Its name after those of its ancestors, joined by `/`.
    pub fn path(self) -> String {
        self.chart.tree.path(self.ix())
    }

    /// The state that it is in, unless that is the root.
    pub fn parent(self) -> Option<Self> {
        let parent = self.chart.tree.lineage(self.ix()).nth(1).filter(|&parent| parent != ROOT);
        parent.map(|parent| self.chart.named(parent))
    }

    /// Whether it is a final state.
    pub fn is_final(self) -> bool {
        self.chart.tree[self.ix()].kind == Kind::Final
    }

    pub(crate) fn ix(self) -> Ix {
        self.index as Ix
    }
}

impl Named<'_, ParamId> {
    /// Its type.
    pub fn ty(self) -> Type {
        self.chart.params.types[self.index()]
    }

    /// Its value until it is set.
    pub fn default(self) -> Value {
        Value::from_bits(self.chart.params.defaults[self.index()], self.ty())
    }
}

impl<'a> Named<'a, EventId> {
    /// Whether any transition or listener in the chart could take it.
    pub fn is_awaited(self) -> bool {
        self.chart.events[self.index].is_heard
    }

    /// The type of a field, by its name or a former one.
    #[doc(hidden)]
    pub fn field_type(self, field: &str) -> Result<Type> {
        let found = self.chart.events.field_now_or_formerly(self.index, field);
        found.map(|(_, ty)| ty).map_err(|problem| problem.into_error(ErrorKind::UnknownName))
    }

    /// The name and default of each of its fields.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Value)> {
        self.chart.events.values(&self.chart.events[self.index].blank)
    }
}

impl Named<'_, ClipId> {
    /// Its length, if the chart knows it.
    pub fn length(self) -> Option<Duration> {
        self.chart.animation.clips[self.index()].length.map(time::duration)
    }

    /// Whether it loops.
    pub fn loops(self) -> bool {
        self.chart.animation.clips[self.index()].loops
    }
}

impl<'a> Named<'a, LayerId> {
    /// The clips that can play in it.
    pub fn clips(self) -> impl Iterator<Item = Named<'a, ClipId>> {
        let clips = self.chart.animation.layers[self.index()].clips.iter();
        clips.map(|&clip| self.chart.named(clip))
    }
}

impl<I> PartialEq for Named<'_, I> {
    fn eq(&self, other: &Self) -> bool {
        (self.chart.tag, self.index) == (other.chart.tag, other.index)
    }
}

/// Compares as [`is`](Named::is) does.
impl<I: Id> PartialEq<&str> for Named<'_, I> {
    fn eq(&self, name: &&str) -> bool {
        self.is(name)
    }
}

impl<I: Id> fmt::Display for Named<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl<I: Id> fmt::Debug for Named<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
