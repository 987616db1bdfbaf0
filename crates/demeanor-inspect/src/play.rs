//! Runs a chart's file by itself, with the page in place of a game.

use std::{collections::HashSet, sync::Arc, thread, time::Instant};

use demeanor::{Chart, GuardId, Host, Machine, Named, tooling::MachineAccess};
use demeanor_formats::FileError;

use crate::{Inspector, command::Poke, file::Opening, history::frame_length};

/// The guards that the page has set to `true`.
#[derive(Default)]
struct Page(HashSet<String>);

impl Host for Page {
    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.0.contains(guard.name())
    }
}

/// Runs a chart, as `demeanor play` and `demeanor edit` do.
pub struct Player<'a> {
    inspector: &'a Inspector,
    name: String,
    /// The file's latest chart that loaded.
    chart: Arc<Chart>,
    machine: Machine,
    page: Page,
    seed: u64,
    ticks: u64,
}

impl<'a> Player<'a> {
    /// Reads the file, and has the inspector watch it.
    pub fn new(inspector: &'a Inspector, opening: Opening, seed: u64) -> Result<Self, FileError> {
        let name = opening.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        inspector.session.lock().is_play = true;
        let chart = inspector.file.open(opening, inspector.session.clone())?;
        let machine = Machine::with_seed(Arc::clone(&chart), seed);
        Ok(Self { inspector, name, chart, machine, page: Page::default(), seed, ticks: 0 })
    }

    /// Runs 60 frames in a second, for ever.
    pub fn run(mut self) -> ! {
        let mut due = Instant::now();
        loop {
            self.frame();
            due = (due + frame_length(&self.chart, 0)).max(Instant::now());
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    /// Runs one frame.
    pub fn frame(&mut self) {
        let pokes = self.inspector.pokes_for(&self.name).unwrap_or_default();
        self.record();
        while let Some(chart) = self.inspector.next_chart() {
            self.chart = chart;
            let outcome = self.swap();
            self.stop_on(outcome);
            self.record();
        }
        pokes.into_iter().for_each(|poke| self.obey(poke));
        self.tick();
    }

    fn record(&mut self) {
        self.inspector.record(&self.name, &mut self.machine, &self.page);
    }

    fn tick(&mut self) {
        let (scale, length) =
            (self.inspector.next_time_scale(), frame_length(&self.chart, self.ticks));
        if scale > 0.0 {
            self.ticks += 1;
            let dt = if scale == 1.0 { length } else { length.mul_f32(scale) };
            let outcome = self.machine.tick(dt, &mut self.page);
            self.stop_on(outcome);
        }
    }

    /// An endless loop would come again in every frame.
    fn stop_on(&self, outcome: demeanor::Result<()>) {
        let has_looped =
            outcome.as_ref().is_err_and(|error| error.kind() == demeanor::ErrorKind::EndlessLoop);
        self.inspector.session.lock().playback.is_paused |= has_looped;
        self.inspector.report(outcome);
    }

    fn obey(&mut self, poke: Poke) {
        let outcome = match poke {
            Poke::Answer { guard, answer } => {
                _ = if answer { self.page.0.insert(guard) } else { self.page.0.remove(&guard) };
                Ok(())
            }
            Poke::Resume { frame, then } => self.resume(frame, then.map(|it| *it)),
            Poke::Restart => {
                self.machine = Machine::with_seed(Arc::clone(&self.chart), self.seed);
                self.inspector.session.lock().history.clear();
                self.inspector.session.lock().losses.clear();
                self.ticks = 0;
                self.record();
                self.machine.start(&mut self.page)
            }
            other => other.apply(&mut self.machine, &mut self.page),
        };
        self.stop_on(outcome);
    }

    /// Goes on from an earlier frame, under the latest chart. A poke that is refused there cuts nothing off.
    fn resume(&mut self, frame: u64, then: Option<Poke>) -> demeanor::Result<()> {
        let Some(frame) = self.inspector.session.lock().history.find(frame) else { return Ok(()) };
        let guards = frame.machine.chart().guards();
        let true_guards = guards.filter(|&guard| frame.answers.try_guard(guard) == Some(true));
        let mut page = Page(true_guards.map(|it| it.to_string()).collect());
        if let Some(poke) = &then {
            let mut trial = frame.machine.clone();
            if !Arc::ptr_eq(trial.chart(), &self.chart) {
                trial.reload(Arc::clone(&self.chart), &mut page)?;
            }
            poke.apply(&mut trial, &mut page)?;
        }
        self.inspector.session.lock().history.rewind(frame.id);
        (self.machine, self.page) = (frame.machine.clone(), page);
        self.machine.take_trace();
        self.swap()?;
        then.into_iter().for_each(|poke| self.obey(poke));
        Ok(())
    }

    fn swap(&mut self) -> demeanor::Result<()> {
        match Arc::ptr_eq(self.machine.chart(), &self.chart) {
            true => Ok(()),
            false => self.machine.reload(Arc::clone(&self.chart), &mut self.page).map(drop),
        }
    }
}
