//! A chart as people write it: plain data, with every value still in words.
//!
//! Each file format is a function to or from a [`ChartDef`], and [`Chart::new`] checks all of them
//! in the same way. The fields mirror the keys of a chart file.
//!
//! [`Chart::new`]: crate::Chart::new

mod animation;
mod change;
mod fluent;
mod merge;
mod pick;
mod text;
mod transition_builder;
mod tree;
mod walk;

pub use animation::{AnimatorStateDef, ClipDef, MotionDef, PointDef};
pub(crate) use change::Change;

pub use pick::{OptionDef, PickDef, Policies};

pub(crate) use text::Closure;
pub use text::{Text, TimeSpan};
pub use transition_builder::{TransitionBuilder, from, from_any};
pub use tree::{NodeDef, NodeKind};
pub(crate) use walk::Walk;

use std::{collections::HashSet, fmt};

use crate::error::Diagnostic;

/// A whole chart.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ChartDef {
    /// The version of the format, which is 1.
    pub version: Option<Text>,
    /// The chart's name.
    pub name: Option<Text>,
    /// The file that it is a variant of. A reader merges that in, and clears this.
    pub extends: Option<Text>,
    /// The files to take constants, events, clips and templates from. A reader does so, and clears this.
    pub include: Vec<Text>,
    /// The names of the files that were merged in, by [`Place::file`](crate::Place::file) less one.
    pub files: Vec<String>,
    /// The frames in a second, for durations such as `4f`.
    pub fps: Option<Text>,
    /// Each constant's name, and an expression for it.
    pub consts: Vec<(Text, Text)>,
    /// The name and the duration of each cooldown that transitions share.
    pub cooldowns: Vec<(Text, Text)>,

    /// The parameters.
    pub params: Vec<VariableDef>,
    /// The events that have settings, or that the game may send though nothing waits for them.
    pub events: Vec<EventDef>,
    /// The clips that have a known length or do not loop.
    pub clips: Vec<ClipDef>,
    /// States to take keys from. Each one's name is the template's.
    pub templates: Vec<StateDef>,
    /// The policies that its picks name.
    #[cfg_attr(feature = "embed", serde(skip))]
    pub policies: Policies,
    /// What its reader had to guess, approximate or leave out. They are not written to its file.
    #[cfg_attr(feature = "embed", serde(skip))]
    pub warnings: Vec<Diagnostic>,
    /// The state that holds all others. Its name is not used.
    pub root: StateDef,
}

/// A parameter, or a field of an event. It needs a type, a default or both.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VariableDef {
    /// Its name.
    pub name: Text,
    /// `bool`, `int` or `float`.
    pub ty: Option<Text>,
    /// Its value until it is set.
    pub default: Option<Text>,
    /// The least value. Writes are clamped.
    pub min: Option<Text>,
    /// The greatest value.
    pub max: Option<Text>,
    /// The names that it can hold, in place of a number. The first is the default.
    pub one_of: Vec<Text>,
    /// The keys that it takes away from its base.
    pub unset: Vec<Text>,
    /// The names that it had in earlier charts, by which saves and the game still find it.
    pub formerly: Vec<Text>,
}

/// An event's settings. Events such as `hit.fire` inherit those of `hit`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EventDef {
    /// Its name.
    pub name: Text,
    /// The fields that it carries.
    pub data: Vec<VariableDef>,
    /// How long it waits when it enables nothing, or `forever`.
    pub buffer: Option<Text>,
    /// Buffered events are tried again highest first. The default is 0.
    pub priority: Option<Text>,
    /// `all` if a newer one does not replace those that wait. The default is `latest`.
    pub keep: Option<Text>,
    /// The keys that it takes away from its base.
    pub unset: Vec<Text>,
    /// The names that it had in earlier charts, by which saves and the game still find it.
    pub formerly: Vec<Text>,
}

