//! Events and clips need no declaration, so a slip in one makes a new name rather than an error.

use std::collections::HashSet;

use demeanor::{
    Diagnostic, Named,
    def::{ActionDef, NodeDef, StateDef, Text},
    tooling::nearest,
};

use super::Checker;

/// Each suspect is compared with every name that it could mean, so there are only so many.
const MOST_SUSPECTS: usize = 200;

/// A name, and the state that it stands in.
type Mention<'a> = (usize, &'a str, &'a Text);

impl Checker<'_> {
    pub(super) fn typos(&mut self) {
        let (chart, states) = (self.outline.chart, &self.outline.states);
        let states = || states.iter().map(|state| state.def).enumerate();
        let is_awaited = |event: &str| chart.event(event).is_ok_and(Named::is_awaited);

        let awaited = states().flat_map(|(state, def)| {
            def.transitions.iter().flat_map(|it| &it.on).map(move |on| (state, on.as_str(), on))
        });
        let awaited: Vec<Mention> = awaited.collect();
        let raised = states().flat_map(|(state, def)| {
            raised_in(def).into_iter().map(move |(event, text)| (state, event, text))
        });
        let raised: Vec<Mention> = raised.collect();
        let declared = chart.def().events.iter().map(|event| event.name.as_str());
        let sent: HashSet<&str> = declared.clone().chain(raised.iter().map(|it| it.1)).collect();
        let unsent: Vec<Mention> =
            awaited.iter().copied().filter(|it| !sent.contains(it.1)).collect();

        // Waiting for `hit.fire` puts the settings of `hit` to use.
        let families: HashSet<&str> = awaited
            .iter()
            .flat_map(|(_, on, _)| on.match_indices('.').map(|(dot, _)| &on[..dot]))
            .collect();
        let unheard: Vec<&str> =
            declared.filter(|event| !is_awaited(event) && !families.contains(event)).collect();
        self.misspelt(&unsent, &unheard, "is declared, and nothing waits for it");
        let unheard: Vec<Mention> = raised.into_iter().filter(|it| !is_awaited(it.1)).collect();
        let names: Vec<&str> = unsent.iter().map(|it| it.1).collect();
        self.misspelt(&unheard, &names, "is waited for, and nothing raises it");

        let played = states().flat_map(|(state, def)| {
            def.clip.iter().flat_map(|it| it.clips()).map(move |clip| (state, clip.as_str(), clip))
        });
        let mut played: Vec<Mention> = played.collect();
        let declared = chart.def().clips.iter().map(|clip| clip.name.as_str());
        let (known, used): (HashSet<&str>, HashSet<&str>) =
            (declared.clone().collect(), played.iter().map(|it| it.1).collect());
        played.retain(|it| !known.contains(it.1));
        let unplayed: Vec<&str> = declared.filter(|clip| !used.contains(clip)).collect();
        self.misspelt(&played, &unplayed, "is declared, and nothing plays it");

        self.wrong_words_for_a_trees_end(&unsent);
    }

    fn wrong_words_for_a_trees_end(&mut self, unsent: &[Mention]) {
        for &(state, event, text) in unsent {
            let meant = match event {
                "success" => "done",
                "failure" => "failed",
                _ => continue,
            };
            let def = self.outline.states[state].def;
            let mut awaited = def.transitions.iter().flat_map(|it| &it.on);
            if def.tree.is_some() && awaited.all(|on| on.as_str() != meant) {
                let problem = Diagnostic::new(format!("a tree never raises `{event}`"));
                let problem = problem.at(text.place()).help(format!("write `{meant}`"));
                self.report("likely-typo", state, problem);
            }
        }
    }

    /// Reports each suspect that is spelt nearly as one of the `idle` names, which lack a partner too.
    fn misspelt(&mut self, suspects: &[Mention], idle: &[&str], lack: &str) {
        for &(state, name, text) in suspects.iter().take(MOST_SUSPECTS) {
            let meant = nearest(name, idle).filter(|meant| !are_kin(name, meant));
            // `a` and `b` are too short to tell.
            if let Some(meant) = meant.filter(|_| name.chars().count() > 2) {
                let problem =
                    Diagnostic::new(format!("`{name}` is spelt nearly as `{meant}`, which {lack}"));
                self.report(
                    "likely-typo",
                    state,
                    problem.at(text.place()).help("spell both alike"),
                );
            }
        }
    }
}

/// Whether two names are alike on purpose: `attack1` and `attack2`, `WalkL` and `WalkR`,
/// `step_l` and `step_r`, or `open` and `opened`.
fn are_kin(a: &str, b: &str) -> bool {
    let stem = |name: &str| {
        let name = name.replace(|c: char| c.is_ascii_digit(), "");
        match name.as_bytes() {
            [.., b'a'..=b'z', b'A'..=b'Z']
            | [.., b'_' | b'-' | b'.', b'a'..=b'z' | b'A'..=b'Z'] => {
                name[..name.len() - 1].to_owned()
            }
            _ => name,
        }
    };
    let is_past_of = |past: &str, verb: &str| matches!(past.strip_prefix(verb), Some("d" | "ed"));
    stem(a) == stem(b) || is_past_of(a, b) || is_past_of(b, a)
}

/// The events that a state's own actions raise or send.
fn raised_in(def: &StateDef) -> Vec<(&str, &Text)> {
    let mut actions: Vec<&ActionDef> = def.enter.iter().chain(&def.exit).flatten().collect();
    actions.extend(def.initial.iter().flat_map(|it| &it.actions));
    actions.extend(def.transitions.iter().flat_map(|it| &it.actions));
    let mut nodes: Vec<&NodeDef> = def.tree.iter().collect();
    while let Some(node) = nodes.pop() {
        actions.extend(&node.actions);
        nodes.extend(&node.children);
    }
    let mut events = Vec::new();
    while let Some(action) = actions.pop() {
        match action {
            ActionDef::Line(line) => {
                events.extend(line.trim().strip_prefix("raise ").map(|it| (it.trim_start(), line)));
            }
            ActionDef::Send(send) => events.push((send.event.as_str(), &send.event)),
            ActionDef::If(branch) => actions.extend(branch.then.iter().chain(&branch.otherwise)),
            _ => {}
        }
    }
    events
}
