//! Gives a machine and a crowd random inputs, and sums up all that they show.

use std::{fmt::Debug, sync::Arc, time::Duration};

use demeanor::{Chart, Crowd, ErrorKind, Machine, Type, Value};
use demeanor_formats::{Format, Source};
use demeanor_onnx::Network;
use fastrand::Rng;

const MACHINE_STEPS: usize = 3000;
const CROWD_STEPS: usize = 100;
const AGENTS: usize = 150;

/// Some random charts loop without end, and each such call is slow.
const MOST_LOOPS: usize = 3;

struct Sum {
    /// FNV-1a. The standard library's hashes depend on the size of `usize`.
    hash: u64,
    loops: usize,
}

impl Sum {
    const NEW: Self = Self { hash: 1, loops: 0 };

    fn add(&mut self, value: impl Debug) {
        let bytes = format!("{value:?}").into_bytes().into_iter();
        self.hash =
            bytes.fold(self.hash, |it, byte| (it ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    /// Returns `None` once the run should end.
    fn add_outcome(&mut self, outcome: demeanor::Result<bool>) -> Option<()> {
        let outcome = outcome.map_err(|error| error.kind());
        self.loops += usize::from(outcome == Err(ErrorKind::EndlessLoop));
        self.add(outcome);
        (self.loops < MOST_LOOPS).then_some(())
    }
}

enum Input {
    Set(String, Value),
    Answer(String, bool),
    Send(String),
    Finish(String, bool),
    Tick(Duration),
}

/// `Rng::usize` draws other numbers where that has 32 bits.
fn pick<T>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.collect();
    (!items.is_empty()).then(|| items.swap_remove(rng.u32(..items.len() as u32) as usize))
}

fn value(rng: &mut Rng, ty: Type) -> Value {
    match (ty, rng.u8(..40)) {
        (Type::Bool, _) => rng.bool().into(),
        (Type::Int, _) => rng.i32(-2..120).into(),
        (_, 0) => [0.0, -0.0, 1e-40, f32::INFINITY, f32::NAN][rng.u8(..5) as usize].into(),
        (_, roll) => ((rng.f32() - 0.2) * f32::from(roll)).into(),
    }
}

fn input(rng: &mut Rng, chart: &Chart) -> Input {
    let chosen = match rng.u8(..10) {
        0..3 => {
            pick(rng, chart.params()).map(|it| Input::Set(it.name().into(), value(rng, it.ty())))
        }
        3..5 => pick(rng, chart.events()).map(|it| Input::Send(it.name().into())),
        5 => pick(rng, chart.guards()).map(|it| Input::Answer(it.name().into(), rng.bool())),
        6 => pick(rng, chart.tasks()).map(|it| Input::Finish(it.name().into(), rng.bool())),
        _ => None,
    };
    chosen.unwrap_or_else(|| Input::Tick(Duration::from_nanos(rng.u64(..200_000_000))))
}

fn run_machine(chart: &Arc<Chart>, rng: &mut Rng, sum: &mut Sum) -> Option<()> {
    let mut machine = Machine::with_seed(Arc::clone(chart), rng.u64(..));
    for step in 0..MACHINE_STEPS {
        if step == 0 || machine.is_finished() {
            _ = machine.restart(&mut ());
            chart.guards().for_each(|guard| _ = machine.answer(guard, false));
        }
        sum.add_outcome(match input(rng, chart) {
            Input::Set(param, value) => machine.set(param, value).map(|()| true),
            Input::Answer(guard, answer) => machine.answer(guard, answer).map(|()| true),
            Input::Send(event) => machine.offer(event, &mut ()),
            Input::Finish(task, succeeded) => machine.finish_task(task, succeeded),
            Input::Tick(dt) => machine.tick(dt, &mut ()).map(|()| true),
        })?;
        sum.add((machine.checksum(), machine.clips().collect::<Vec<_>>()));
        if step % 100 == 0 {
            sum.add(serde_json::to_string(&machine.save()).ok());
        }
    }
    Some(())
}

fn run_crowd(chart: &Arc<Chart>, rng: &mut Rng, sum: &mut Sum) -> Option<()> {
    let mut crowd = Crowd::with_seed(Arc::clone(chart), rng.u64(..));
    let agents: Vec<_> = (0..AGENTS).map(|_| crowd.spawn()).collect();
    chart.guards().for_each(|guard| _ = crowd.answers_mut(guard));
    for _ in 0..CROWD_STEPS {
        for _ in 0..AGENTS / 4 {
            let agent = agents[rng.u32(..AGENTS as u32) as usize];
            sum.add_outcome(match input(rng, chart) {
                Input::Set(param, value) => crowd.set(agent, param, value).map(|()| true),
                Input::Answer(guard, answer) => crowd.answer(agent, guard, answer).map(|()| true),
                Input::Send(event) => crowd.offer(agent, event),
                Input::Finish(task, succeeded) => crowd.finish_task(agent, task, succeeded),
                Input::Tick(_) => continue,
            })?;
        }
        sum.add_outcome(crowd.tick(Duration::from_nanos(rng.u64(..100_000_000))).map(|()| true))?;
        sum.add((crowd.checksum(), crowd.happenings().count()));
    }
    sum.add(serde_json::to_string(&crowd.save()).ok());
    Some(())
}

fn chart(yaml: &str) -> Arc<Chart> {
    let mut def = Source::new("chart", yaml).def(Format::Yaml).expect("it is YAML");
    let network = Network::with_weights(include_bytes!("../../../charts/duelist.onnx"), Vec::new());
    def.policies.insert("duelist.onnx", Arc::new(network.expect("it is a model")));
    Chart::new(def).expect("it is a chart")
}

pub fn report(charts: &str) -> String {
    let lines = charts.split_terminator("\n---\n").zip(0..).map(|(yaml, seed)| {
        let (chart, rng) = (chart(yaml), &mut Rng::with_seed(seed));
        let [machine, crowd] = [run_machine, run_crowd].map(|run| {
            let mut sum = Sum::NEW;
            let end = if run(&chart, rng, &mut sum).is_some() { "whole" } else { "cut short" };
            format!("{:016x} {end}", sum.hash)
        });
        format!("chart {seed}: machine {machine}, crowd {crowd}\n")
    });
    lines.collect()
}
