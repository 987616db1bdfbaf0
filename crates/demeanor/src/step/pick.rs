//! Which option a pick takes. Looking uses up no random number: only firing does.

use super::{Host, Run, choose::Verdict};
use crate::{
    chart::{Chart, Event, Method, Model, Pick, PickOption, Transition},
    limits::PICK_WIDTH,
    random,
    value::{Bits, Value},
};

/// A model's scores for the agents that a crowd is about to step, worked out together.
#[derive(Default)]
pub(crate) struct Batch {
    pub inputs: Vec<f32>,
    pub scores: Vec<f32>,
    /// The row of the agent at hand. If its inputs have changed since, it is scored by itself.
    pub row: usize,
}

impl Model {
    pub fn read(&self, chart: &Chart, param: impl Fn(usize) -> Bits) -> impl Iterator<Item = f32> {
        self.inputs.iter().map(move |&input| {
            let value = Value::from_bits(param(input as usize), chart.params.types[input as usize]);
            value.as_float().unwrap_or_else(|| f32::from(value == Value::Bool(true)))
        })
    }
}

impl Run<'_> {
    pub(super) fn pick(&self, pick: &Pick, event: Option<&Event>, host: &impl Host) -> Verdict {
        let mut scores = [f32::NAN; PICK_WIDTH];
        let scores = &mut scores[..pick.options.len()];
        self.score(pick, scores, event, host);
        let is_there = |position: usize| {
            let outcome = self.chart.outcome(&pick.options[position]).1;
            outcome.can_hold && self.scopes(outcome).next().is_none()
        };
        let mut left = (0..scores.len()).filter(|&position| !scores[position].is_nan());
        let picked = match pick.method {
            // Drawing again in each settle would make the result depend on the frame rate.
            Method::Random if left.clone().any(is_there) => return Verdict::Holds,
            Method::Random => {
                let weight = |position: usize| f64::from(scores[position].min(f32::MAX));
                // Regions that pick at the same instant must not get the same number.
                let seed = self.agent.status.seed ^ random::mix(pick.options[0].outcome.into());
                let mut rest = random::fraction(random::number(seed, self.draws()))
                    * left.clone().map(weight).sum::<f64>();
                let last = left.clone().next_back();
                let reaches = |&position: &usize| {
                    rest -= weight(position);
                    rest < 0.0
                };
                left.find(reaches).or(last)
            }
            Method::Best | Method::Model(_) => {
                left.reduce(|best, other| if scores[other] > scores[best] { other } else { best })
            }
        };
        match picked {
            None => Verdict::NoOption,
            Some(position) if is_there(position) => Verdict::Holds,
            Some(position) => Verdict::Picked(self.chart.outcome(&pick.options[position]).0),
        }
    }

    /// An option that cannot be picked gets not-a-number.
    pub(super) fn score(
        &self,
        pick: &Pick,
        scores: &mut [f32],
        event: Option<&Event>,
        host: &impl Host,
    ) {
        if let Method::Model(model) = pick.method {
            self.infer(model, scores);
        }
        for (option, score) in pick.options.iter().zip(scores) {
            if !self.is_available(option, event, host) {
                *score = f32::NAN;
            } else if !matches!(pick.method, Method::Model(_)) {
                let weight = f32::from_bits(self.evaluate(&option.weight, event, host));
                *score = if matches!(pick.method, Method::Random) && weight <= 0.0 {
                    f32::NAN
                } else {
                    weight
                };
            }
        }
    }

    fn is_available(&self, option: &PickOption, event: Option<&Event>, host: &impl Host) -> bool {
        let outcome: &Transition = self.chart.outcome(option).1;
        option.guard.as_ref().is_none_or(|guard| self.evaluate(guard, event, host) != 0)
            && (outcome.force
                || !self.chart.uses.locks
                || self.lock_in_the_way(outcome, host).is_none())
    }

    fn infer(&self, index: usize, scores: &mut [f32]) {
        let model = &self.chart.models[index];
        let mut inputs = [0.0; PICK_WIDTH];
        let inputs = &mut inputs[..model.inputs.len()];
        inputs
            .iter_mut()
            .zip(model.read(self.chart, |param| self.agent.params[param]))
            .for_each(|(input, value)| *input = value);
        let foreseen = self.work.batches.get(index).and_then(|batch| {
            let same = batch.inputs.chunks(inputs.len()).nth(batch.row)? == inputs;
            batch.scores.chunks(scores.len()).nth(batch.row).filter(|_| same)
        });
        match foreseen {
            Some(foreseen) => scores.copy_from_slice(foreseen),
            None => model.policy.score(inputs, scores),
        }
    }
}
