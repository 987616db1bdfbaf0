//! The chart's own `Machine` and `Cx`, and the functions of its module.

use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    identifiers::in_docs,
    interface::{Interface, Param},
};

pub fn generate(interface: &Interface) -> TokenStream {
    let accessors: TokenStream =
        interface.params.iter().map(|param| accessors(interface, param)).collect();
    let parts = [types(interface), functions(), machine(interface, &accessors), cx(&accessors)];
    quote!(#(#parts)*)
}

fn accessors(interface: &Interface, Param { constant, ty, getter, setter }: &Param) -> TokenStream {
    let (name, constant, ty) =
        (in_docs(constant.name), &constant.rust, interface.rust_type(ty, quote!()));
    let (get_doc, set_doc) = (
        format!("The parameter {name}."),
        format!("Sets the parameter {name}, within its limits."),
    );
    quote! {
        #[doc = #get_doc]
        #[inline]
        pub fn #getter(&self) -> #ty {
            self.0.get(param::#constant)
        }

        #[doc = #set_doc]
        #[inline]
        pub fn #setter(&mut self, value: #ty) {
            self.0.set(param::#constant, value);
        }
    }
}

fn types(interface: &Interface) -> TokenStream {
    let (variants, paths): (Vec<_>, Vec<_>) =
        interface.states.iter().map(|it| (&it.variant, format!("/{}", it.state.path()))).unzip();
    quote! {
        /// Stands for this chart in generic code.
        pub enum Types {}

        impl ::demeanor_typed::Types for Types {
            type State = State;
            type Event = Event;
            type Tag = Tag;

            const STATES: &'static [(State, demeanor::Key)] = &[#((State::#variants, demeanor::Key::of(#paths))),*];

            fn embedded() -> &'static support::Embedded {
                embedded()
            }

            fn event(name: &str, cx: &demeanor::Cx) -> ::core::option::Option<Event> {
                Event::of(name, cx)
            }
        }
    }
}

/// A bound that does not hold is an error at once, unless it has a lifetime. Then it is one where the function is called.
fn if_it_can_run() -> TokenStream {
    quote!(where for<'a> Types: ::demeanor_typed::HasClipLengths)
}

fn functions() -> TokenStream {
    let if_it_can_run = if_it_can_run();
    quote! {
        /// The chart, for an `Fsm`, a `Crowd` or Bevy. It is compiled once, when it is first needed.
        pub fn chart() -> ::std::sync::Arc<demeanor::Chart> #if_it_can_run {
            ::std::sync::Arc::clone(embedded().chart())
        }

        /// The chart's definition, to change before it is compiled, as with `fill_clip_lengths`.
        pub fn def() -> demeanor::ChartDef {
            embedded().def()
        }

        /// Fails unless these types fit a chart, such as a later version of their file. The error lists all that is missing.
        pub fn check(chart: &demeanor::Chart) -> demeanor::Result<()> {
            support::check::<Types>(chart)
        }

        /// Has an `Fsm` or a template call its owner's [`Code`], and refuse a chart that these types do not fit.
        pub fn attach<Builder: ::demeanor_typed::Attach<Types>>(builder: Builder) -> Builder {
            ::demeanor_typed::Attach::attach(builder)
        }
    }
}

fn derefs(own: TokenStream, generics: TokenStream, inner: TokenStream) -> TokenStream {
    quote! {
        impl #generics ::core::ops::Deref for #own #generics {
            type Target = #inner;

            #[inline]
            fn deref(&self) -> &#inner {
                &self.0
            }
        }

        impl #generics ::core::ops::DerefMut for #own #generics {
            #[inline]
            fn deref_mut(&mut self) -> &mut #inner {
                &mut self.0
            }
        }
    }
}

fn machine(interface: &Interface, accessors: &TokenStream) -> TokenStream {
    let (inner, if_it_can_run) = (quote!(::demeanor_typed::Machine<Types>), if_it_can_run());
    let derefs = derefs(quote!(Machine), quote!(), inner.clone());
    let current = interface.initial.as_ref().map(|initial| {
        quote! {
            /// The innermost active state; with regions, the first region's. Before the start it is the
            /// initial state, and once the machine has been stopped, the state that it left last.
            #[inline]
            pub fn current(&self) -> State {
                let leaf = ::core::iter::Iterator::next(&mut self.0.leaves());
                leaf.or_else(|| self.0.previous()).unwrap_or(State::#initial)
            }
        }
    });
    quote! {
        /// One agent that runs the chart. `tick`, `send` and the other methods that every chart has come through `Deref`.
        #[derive(Clone, Debug)]
        pub struct Machine(#inner);

        impl Machine {
            /// A machine that has not started, so that its parameters can be set first. It has a seed of its own.
            pub fn new() -> Self #if_it_can_run {
                Self(::demeanor_typed::Machine::new(demeanor::Machine::new(chart())))
            }

            /// The same with a seed for its random choices, as a replay or a networked game needs.
            pub fn with_seed(seed: u64) -> Self #if_it_can_run {
                Self(::demeanor_typed::Machine::new(demeanor::Machine::with_seed(chart(), seed)))
            }

            /// The same on another chart that the types fit, such as a variant.
            pub fn with_chart(chart: ::std::sync::Arc<demeanor::Chart>) -> demeanor::Result<Self> {
                ::core::convert::TryFrom::try_from(demeanor::Machine::new(chart))
            }

            #current
            #accessors
        }

        impl ::core::default::Default for Machine #if_it_can_run {
            fn default() -> Self {
                Self::new()
            }
        }

        /// For a machine whose chart the types fit, such as a copy of a crowd's agent.
        impl ::core::convert::TryFrom<demeanor::Machine> for Machine {
            type Error = demeanor::Error;

            fn try_from(machine: demeanor::Machine) -> demeanor::Result<Self> {
                check(machine.chart()).map(|()| Self(::demeanor_typed::Machine::new(machine)))
            }
        }

        #derefs
    }
}

fn cx(accessors: &TokenStream) -> TokenStream {
    let inner = quote!(::demeanor_typed::Cx<'a, 'b, Types>);
    let derefs = derefs(quote!(Cx), quote!(<'a, 'b>), inner.clone());
    quote! {
        /// What a hook can see of its machine, and ask of it. `dt`, `event`, `goto` and the other methods that every chart has come through `Deref`.
        pub struct Cx<'a, 'b>(#inner);

        impl<'a, 'b> Cx<'a, 'b> {
            /// For a state object or a closure of an `Fsm` that went through [`attach`].
            #[inline]
            pub fn new(cx: &'a mut demeanor::Cx<'b>) -> Self {
                Self(::demeanor_typed::Cx::new(cx))
            }

            #accessors
        }

        #derefs
    }
}
