//! Compiles picks. Each option becomes a transition of its own, which fires like any other.

use std::sync::Arc;

use super::{Compiler, keyword};
use crate::{
    chart::{Method, Model, Pick, PickOption, Transition},
    def::{PickDef, Text, TransitionDef},
    error::Diagnostic,
    limits, random,
};

impl Compiler {
    /// `owner` is the transition that `def` compiled to.
    pub(super) fn pick(
        &mut self,
        def: &TransitionDef,
        owner: &Transition,
    ) -> Result<Option<Box<Pick>>, Diagnostic> {
        let pick = match (&def.pick, &def.among[..], &def.to[..]) {
            (None, [], _) => return Ok(None),
            (Some(pick), [_, ..], []) => pick,
            (_, _, [to, ..]) => {
                return Err(to
                    .problem("a pick has no `to` of its own")
                    .help("put each target under `among`"));
            }
            _ => {
                return Err(def
                    .start
                    .problem("`pick` and `among` need each other")
                    .help("give a method and at least one option"));
            }
        };
        let method = self.method(pick, def)?;
        self.is_random |= matches!(method, Method::Random);
        let (mut options, salt) = (Vec::new(), random::mix(self.outcomes.len() as u64));
        for option in &def.among {
            if let (Method::Model(_), Some(weight)) = (&method, &option.weight) {
                return Err(
                    weight.problem("the model scores the options, so they have no `weight`")
                );
            }
            let guard = self.optional(&option.guard, Self::guard);
            let weight = self.float(option.weight.as_ref().unwrap_or(&"1".into()))?;
            let outcome = Transition {
                source: owner.source,
                force: owner.force,
                can_hold: owner.can_hold && !option.to.is_empty(),
                timing: owner.timing.clone(),
                fade: owner.fade.clone(),
                route: self.route(&option.to, &def.kind, owner.route.reenter)?,
                actions: self.actions(&[&def.actions[..], &option.actions].concat()),
                option_of: Some(self.chart.transitions.len() as u32),
                uses_a_draw: matches!(method, Method::Random),
                ..Transition::default()
            };
            options.push(PickOption { guard, weight, outcome: self.outcomes.len() as u32 });
            self.outcomes.push(outcome);
        }
        Ok(Some(Box::new(Pick { method, options, salt })))
    }

    fn method(&mut self, pick: &PickDef, def: &TransitionDef) -> Result<Method, Diagnostic> {
        if def.among.len() > limits::PICK_WIDTH || pick.inputs.len() > limits::PICK_WIDTH {
            return Err(def
                .start
                .problem(format!("a pick has at most {} options and inputs", limits::PICK_WIDTH)));
        }
        match (&pick.method, &pick.model, &pick.inputs[..]) {
            (Some(method), None, []) => {
                let is_random =
                    keyword("way to pick", method, &[("random", true), ("best", false)])?;
                Ok(if is_random { Method::Random } else { Method::Best })
            }
            (None, Some(model), [_, ..]) => self.model(model, &pick.inputs, def.among.len()),
            _ => Err(def.start.problem("`pick` is `random`, `best` or `{ model, inputs }`")),
        }
    }

    fn model(
        &mut self,
        name: &Text,
        inputs: &[Text],
        options: usize,
    ) -> Result<Method, Diagnostic> {
        let find = |input: &Text| self.param(input, input).map(|(param, _)| param);
        let inputs: Vec<u32> = inputs.iter().map(find).collect::<Result<_, _>>()?;
        let policy = self.policies.0.get(name.as_str()).map(Arc::clone).ok_or_else(|| {
            name.problem(format!("the model `{name}` has not been loaded"))
                .help("load the chart with `demeanor_onnx::load`, or supply a `Policy`")
        })?;
        let (reads, scores) = policy.shape();
        if (reads, scores) != (inputs.len(), options) {
            let problem = name.problem(format!("the model `{name}` has the wrong shape: it reads {reads} inputs and scores {scores} options"));
            return Err(problem
                .help(format!("this pick has {} inputs and {options} options", inputs.len())));
        }
        self.chart.models.push(Model { policy, inputs, options, source: self.state });
        Ok(Method::Model(self.chart.models.len() - 1))
    }
}
