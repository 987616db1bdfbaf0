//! The enums of states, events, tags and named values, and the constants of parameters.

use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    identifiers::in_docs,
    interface::{Event, Interface, Item, List, State, numbered},
};

pub fn generate(interface: &Interface) -> TokenStream {
    let lists = interface.lists.iter().map(list);
    let parts =
        [states(&interface.states), events(interface), tags(&interface.tags), params(interface)];
    quote!(#(#parts)* #(#lists)*)
}

/// An enum without fields, with a list of its variants. `keys` are the names that lead back to each, with its own first.
fn plain_enum(
    name: TokenStream,
    doc: &str,
    variants: Vec<(&syn::Ident, String, Vec<String>)>,
) -> TokenStream {
    let (all, count) = (variants.iter().map(|(variant, ..)| variant), variants.len());
    let declared = variants.iter().map(|(variant, doc, _)| quote!(#[doc = #doc] #variant));
    let found = variants.iter().map(|(variant, _, keys)| {
        quote! {
            if #(key == const { demeanor::Key::of(#keys) })||* {
                return Some(Self::#variant);
            }
        }
    });
    let names = variants.iter().map(|(variant, _, keys)| {
        let name = &keys[0];
        quote!(Self::#variant => #name,)
    });
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum #name { #(#declared,)* }

        impl #name {
            /// Each variant, in the chart's order.
            pub const ALL: [Self; #count] = [#(Self::#all),*];

            /// What the chart calls it. For a state, that is its path.
            pub const fn name(self) -> &'static str {
                match self { #(#names)* }
            }
        }

        impl ::core::fmt::Display for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl support::serde::Serialize for #name {
            fn serialize<S: support::serde::Serializer>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> support::serde::Deserialize<'de> for #name {
            fn deserialize<D: support::serde::Deserializer<'de>>(deserializer: D) -> ::core::result::Result<Self, D::Error> {
                support::deserialize_name(deserializer)
            }
        }

        impl demeanor::FromName for #name {
            fn from_key(key: demeanor::Key) -> ::core::option::Option<Self> {
                #(#found)*
                None
            }
        }
    }
}

fn described<'a>(what: &str, items: &'a [Item]) -> Vec<(&'a syn::Ident, String, Vec<String>)> {
    items
        .iter()
        .map(|it| (&it.rust, format!("The {what} {}.", in_docs(it.name)), vec![it.name.to_owned()]))
        .collect()
}

