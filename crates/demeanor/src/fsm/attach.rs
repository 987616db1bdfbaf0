//! The builder's methods that take the game's code. One machine keeps what it is given. A
//! template shares its closures and clones its objects, and so asks more of them.

use std::any::TypeId;

use super::{
    builder::{FsmBuilder, Many, One},
    closures::{
        Closures, Then, When,
        sealed::{Attach, Attached},
    },
    code::{Code, Phase, Place},
    saving::{Fields, Keep},
    state::{Lend, StateObject, TaskObject},
    wiring::Role,
};
use crate::{
    chart::{ActionId, Args, GuardId, StateId, TaskId},
    def::{Closure, StateDef, Text, TransitionBuilder},
    name_of::NameOf,
    step::Cx,
};

impl<T: 'static, L: Lend<T>, S> FsmBuilder<T, L, One, S> {
    fn with_closure(mut self, name: Text, role: Role, closure: Code<T, L>) -> Self {
        let place = Place::own(self.keep(closure));
        self.attach(name, role, place)
    }

    fn with_object<O>(self, name: Text, role: Role, object: O, wrap: fn(O) -> Code<T, L>) -> Self {
        self.with_closure(name, role, wrap(object))
    }
}

impl<T: 'static, L: Lend<T>, S> FsmBuilder<T, L, Many, S> {
    fn with_closure(mut self, name: Text, role: Role, closure: Code<T, L>) -> Self {
        let place = Place::shared(self.keep(closure));
        self.attach(name, role, place)
    }

    fn with_object<O>(
        mut self,
        name: Text,
        role: Role,
        object: O,
        wrap: fn(O) -> Code<T, L>,
    ) -> Self
    where
        O: Clone + Send + Sync + 'static,
    {
        let place = Place::own(self.parts.factories.len());
        self.parts.factories.push(Box::new(move || wrap(object.clone())));
        self.attach(name, role, place)
    }
}