/// A state and all that is inside it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StateDef {
    /// Its name: any text without `/`.
    pub name: Text,
    /// The names or paths that it had in earlier charts, by which saves still find it. The root's
    /// are earlier names of the chart.
    pub formerly: Vec<Text>,
    /// The codes of the checker's findings that are meant, here and in all inside it.
    pub allow: Vec<Text>,
    /// `parallel`, `final`, `history` or `deep-history`.
    pub kind: Option<Text>,
    /// The templates to take keys from. A later one wins over an earlier one.
    pub templates: Vec<Text>,
    /// The values of the template's `$arguments`.
    pub arguments: Vec<ArgumentDef>,
    /// In a template, the values of the arguments that a state does not give.
    pub defaults: Vec<ArgumentDef>,
    /// The states inside it, and the ids of transitions, that are taken out once all is merged.
    pub remove: Vec<Text>,
    /// The keys that it takes away from its base or its templates.
    pub unset: Vec<Text>,
    /// The tags that hold while it is active.
    pub tags: Option<Vec<Text>>,
    /// Each float that it changes, and an expression for the change in a second.
    pub rates: Option<Vec<(Text, Text)>>,
    /// What is entered by default, or a history node's fallback.
    pub initial: Option<InitialDef>,
    /// A duration or a guard. While it lasts, only a forced transition exits this state.
    pub lock: Option<Text>,
    /// Run on entry. An empty list overrides a template's; `None` does not.
    pub enter: Option<Vec<ActionDef>>,
    /// Run on exit. An empty list overrides a template's; `None` does not.
    pub exit: Option<Vec<ActionDef>>,
    /// Run when a push suspends it.
    pub suspend: Option<Vec<ActionDef>>,
    /// Run when a pop resumes it.
    pub resume: Option<Vec<ActionDef>>,
    /// What it plays.
    pub clip: Option<MotionDef>,
    /// How long its clip, or one inside it, takes to fade in.
    pub fade: Option<Text>,
    /// The layer of its clip and of those inside it.
    pub layer: Option<Text>,
    /// The name of each animator value that it sets on entry, and an expression for it.
    pub animator: Vec<(Text, Text)>,
    /// The state of a Unity Animator that it stands for.
    pub animator_state: Option<AnimatorStateDef>,
    /// A behaviour tree that runs while it is active.
    pub tree: Option<NodeDef>,
    /// Its transitions, in priority order.
    pub transitions: Vec<TransitionDef>,
    /// Its children.
    pub states: Vec<StateDef>,
}

/// The value of one of a template's `$arguments`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ArgumentDef {
    /// Its name, without the `$`.
    pub name: Text,
    /// One value, or a list to fill in where a list may stand.
    pub values: Vec<Text>,
}

/// A state's default entry.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct InitialDef {
    /// The states to enter, one for each region.
    pub to: Vec<Text>,
    /// Run before they are entered.
    pub actions: Vec<ActionDef>,
}

/// One transition. Its flags are `true` or `false`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TransitionDef {
    /// Where it is in the source file, as a text without words.
    pub start: Text,
    /// A name by which a variant replaces or removes it.
    pub id: Option<Text>,
    /// The states at the end of whose lists it stands, in place of the list that it is in.
    pub from: Vec<Text>,
    /// The events that trigger it. With none, it is checked all the time.
    pub on: Vec<Text>,
    /// A condition that has to hold.
    pub guard: Option<Text>,
    /// How long that has to hold without a break. In a file, this is `for`.
    pub held: Option<Text>,
    /// It opens this long after its source was entered.
    pub after: Option<Text>,
    /// It closes this long after its source was entered.
    pub before: Option<Text>,
    /// It opens again this long after it fired.
    pub every: Option<Text>,
    /// It fires when its source's clip passes one of these shares.
    pub at: Vec<Text>,
    /// Its targets, one for each region.
    pub to: Vec<Text>,
    /// In place of `to`, a target that suspends what it replaces.
    pub push: Option<Text>,
    /// In place of `to`, whether it resumes what was suspended last.
    pub pop: Option<Text>,
    /// How to pick one of `among`, in place of `to`.
    pub pick: Option<PickDef>,
    /// The options of a pick.
    pub among: Vec<OptionDef>,
    /// Run between the exits and the entries.
    pub actions: Vec<ActionDef>,
    /// Whether a target that is already active restarts.
    pub reenter: Option<Text>,
    /// Whether it outranks unforced transitions and ignores locks.
    pub force: Option<Text>,
    /// Whether it runs on every delivery, without competing.
    pub listen: Option<Text>,
    /// Whether it stays closed until its source has been through a whole tick.
    pub next_frame: Option<Text>,
    /// It is closed this long after it was taken. It may name one of the chart's cooldowns.
    pub cooldown: Option<Text>,
    /// Overrides the target's fade.
    pub fade: Option<Text>,
    /// `external` or `internal`, to exit and enter as SCXML does.
    pub kind: Option<Text>,
}

/// One action.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ActionDef {
    /// `strike`, `play('roar')`, `hp = hp - 1` or `raise landed`.
    Line(Text),
    /// Sends an event to the machine itself.
    Send(SendDef),
    /// Withdraws the delayed events that were sent with this id.
    Cancel(Text),
    /// Drops the buffered events of these names.
    Clear(Vec<Text>),
    /// Runs one of two lists.
    If(IfDef),
}

