//! The keys of a chart file.

use demeanor::{
    Diagnostic, Place,
    def::{
        ActionDef, ArgumentDef, ChartDef, EventDef, IfDef, InitialDef, SendDef, StateDef, Text,
        TransitionDef, VariableDef,
    },
};
use serde_json::{Value as Json, json};

use super::{
    Content, Node, Problems,
    animation::{clips, motion},
    decisions::{TreeNode, pick},
    form::{
        ByName, Form, Only, Optional,
        Scalar::{self, Flag, Loose, Name, OneOf},
        Several::{self, List, OneOrList, OneOrMore},
        ShortOrLong,
    },
    record::{Definitions, Keys, Record, Visitor},
};

pub(super) const NAME: Optional<Scalar> = Optional(Name);
pub(super) const LOOSE: Optional<Scalar> = Optional(Loose);
pub(super) const FLAG: Optional<Scalar> = Optional(Flag);
pub(super) const NAMES: Several<Scalar> = OneOrMore(Name);
pub(super) const ACTIONS: Several<Action> = OneOrList(Action);

fn states() -> impl Form<Value = Vec<StateDef>> {
    ByName(Keys::new(), |state: &mut StateDef| &mut state.name)
}

pub(super) fn arguments() -> impl Form<Value = Vec<ArgumentDef>> {
    let values = Only(OneOrList(Loose), |argument: &mut ArgumentDef| &mut argument.values);
    ByName(values, |argument| &mut argument.name)
}

/// One value under each name.
pub(super) fn table(value: Scalar) -> impl Form<Value = Vec<(Text, Text)>> {
    ByName(Only(value, |pair: &mut (Text, Text)| &mut pair.1), |pair| &mut pair.0)
}

fn variables() -> impl Form<Value = Vec<VariableDef>> {
    let default = Only(LOOSE, |variable: &mut VariableDef| &mut variable.default);
    ByName(ShortOrLong(default, Keys::new()), |variable| &mut variable.name)
}

#[rustfmt::skip]
impl Record for ChartDef {
    const NAME: &str = "chart";

    fn keys(&mut self, v: &mut impl Visitor) {
        let events = ByName(Keys::new(), |event: &mut EventDef| &mut event.name);
        v.key("$schema", &mut None, NAME, "Where an editor finds this schema.");
        v.key("version", &mut self.version, LOOSE, "The version of the format: 1.");
        v.key("name", &mut self.name, NAME, "The chart's name. A save from a chart with another name is refused.");
        v.key("params", &mut self.params, variables(), "Values that the game sets and expressions read. The default gives the type.");
        v.key("events", &mut self.events, events, "The events that have settings, or that the game may send though nothing waits for them.");
        v.key("clips", &mut self.clips, clips(), "The clips that have a known length or do not loop.");
        v.key("templates", &mut self.templates, states(), "Keys for states to `use`, with `$arguments`.");
        self.root.keys(v);
    }

    fn found_at(&mut self, place: Option<Place>) {
        self.root.name = Text::new("", place);
    }
}

#[rustfmt::skip]
impl Record for VariableDef {
    const NAME: &str = "variable";

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("type", &mut self.ty, Optional(OneOf(&["bool", "int", "float"])), "Its type.");
        v.key("default", &mut self.default, LOOSE, "Its value until it is set.");
        v.key("formerly", &mut self.formerly, OneOrList(Name), "Its names in earlier charts, by which saves and the game still find it.");
    }
}

#[rustfmt::skip]
impl Record for EventDef {
    const NAME: &str = "event";
    const MAY_BE_NULL: bool = true;

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("data", &mut self.data, variables(), "Its fields, read as `event.field`.");
        v.key("buffer", &mut self.buffer, LOOSE, "How long it waits when it enables nothing.");
        v.key("formerly", &mut self.formerly, OneOrList(Name), "Its names in earlier charts, by which saves and the game still find it.");
    }
}

#[rustfmt::skip]
impl Record for StateDef {
    const NAME: &str = "state";
    const MAY_BE_NULL: bool = true;

    fn keys(&mut self, v: &mut impl Visitor) {
        let kinds = OneOf(&["parallel", "final", "history", "deep-history"]);
        let initial = ShortOrLong(Only(NAMES, |initial: &mut InitialDef| &mut initial.to), Keys::new());
        v.key("type", &mut self.kind, Optional(kinds), "What kind of state it is.");
        v.key("formerly", &mut self.formerly, OneOrList(Name), "Its names or paths in earlier charts, by which saves still find it. At the top level, the chart's earlier names.");
        v.key("allow", &mut self.allow, OneOrList(Name), "The codes of the checker's findings that are meant, here and in all inside it.");
        v.key("use", &mut self.template, NAME, "A template to take keys from. Its own keys win, and its own transitions come first.");
        v.key("with", &mut self.arguments, arguments(), "The values of the template's `$arguments`.");
        v.key("initial", &mut self.initial, Optional(initial), "What is entered by default, or a history node's fallback.");
        v.key("layer", &mut self.layer, NAME, "The layer of its clip and of those inside it. The default is `base`.");
        v.key("clip", &mut self.clip, Optional(motion()), "The clip that it plays, or a blend of several.");
        v.key("fade", &mut self.fade, LOOSE, "How long its clip, or one inside it, takes to fade in. The default is 0.2s.");
        v.key("animator", &mut self.animator, table(Loose), "Values for an animator, set on entry. A bool is cleared on exit.");
        v.key("lock", &mut self.lock, LOOSE, "A duration or a guard. While it lasts, only a forced transition exits this state.");
        v.key("enter", &mut self.enter, Optional(ACTIONS), "Run on entry.");
        v.key("exit", &mut self.exit, Optional(ACTIONS), "Run on exit.");
        v.key("tree", &mut self.tree, Optional(TreeNode), "A behaviour tree that runs while it is active.");
        v.key("transitions", &mut self.transitions, List(Keys::new()), "Its transitions, in priority order.");
        v.key("states", &mut self.states, states(), "Its children. The first is the initial one.");
    }
}