fn states(states: &[State]) -> TokenStream {
    let variants = states.iter().map(|State { state, has_namesakes, variant }| {
        // One that has its name to itself is found wherever a reload moves it.
        let name = (!has_namesakes && state.parent().is_some()).then(|| state.name().to_owned());
        (
            variant,
            format!("The state {}.", in_docs(&state.path())),
            [state.path()].into_iter().chain(name).collect(),
        )
    });
    let declaration = plain_enum(quote!(State), "The chart's states.", variants.collect());
    let spellings = states.iter().map(|it| match it.has_namesakes {
        true => format!("/{}", it.state.path()),
        false => it.state.name().to_owned(),
    });
    let ids = states.iter().map(|State { state, has_namesakes, .. }| {
        let (path, index, name) = (format!("/{}", state.path()), state.index() as u32, state.name());
        quote!(demeanor::StateId::at(demeanor::Key::of(#path), #index, demeanor::Key::of(#name), #has_namesakes))
    });
    let variants: Vec<_> = states.iter().map(|it| &it.variant).collect();
    quote! {
        #declaration

        impl demeanor::NameOf<demeanor::StateId> for State {
            fn spelling(&self) -> &str {
                match *self { #(Self::#variants => #spellings,)* }
            }

            #[inline]
            fn shortcut(&self) -> support::Shortcut<demeanor::StateId> {
                support::Shortcut::Id(match *self { #(Self::#variants => const { #ids },)* })
            }
        }
    }
}

fn events(interface: &Interface) -> TokenStream {
    let events = &interface.events;
    let declared = events.iter().map(|Event { variant: Item { name, rust }, fields, .. }| {
        let doc = format!("The event {}.", in_docs(name));
        let declared = fields.iter().map(|(Item { name, rust }, ty)| {
            let (doc, ty) =
                (format!("Its field {}.", in_docs(name)), interface.rust_type(ty, quote!()));
            quote!(#[doc = #doc] #rust: #ty)
        });
        if fields.is_empty() {
            quote!(#[doc = #doc] #rust)
        } else {
            quote!(#[doc = #doc] #rust { #(#declared),* })
        }
    });
    let (visited, read): (Vec<_>, Vec<_>) = events.iter().map(|Event { variant: Item { name, rust: variant }, fields, .. }| {
        let (names, rust): (Vec<_>, Vec<_>) = fields.iter().map(|(it, _)| (it.name, &it.rust)).unzip();
        let values = numbered("value", fields.len());
        (
            quote!(Self::#variant { #(#rust: #values),* } => { #(visit(#names, demeanor::Arg::from(#values));)* }),
            quote!(#name => Some(Self::#variant { #(#rust: cx.field_as(#names)?),* }),),
        )
    }).unzip();
    let (names, variants): (Vec<_>, Vec<_>) =
        events.iter().map(|it| (it.variant.name, &it.variant.rust)).unzip();
    let (indices, has_data) =
        (events.iter().map(|it| it.index), events.iter().any(|it| !it.fields.is_empty()));
    quote! {
        /// The events that the chart knows, each with its fields.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Event { #(#declared,)* }

        impl Event {
            fn of(name: &str, cx: &demeanor::Cx) -> ::core::option::Option<Self> {
                match name { #(#read)* _ => None }
            }
        }

        impl demeanor::NameOf<demeanor::EventId> for Event {
            const HAS_DATA: bool = #has_data;

            fn spelling(&self) -> &str {
                match *self { #(Self::#variants { .. } => #names,)* }
            }

            #[inline]
            fn shortcut(&self) -> support::Shortcut<demeanor::EventId> {
                support::Shortcut::Id(match *self {
                    #(Self::#variants { .. } => const { demeanor::EventId::at(demeanor::Key::of(#names), #indices) },)*
                })
            }

            #[inline]
            fn for_each_field(&self, visit: &mut impl ::core::ops::FnMut(&str, demeanor::Arg)) {
                match *self { #(#visited)* }
            }
        }
    }
}

fn tags(tags: &[Item]) -> TokenStream {
    let declaration =
        plain_enum(quote!(Tag), "The tags of the chart's states.", described("tag", tags));
    let (names, variants): (Vec<_>, Vec<_>) = tags.iter().map(|it| (it.name, &it.rust)).unzip();
    quote! {
        #declaration

        impl demeanor::NameOf<demeanor::TagId> for Tag {
            fn spelling(&self) -> &str {
                match *self { #(Self::#variants => #names,)* }
            }

            #[inline]
            fn shortcut(&self) -> support::Shortcut<demeanor::TagId> {
                support::Shortcut::Key(match *self { #(Self::#variants => const { demeanor::Key::of(#names) },)* })
            }
        }
    }
}

fn list(List { owner, rust, values, .. }: &List) -> TokenStream {
    let doc = format!("The named values of {}.", in_docs(owner));
    let declaration = plain_enum(quote!(#rust), &doc, described("value", values));
    let (names, variants): (Vec<_>, Vec<_>) = values.iter().map(|it| (it.name, &it.rust)).unzip();
    quote! {
        #declaration

        impl ::core::convert::From<#rust> for demeanor::Arg<'_> {
            fn from(value: #rust) -> Self {
                demeanor::Arg::Named(match value { #(#rust::#variants => #names,)* }, value as i32)
            }
        }
    }
}

fn params(interface: &Interface) -> TokenStream {
    let constants = interface.params.iter().zip(0u32..).map(|(param, index)| {
        let (Item { name, rust }, ty) = (&param.constant, interface.rust_type(param.ty, quote!()));
        let doc = format!("The parameter {}.", in_docs(name));
        quote!(#[doc = #doc] pub const #rust: ::demeanor_typed::Param<Types, #ty> = ::demeanor_typed::Param::new(#name, #index);)
    });
    quote! {
        /// The chart's parameters, for each call that takes one.
        pub mod param {
            use super::*;

            #(#constants)*
        }
    }
}
