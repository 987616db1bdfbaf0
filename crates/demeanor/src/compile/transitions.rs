//! Compiles transitions.

use std::sync::Arc;

use super::{Compiler, flag};
use crate::{
    chart::{Events, Identity, Length, Pattern, Route, Timing, Transition},
    def::{Text, TransitionDef},
    error::Diagnostic,
};

impl Compiler {
    pub(super) fn transition(&mut self, def: &TransitionDef) {
        let [force, listen, reenter, next_frame] =
            [&def.force, &def.listen, &def.reenter, &def.next_frame]
                .map(|text| self.optional(text, |_, text| flag(text)).unwrap_or(false));
        self.attempt(|_| check_keys(def, listen));
        let route = self
            .attempt(|compiler| compiler.route(&def.to, &def.kind, reenter))
            .unwrap_or_default();
        let timing = self.timing(def, &route, next_frame);
        let fade = self.optional(&def.fade, Self::duration).map(Arc::new);

        let mut patterns = Vec::new();
        for text in &def.on {
            self.attempt(|compiler| compiler.pattern(text, &mut patterns));
        }
        self.trigger_events = patterns.iter().map(|pattern| pattern.event()).collect();
        let guard = self.optional(&def.guard, Self::guard);
        let actions = self.actions(&def.actions);
        let has_target = !def.to.is_empty() || def.pick.is_some();
        let mut transition = Transition {
            source: self.state,
            on: patterns,
            is_listener: listen,
            force,
            can_hold: def.on.is_empty() && def.after.is_none() && def.every.is_none() && has_target,
            guard,
            timing,
            fade,
            route,
            actions,
            ..Transition::default()
        };
        transition.pick = self.attempt(|compiler| compiler.pick(def, &transition)).flatten();
        self.trigger_events.clear();

        let index = self.chart.transitions.len() as u32;
        if transition.timing.is_some() {
            self.current().timed.push(index);
        }
        self.chart.transitions.push(transition);
    }

    fn pattern(&mut self, text: &Text, patterns: &mut Vec<Pattern>) -> Result<(), Diagnostic> {
        match text.as_str() {
            "*" => patterns.push(Pattern::Family(Events::OTHER)),
            "done" | "failed" if text.as_str() == "done" || self.current().tree.is_some() => {
                let failed = self
                    .current()
                    .tree
                    .as_ref()
                    .map(|tree| tree.failed)
                    .filter(|_| text.as_str() == "failed");
                let own = failed.unwrap_or_else(|| self.done_event());
                // The same name, raised or sent by hand, belongs to no state in particular.
                let name = self.chart.events.names.get(own).to_owned();
                patterns.extend([own, self.chart.events.intern(&name)].map(Pattern::Exactly));
            }
            name => {
                let family = text.part(0..name.strip_suffix(".*").unwrap_or(name).len());
                patterns.push(Pattern::Family(self.event(&family)?));
            }
        }
        Ok(())
    }

    fn timing(
        &mut self,
        def: &TransitionDef,
        route: &Route,
        next_frame: bool,
    ) -> Option<Arc<Timing>> {
        let keys = [
            ("after", &def.after),
            ("before", &def.before),
            ("every", &def.every),
            ("cooldown", &def.cooldown),
        ];
        if keys.iter().all(|(_, text)| text.is_none()) && !next_frame {
            return None;
        }

        let [window @ .., _] = keys;
        let [after, before, every] = window.map(|(key, text)| {
            let role = || {
                let Identity { trigger, actions, .. } = Identity::of(def);
                format!("{trigger} do {actions} {key}")
            };
            self.optional(text, |compiler, text| compiler.length(role, text))
        });
        if let (Some(Length::Fixed(opens)), Some(Length::Fixed(closes)), Some(text)) =
            (after, before, &def.before)
            && closes < opens
        {
            self.report(
                text.problem("this window closes before it opens")
                    .help("swap `after` and `before`"),
            );
        }

        let source_slot = self.chart.hierarchy[self.state].slot.into();
        let exits_source = route.scope.is_some_and(|scope| scope.slots().contains(&source_slot));
        let is_timer = def.on.is_empty() && (after.is_some() || every.is_some());
        let fired = (is_timer && !exits_source).then(|| self.new_cell());
        let cooldown = self
            .optional(&def.cooldown, Self::duration)
            .map(|length| (length, self.cooldown_cell()));
        if next_frame && self.current().frame_mark.is_none() {
            self.current().frame_mark = Some(self.new_cell());
        }
        Some(Arc::new(Timing {
            after,
            before,
            every,
            fired,
            cooldown,
            next_frame,
            identity: Default::default(),
        }))
    }
}

fn check_keys(def: &TransitionDef, listen: bool) -> Result<(), Diagnostic> {
    let listen = def.listen.as_ref().filter(|_| listen);
    let (key, message, help) = if listen.is_some() && def.on.is_empty() {
        (listen, "`listen` needs `on`", "name the event to listen for")
    } else if listen.is_some() && !(def.to.is_empty() && def.pick.is_none()) {
        (listen, "a listener cannot have `to`", "put the target in a transition of its own")
    } else if !def.on.is_empty() {
        (
            def.every.as_ref(),
            "`every` cannot be used with `on`",
            "limit an event's rate with `cooldown`",
        )
    } else {
        return Ok(());
    };
    key.map_or(Ok(()), |key| Err(key.problem(message).help(help)))
}
