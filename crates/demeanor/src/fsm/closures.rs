//! Closures on transitions.

use super::{FsmBuilder, Lend};
use crate::{def::Rule, step::Cx};

/// A [`Rule`]'s guard closure, after the closures `C`.
pub struct When<C, F>(C, F);

/// A [`Rule`]'s action closure, after the closures `C`.
pub struct Then<C, F>(C, F);

impl<C> Rule<C> {
    /// Needs this closure to return `true`. It is asked an unspecified number of times.
    ///
    /// ```
    /// # struct Enemy { dist: f32 }
    /// let give_up = demeanor::from("rush").when(|enemy: &Enemy| enemy.dist > 15.0).to("idle");
    /// ```
    pub fn when<F>(self, guard: F) -> Rule<When<C, F>> {
        Rule { source: self.source, def: self.def, closures: When(self.closures, guard) }
    }

    /// Runs this closure between the exits and the entries, after the other actions.
    ///
    /// ```
    /// # use demeanor::{Cx, from};
    /// # struct Enemy { hits: u32 }
    /// let count = from("idle").on("hit").then(|enemy: &mut Enemy, _: &mut Cx| enemy.hits += 1);
    /// ```
    pub fn then<F>(self, action: F) -> Rule<Then<C, F>> {
        Rule { source: self.source, def: self.def, closures: Then(self.closures, action) }
    }
}

/// The closures of a [`Rule`] that fit an [`Fsm`](crate::Fsm)'s owner.
pub trait Closures<T, L: Lend<T>> {
    /// Gives each closure a name that `rule` then refers to.
    #[doc(hidden)]
    fn attach(self, builder: FsmBuilder<T, L>, rule: Rule) -> (FsmBuilder<T, L>, Rule);
}

impl<T, L: Lend<T>> Closures<T, L> for () {
    fn attach(self, builder: FsmBuilder<T, L>, rule: Rule) -> (FsmBuilder<T, L>, Rule) {
        (builder, rule)
    }
}

impl<T: 'static, L: Lend<T>, C: Closures<T, L>, F> Closures<T, L> for When<C, F>
where
    F: for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
{
    fn attach(self, builder: FsmBuilder<T, L>, rule: Rule) -> (FsmBuilder<T, L>, Rule) {
        let (mut builder, rule) = self.0.attach(builder, rule);
        let name = builder.make_up_name();
        (builder.guard(&name, self.1), rule.guard(&format!("`{name}`()")))
    }
}

impl<T: 'static, L: Lend<T>, C: Closures<T, L>, F> Closures<T, L> for Then<C, F>
where
    F: for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
{
    fn attach(self, builder: FsmBuilder<T, L>, rule: Rule) -> (FsmBuilder<T, L>, Rule) {
        let (mut builder, rule) = self.0.attach(builder, rule);
        let name = builder.make_up_name();
        (builder.action(&name, self.1), rule.action(name))
    }
}
