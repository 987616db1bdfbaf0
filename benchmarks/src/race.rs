//! Times the libraries in turns, and insists that they agree.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use demeanor::{Chart, Cx, Host};
use demeanor_formats::{Format, Source};

const ROUNDS: usize = 15;
/// A slow workload stops after this long, once it has had three rounds.
const PATIENCE: Duration = Duration::from_secs(6);

pub struct Workload {
    pub name: &'static str,
    /// What the time is divided by.
    pub unit: &'static str,
    /// Demeanor comes first.
    pub entrants: fn() -> Vec<Entrant>,
}

pub struct Entrant {
    pub library: &'static str,
    /// The memory of one machine or agent, without its parameters.
    pub bytes: f64,
    pub round: Box<dyn FnMut() -> Round>,
}

pub struct Round {
    pub time: Duration,
    pub units: usize,
    pub checksum: u64,
}

impl Round {
    /// Times work that returns its checksum.
    pub fn time(units: usize, work: impl FnOnce() -> u64) -> Self {
        let start = Instant::now();
        let checksum = std::hint::black_box(work());
        Self { time: start.elapsed(), units, checksum }
    }
}

pub struct Figure {
    pub library: &'static str,
    /// The median of the rounds.
    pub ns: f64,
    pub bytes: f64,
}

pub fn race(workload: &Workload) -> Result<Vec<Figure>, String> {
    let mut entrants = (workload.entrants)();
    let mut times = vec![Vec::new(); entrants.len()];
    let start = Instant::now();
    for _ in (0..ROUNDS).take_while(|&round| round < 3 || start.elapsed() < PATIENCE) {
        let mut expected = None;
        for (entrant, times) in entrants.iter_mut().zip(&mut times) {
            let round = (entrant.round)();
            if *expected.get_or_insert(round.checksum) != round.checksum {
                return Err(format!(
                    "in `{}`, the checksum of {} is not demeanor's",
                    workload.name, entrant.library
                ));
            }
            times.push(round.time.as_nanos() as f64 / round.units as f64);
        }
    }
    let figure = |(entrant, mut times): (&Entrant, Vec<f64>)| {
        times.sort_by(f64::total_cmp);
        Figure { library: entrant.library, ns: times[times.len() / 2], bytes: entrant.bytes }
    };
    Ok(entrants.iter().zip(times).map(figure).collect())
}

pub fn chart(yaml: &str) -> Arc<Chart> {
    Source::new("benchmark", yaml).chart(Format::Yaml).expect("the benchmark's chart is valid")
}

/// Makes a value, and gives the bytes that it takes, inline and on the heap.
pub fn weigh<T>(make: impl FnOnce() -> T) -> (T, f64) {
    let mut value = None;
    let heap = allocation_counter::measure(|| value = Some(make())).bytes_current;
    (value.expect("it was just made"), heap as f64 + size_of::<T>() as f64)
}

/// Depends on each entry and exit, and on their order. States count from 1 in file order.
#[derive(Default)]
pub struct Checksum(pub u64);

impl Checksum {
    #[inline]
    pub fn entered(&mut self, state: usize) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(state as u64);
    }

    #[inline]
    pub fn exited(&mut self, state: usize) {
        self.entered(state + 100);
    }
}

impl Host for Checksum {
    #[inline]
    fn enter(&mut self, cx: &mut Cx) {
        self.entered(cx.state().index());
    }

    #[inline]
    fn exit(&mut self, cx: &mut Cx) {
        self.exited(cx.state().index());
    }
}
