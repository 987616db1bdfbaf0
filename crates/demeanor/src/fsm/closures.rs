//! Closures on transitions.

use std::panic::Location;

use super::{FsmBuilder, Lend};
use crate::{def::TransitionBuilder, step::Cx};

/// A [`TransitionBuilder`]'s guard closure, after the closures `C`.
pub struct When<C, F>(C, F, u32);

/// A [`TransitionBuilder`]'s action closure, after the closures `C`.
pub struct Then<C, F>(C, F, u32);

impl<C> TransitionBuilder<C> {
    /// Needs this closure to return `true`. It is asked an unspecified number of times. Its argument
    /// needs its type written out.
    ///
    /// ```
    /// # struct Enemy { dist: f32 }
    /// let give_up = demeanor::from("rush").when(|enemy: &Enemy| enemy.dist > 15.0).to("idle");
    /// ```
    #[track_caller]
    pub fn when<F>(self, guard: F) -> TransitionBuilder<When<C, F>> {
        TransitionBuilder {
            source: self.source,
            def: self.def,
            closures: When(self.closures, guard, Location::caller().line()),
        }
    }

    /// Runs this closure between the exits and the entries, after the other actions. Its
    /// arguments need their types written out.
    ///
    /// ```
    /// # use demeanor::{Cx, from};
    /// # struct Enemy { hits: u32 }
    /// let count = from("idle").on("hit").then(|enemy: &mut Enemy, _: &mut Cx| enemy.hits += 1);
    /// ```
    #[track_caller]
    pub fn then<F>(self, action: F) -> TransitionBuilder<Then<C, F>> {
        TransitionBuilder {
            source: self.source,
            def: self.def,
            closures: Then(self.closures, action, Location::caller().line()),
        }
    }
}

impl<T: 'static, L: Lend<T>> FsmBuilder<T, L> {
    /// Adds a transition, last in priority, to a state that was added before.
    pub fn transition(self, transition: TransitionBuilder<impl Closures<T, L>>) -> Self {
        let TransitionBuilder { source, def, closures } = transition;
        let (builder, transition) =
            closures.attach(self, TransitionBuilder { source, def, closures: () });
        builder.change(|chart| chart.transition(transition))
    }
}

/// The closures of a [`TransitionBuilder`] that fit an [`Fsm`](crate::Fsm)'s owner.
pub trait Closures<T, L: Lend<T>> {
    /// Gives each closure a name that `transition` then refers to.
    #[doc(hidden)]
    fn attach(
        self,
        builder: FsmBuilder<T, L>,
        transition: TransitionBuilder,
    ) -> (FsmBuilder<T, L>, TransitionBuilder);
}

impl<T, L: Lend<T>> Closures<T, L> for () {
    fn attach(
        self,
        builder: FsmBuilder<T, L>,
        transition: TransitionBuilder,
    ) -> (FsmBuilder<T, L>, TransitionBuilder) {
        (builder, transition)
    }
}

impl<T: 'static, L: Lend<T>, C: Closures<T, L>, F> Closures<T, L> for When<C, F>
where
    F: for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
{
    fn attach(
        self,
        builder: FsmBuilder<T, L>,
        transition: TransitionBuilder,
    ) -> (FsmBuilder<T, L>, TransitionBuilder) {
        let (mut builder, transition) = self.0.attach(builder, transition);
        let name = builder.make_up_name(self.2);
        (builder.guard(&name, self.1), transition.guard(&format!("{name}()")))
    }
}

impl<T: 'static, L: Lend<T>, C: Closures<T, L>, F> Closures<T, L> for Then<C, F>
where
    F: for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
{
    fn attach(
        self,
        builder: FsmBuilder<T, L>,
        transition: TransitionBuilder,
    ) -> (FsmBuilder<T, L>, TransitionBuilder) {
        let (mut builder, transition) = self.0.attach(builder, transition);
        let name = builder.make_up_name(self.2);
        (builder.action(&name, self.1), transition.action(name))
    }
}