#[rustfmt::skip]
impl Record for InitialDef {
    const NAME: &str = "initial entry";

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("to", &mut self.to, NAMES, "The state to enter, or one for each region.");
        v.key("do", &mut self.actions, ACTIONS, "Run before it is entered.");
    }
}

#[rustfmt::skip]
impl Record for TransitionDef {
    const NAME: &str = "transition";

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("on", &mut self.on, NAMES, "An event or a list. Without it, the transition is checked all the time.");
        v.key("listen", &mut self.listen, FLAG, "Runs on every delivery of the event, without competing or consuming it.");
        v.key("if", &mut self.guard, LOOSE, "A condition that has to hold.");
        v.key("after", &mut self.after, LOOSE, "Opens this long after the state was entered.");
        v.key("before", &mut self.before, LOOSE, "Closes this long after the state was entered.");
        v.key("every", &mut self.every, LOOSE, "Opens again this long after it fired.");
        v.key("next-frame", &mut self.next_frame, FLAG, "Stays closed until the state has been through a whole tick.");
        v.key("cooldown", &mut self.cooldown, LOOSE, "Closed for this long after it was taken, even across exits.");
        v.key("to", &mut self.to, NAMES, "The target, or one for each region.");
        v.key("pick", &mut self.pick, Optional(pick()), "How to pick one of `among`, in place of `to`.");
        v.key("among", &mut self.among, List(Keys::new()), "The options of a pick.");
        v.key("do", &mut self.actions, ACTIONS, "Run between the exits and the entries.");
        v.key("fade", &mut self.fade, LOOSE, "Overrides the target's fade.");
        v.key("reenter", &mut self.reenter, FLAG, "Restarts the target if it is already active.");
        v.key("force", &mut self.force, FLAG, "Outranks unforced transitions and ignores locks.");
        v.key("type", &mut self.kind, Optional(OneOf(&["external", "internal"])), "Exits and enters as SCXML does.");
    }

    fn found_at(&mut self, place: Option<Place>) {
        self.start = Text::new("", place);
    }
}

#[rustfmt::skip]
impl Record for SendDef {
    const NAME: &str = "send action";
    const REQUIRED: &[&str] = &["send"];

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("send", &mut self.event, Name, "An event for this machine.");
        v.key("data", &mut self.data, table(Loose), "An expression for each field to set.");
        v.key("after", &mut self.after, LOOSE, "The delay.");
        v.key("id", &mut self.id, NAME, "A name to cancel it by.");
    }
}

#[derive(Clone, Default)]
struct Cancel(Text);

#[rustfmt::skip]
impl Record for Cancel {
    const NAME: &str = "cancel action";
    const REQUIRED: &[&str] = &["cancel"];

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("cancel", &mut self.0, Name, "The id of the delayed events to withdraw.");
    }
}

#[rustfmt::skip]
impl Record for IfDef {
    const NAME: &str = "if action";
    const REQUIRED: &[&str] = &["if"];

    fn keys(&mut self, v: &mut impl Visitor) {
        v.key("if", &mut self.guard, Loose, "The condition.");
        v.key("then", &mut self.then, ACTIONS, "Run if it holds.");
        v.key("else", &mut self.otherwise, ACTIONS, "Run if it does not.");
    }
}

/// A line of text, or keys of which one tells the kind of action.
pub(super) struct Action;

impl Form for Action {
    type Value = ActionDef;

    fn read(&self, node: &Node, problems: &mut Problems) -> ActionDef {
        let Content::Map(pairs) = &node.content else {
            return ActionDef::Line(Name.read(node, problems));
        };
        let kinds = ["send", "cancel", "if"];
        match pairs.iter().map(|(key, _)| key.as_str()).find(|key| kinds.contains(key)) {
            Some("send") => ActionDef::Send(Keys::new().read(node, problems)),
            Some("cancel") => ActionDef::Cancel(Keys::<Cancel>::new().read(node, problems).0),
            Some(_) => ActionDef::If(Keys::new().read(node, problems)),
            None => {
                let key =
                    pairs.first().map_or_else(|| Text::new("", node.place), |(key, _)| key.clone());
                let problem = Diagnostic::unknown("kind of action", &key, kinds).at(key.place());
                problems.push(if key.as_str() == "raise" {
                    problem.help("write `raise EVENT`, without a colon")
                } else {
                    problem
                });
                ActionDef::Line(key)
            }
        }
    }

    fn write(&self, action: ActionDef) -> Option<Node> {
        match action {
            ActionDef::Send(send) => Keys::new().write(send),
            ActionDef::Cancel(id) => Keys::new().write(Cancel(id)),
            ActionDef::If(branch) => Keys::new().write(branch),
            line => Name.write(line.to_string().into()),
        }
    }

    fn schema(&self, definitions: &mut Definitions) -> Json {
        let send = Keys::<SendDef>::new().schema(definitions);
        let cancel = Keys::<Cancel>::new().schema(definitions);
        json!({ "anyOf": [{ "type": "string" }, send, cancel, Keys::<IfDef>::new().schema(definitions)] })
    }
}