/// An event that a chart sends to itself.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SendDef {
    /// The event.
    pub event: Text,
    /// The delay.
    pub after: Option<Text>,
    /// A name to cancel it by.
    pub id: Option<Text>,
    /// An expression for each of the event's fields that should not have its default.
    pub data: Vec<(Text, Text)>,
}

/// A choice between two lists of actions.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct IfDef {
    /// The condition.
    pub guard: Text,
    /// Run if it holds.
    pub then: Vec<ActionDef>,
    /// Run if it does not.
    pub otherwise: Vec<ActionDef>,
}

/// One line for a person to read, as on the arrow of a diagram.
impl fmt::Display for ActionDef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "{line}"),
            Self::Cancel(id) => write!(f, "cancel {id}"),
            Self::Clear(events) => write!(f, "clear {}", joined(events)),
            Self::Send(SendDef { event, after, id, data }) => {
                write!(f, "send {event}")?;
                data.iter().try_for_each(|(field, value)| write!(f, " {field}={value}"))?;
                after.iter().try_for_each(|delay| write!(f, " after {delay}"))?;
                id.iter().try_for_each(|id| write!(f, " as {id}"))
            }
            Self::If(IfDef { guard, then, otherwise }) => {
                write!(f, "if {guard} then [{}]", joined(then))?;
                if otherwise.is_empty() {
                    Ok(())
                } else {
                    write!(f, " else [{}]", joined(otherwise))
                }
            }
        }
    }
}

fn is_true(flag: &Option<Text>) -> bool {
    flag.as_ref().is_some_and(|text| text.eq_ignore_ascii_case("true"))
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl ChartDef {
    /// Declares those of these events that it no longer mentions, since the game still sends them.
    pub(crate) fn keep_known(&mut self, events: &[Text]) {
        let waiting = self.root.all().flat_map(|state| &state.transitions).flat_map(|it| &it.on);
        let declared = self.events.iter().map(|event| &event.name);
        let mut known: HashSet<&str> = waiting.chain(declared).map(Text::as_str).collect();
        known.extend(["*", "done", "failed"]);
        let names = events.iter().map(|name| name.strip_suffix(".*").unwrap_or(name));
        let new: Vec<EventDef> =
            names.filter(|name| known.insert(name)).map(EventDef::new).collect();
        self.events.extend(new);
    }
}

impl StateDef {
    /// Visits the state itself and all inside it, in file order.
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut Self)) {
        let mut stack = vec![self];
        while let Some(state) = stack.pop() {
            visit(state);
            stack.extend(state.states.iter_mut().rev());
        }
    }

    /// Its `enter`, `exit`, `suspend` and `resume`, and the actions of its `initial`.
    #[doc(hidden)]
    pub fn action_lists(&self) -> impl Iterator<Item = &[ActionDef]> {
        let own = [&self.enter, &self.exit, &self.suspend, &self.resume].into_iter().flatten();
        own.chain(self.initial.iter().map(|initial| &initial.actions)).map(Vec::as_slice)
    }

    /// The state itself and all inside it, in file order.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            stack.pop().inspect(|state| stack.extend(state.states.iter().rev()))
        })
    }
}

impl TransitionDef {
    /// The states that it may lead to.
    pub fn destinations(&self) -> Vec<&Text> {
        let options = self.among.iter().flat_map(|option| &option.to);
        self.to.iter().chain(&self.push).chain(options).collect()
    }

    /// Whether it has `pop: true`.
    pub fn pops(&self) -> bool {
        is_true(&self.pop)
    }

    /// All but its targets, on one line for a person to read.
    pub fn label(&self) -> String {
        let list = |key: &str, items: String| (!items.is_empty()).then(|| format!("{key} {items}"));
        let values = [
            ("if", &self.guard),
            ("for", &self.held),
            ("after", &self.after),
            ("before", &self.before),
            ("every", &self.every),
            ("cooldown", &self.cooldown),
        ];
        let values =
            values.into_iter().filter_map(|(key, text)| Some(format!("{key} {}", text.as_ref()?)));
        let flags = [
            ("listen", is_true(&self.listen)),
            ("next-frame", is_true(&self.next_frame)),
            ("reenter", is_true(&self.reenter)),
            ("force", is_true(&self.force)),
            ("push", self.push.is_some()),
            ("pop", self.pops()),
        ];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key.to_owned());
        let keys = list("on", joined(&self.on))
            .into_iter()
            .chain(list("at", joined(&self.at)))
            .chain(values)
            .chain(flags);
        let pick = self.pick.iter().flat_map(|pick| pick.method.iter().chain(&pick.model));
        joined(keys.chain(list("pick", joined(pick))).chain(list("do", joined(&self.actions))))
    }
}
