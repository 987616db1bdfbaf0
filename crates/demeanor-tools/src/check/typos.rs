//! Events and clips need no declaration, so a slip in one makes a new name rather than an error.

use std::collections::HashSet;

use demeanor::{
    Diagnostic, Named,
    def::{ActionDef, StateDef, Text},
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

        let unheard: Vec<&str> = declared.filter(|event| !is_awaited(event)).collect();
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

        for (state, event, text) in
            unsent.into_iter().filter(|it| self.outline.states[it.0].def.tree.is_some())
        {
            if let Some((_, meant)) =
                [("success", "done"), ("failure", "failed")].iter().find(|it| it.0 == event)
            {
                let problem = Diagnostic::new(format!("a tree never raises `{event}`"));
                self.report(
                    "likely-typo",
                    state,
                    problem.at(text.place()).help(format!("write `{meant}`")),
                );
            }
        }
    }

    /// Reports each suspect that is spelt nearly as one of the `idle` names, which lack a partner too.
    fn misspelt(&mut self, suspects: &[Mention], idle: &[&str], lack: &str) {
        // `attack1` and `attack2` are a series, and `a` and `b` too short to tell.
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        for &(state, name, text) in suspects.iter().take(MOST_SUSPECTS) {
            let meant = nearest(name, idle).filter(|meant| letters(meant) != letters(name));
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

/// The events that a state's own actions raise or send, leaving out its tree and its branches.
fn raised_in(def: &StateDef) -> Vec<(&str, &Text)> {
    let lists =
        def.enter.iter().chain(&def.exit).chain(def.transitions.iter().map(|it| &it.actions));
    let events = lists.flatten().filter_map(|action| match action {
        ActionDef::Line(line) => Some((line.trim().strip_prefix("raise ")?.trim_start(), line)),
        ActionDef::Send(send) => Some((send.event.as_str(), &send.event)),
        _ => None,
    });
    events.collect()
}