macro_rules! state_hooks {
    ($closure:ident, $code:ident, $($(#[$doc:meta])* $method:ident $phase:ident,)*) => {$(
        $(#[$doc])*
        pub fn $method(
            self,
            state: impl NameOf<StateId>,
            hook: impl for<'a> $closure(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
        ) -> Self {
            self.with_closure(state.spelling().into(), Role::Hook(Phase::$phase), Code::$code(Box::new(hook)))
        }
    )*};
}

macro_rules! methods {
    ($makes:ident, $closure:ident, $code:ident, $object:path) => {
        impl<T: 'static, L: Lend<T>, S> FsmBuilder<T, L, $makes, S> {
            /// Adds a state and its object, which may be `()`. The first state is the initial one.
            pub fn state(
                self,
                state: impl Into<StateDef>,
                object: impl StateObject<T, L> + Keep<S> + $object,
            ) -> Self {
                let state = Box::new(state.into());
                self.bind(state.name.as_str(), object).add_state(state)
            }

            /// Adds a state inside one that was added before.
            pub fn substate(
                self,
                parent: impl NameOf<StateId>,
                state: impl Into<StateDef>,
                object: impl StateObject<T, L> + Keep<S> + $object,
            ) -> Self {
                let state = state.into();
                self.bind(format!("{}/{}", parent.spelling(), state.name), object)
                    .change(|chart| chart.substate(parent.spelling(), state))
            }

            /// Attaches an object to a state that the chart already has. If that is active, the
            /// object that it had exits, and this one enters.
            pub fn bind<O: StateObject<T, L> + Keep<S> + $object>(
                self,
                state: impl NameOf<StateId>,
                object: O,
            ) -> Self {
                if TypeId::of::<O>() == TypeId::of::<()>() {
                    return self.attach(state.spelling().into(), Role::Object, Place::NOWHERE);
                }
                let wrap = |object| Code::Object(Box::new(object));
                let mut builder =
                    self.with_object(state.spelling().into(), Role::Object, object, wrap);
                if let Some(binding) = builder.parts.description.bindings.last_mut() {
                    binding.fields = Fields::of::<S, O>();
                }
                builder
            }

            /// Adds a transition to a state that was added before. It is last in priority, unless it is
            /// [`first`](TransitionBuilder::first).
            pub fn transition(
                self,
                transition: TransitionBuilder<impl Closures<T, L, $makes>>,
            ) -> Self {
                let TransitionBuilder { source, def, is_first, closures } = transition;
                let bare = TransitionBuilder { source, def, is_first, closures: () };
                let (builder, transition) = closures.attach(self.retyped(), bare);
                builder.retyped().change(|chart| chart.transition(transition))
            }

            state_hooks! {
                $closure, $code,
                /// Runs a closure when a state is entered.
                on_enter Enter,
                /// Runs a closure in each tick that ends with a state active.
                on_update Update,
                /// Runs a closure in each fixed update while a state is active.
                on_fixed_update FixedUpdate,
                /// Runs a closure when a state is exited.
                on_exit Exit,
                /// Runs a closure in place of `on_exit` when a push suspends a state.
                on_suspend Suspend,
                /// Runs a closure in place of `on_enter` when a pop resumes a state.
                on_resume Resume,
                /// Runs a closure in place of `on_enter` when a load brings a state in.
                on_loaded Loaded,
                /// Runs a closure in place of `on_exit` when a load replaces a state.
                on_unloaded Unloaded,
            }

            /// Runs a closure after every change of state. [`Cx`] has the source, target and event.
            pub fn on_change(
                self,
                hook: impl for<'a> $closure(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
            ) -> Self {
                self.with_closure("".into(), Role::Observer, Code::$code(Box::new(hook)))
            }

            /// Carries out the chart's action of this name. [`Cx::args`] has its arguments.
            pub fn action(
                self,
                name: impl NameOf<ActionId>,
                hook: impl for<'a> $closure(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
            ) -> Self {
                self.with_action(name.spelling().into(), hook)
            }

            /// Answers `name()` in the chart's expressions.
            pub fn guard(
                self,
                name: impl NameOf<GuardId>,
                answer: impl for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
            ) -> Self {
                self.with_guard(name.spelling().into(), answer)
            }

            /// Answers each call such as `name('key')` in the chart's expressions.
            pub fn guard_with(
                self,
                name: impl NameOf<GuardId>,
                answer: impl for<'a> Fn(&L::Owner<'a>, Args) -> bool + Send + Sync + 'static,
            ) -> Self {
                self.with_closure(
                    name.spelling().into(),
                    Role::Guard,
                    Code::GuardWithArgs(Box::new(answer)),
                )
            }

            /// Carries out the trees' task of this name.
            pub fn task(
                self,
                name: impl NameOf<TaskId>,
                task: impl TaskObject<T, L> + $object,
            ) -> Self {
                self.with_object(name.spelling().into(), Role::Task, task, |task| {
                    Code::Task(Box::new(task))
                })
            }

            fn with_action(
                self,
                name: Text,
                hook: impl for<'a> $closure(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
            ) -> Self {
                self.with_closure(name, Role::Action, Code::$code(Box::new(hook)))
            }

            fn with_guard(
                self,
                name: Text,
                answer: impl for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
            ) -> Self {
                self.with_closure(name, Role::Guard, Code::Guard(Box::new(answer)))
            }
        }

        impl<T: 'static, L: Lend<T>, C, F> Attach<T, L, $makes> for When<C, F>
        where
            C: Attach<T, L, $makes>,
            F: for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
        {
            fn attach(
                self,
                builder: FsmBuilder<T, L, $makes>,
                transition: TransitionBuilder,
            ) -> Attached<T, L, $makes> {
                let (mut builder, transition) = self.0.attach(builder, transition);
                let closure = builder.next_closure(self.2);
                (builder.with_guard(closure.name(), self.1), transition.and(closure.call()))
            }
        }

        impl<T: 'static, L: Lend<T>, C, F> Attach<T, L, $makes> for Then<C, F>
        where
            C: Attach<T, L, $makes>,
            F: for<'a> $closure(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
        {
            fn attach(
                self,
                builder: FsmBuilder<T, L, $makes>,
                transition: TransitionBuilder,
            ) -> Attached<T, L, $makes> {
                let (mut builder, transition) = self.0.attach(builder, transition);
                let name = builder.next_closure(self.2).name();
                let transition = transition.action(name.as_str());
                (builder.with_action(name, self.1), transition)
            }
        }
    };
}

methods!(One, FnMut, Hook, Sized);
methods!(Many, Fn, SharedHook, Clone);

impl<T, L: Lend<T>, M> FsmBuilder<T, L, M> {
    fn next_closure(&mut self, line: u32) -> Closure {
        let count = &mut self.parts.description.origin.closures;
        *count += 1;
        Closure { number: *count, line }
    }
}
