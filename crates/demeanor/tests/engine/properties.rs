//! What holds for every chart.

use std::{cell::Cell, time::Duration};

use demeanor::{Chart, EventDef, Machine, Place, StateDef, tooling::MachineAccess};
use demeanor_formats::{Format, Source};
use fastrand::Rng;

use crate::support::{
    Game,
    random::{self, Input, outward},
    trace,
};

const CHARTS: u64 = 300;

pub fn assert_legal(machine: &Machine) {
    fn check(machine: &Machine, def: &StateDef, path: &str, is_active: bool) {
        let path_of = |child: &StateDef| format!("{path}/{}", child.name);
        let can_be_active =
            |child: &&StateDef| !child.kind.as_ref().is_some_and(|kind| kind.ends_with("history"));
        let children = def.states.iter().filter(can_be_active).count();
        let is_parallel = def.kind.as_deref() == Some("parallel");
        let expected = if !is_active {
            0
        } else if is_parallel {
            children
        } else {
            children.min(1)
        };
        let active = def.states.iter().filter(|child| machine.is_in(path_of(child)));
        assert_eq!(active.count(), expected, "inside `{}` of {machine:?}", def.name);
        def.states.iter().for_each(|child| {
            check(machine, child, &path_of(child), machine.is_in(path_of(child)))
        });
    }
    check(machine, &machine.chart().def().root, "", true);
}

#[test]
fn a_machine_whose_hooks_meddle_stays_legal_and_goes_on_alike_from_its_save() {
    let mut compared = 0;
    for seed in 0..CHARTS {
        let mut machine = trace::machine(seed);
        if trace::play(&mut machine, seed, 20).len() < 20 {
            continue;
        }
        assert_legal(&machine);
        let mut copy = Machine::new(machine.chart().clone());
        copy.load(&machine.save(), &mut ()).unwrap();

        let [own, copied] = [&mut machine, &mut copy].map(|it| trace::play(it, !seed, 30));
        assert_eq!(own, copied, "seed {seed}");
        compared += own.len();
    }
    assert!(compared > 10 * CHARTS as usize, "only {compared} calls were compared");
}

/// Gives the same inputs to two machines, the second through `vary`, and compares all they show.
pub fn assert_same_runs(
    uses_frames: bool,
    vary: impl Fn(&mut Rng, &Input, &mut Machine, &mut Game) -> demeanor::Result<()>,
) {
    let mut compared = 0;
    for seed in 0..CHARTS {
        let mut rng = Rng::with_seed(seed);
        let mut plain =
            (Machine::with_seed(random::chart(seed, uses_frames), seed), Game::default());
        if plain.0.start(&mut plain.1).is_err() {
            continue;
        }
        let mut varied = plain.clone();
        for _ in 0..50 {
            let input = Input::random(&mut rng, plain.0.chart());
            if input.apply(&mut plain.0, &mut plain.1).is_err() {
                break;
            }
            vary(&mut rng, &input, &mut varied.0, &mut varied.1).unwrap();
            assert_eq!(
                std::mem::take(&mut plain.1.log),
                std::mem::take(&mut varied.1.log),
                "seed {seed}, {input:?}"
            );
            assert_eq!(outward(&plain.0), outward(&varied.0), "seed {seed}, {input:?}");
            assert_eq!(
                plain.0.previous().map(|state| state.path()),
                varied.0.previous().map(|state| state.path())
            );
            compared += 1;
        }
    }
    assert!(
        compared > 20 * CHARTS,
        "most charts should run without an endless loop, not {compared} steps"
    );
}

#[test]
fn splitting_a_tick_changes_nothing() {
    assert_same_runs(false, |rng, input, machine, game| {
        let Input::Tick(mut left) = *input else { return input.apply(machine, game) };
        for _ in 0..rng.usize(1..5) {
            // Whole milliseconds often end a tick exactly on a timer.
            let unit = if rng.bool() { 1 } else { 10_000_000 };
            let part = Duration::from_nanos(rng.u64(..=left.as_nanos() as u64) / unit * unit);
            machine.tick(part, game)?;
            left -= part;
        }
        machine.tick(left, game)
    });
}

#[test]
fn sleeping_through_a_tick_changes_nothing() {
    let slept = Cell::new(0);
    assert_same_runs(true, |_, input, machine, game| match *input {
        Input::Tick(dt) if machine.sleep_through(dt) => {
            slept.update(|it| it + 1);
            Ok(())
        }
        _ => input.apply(machine, game),
    });
    assert!(slept.get() > 100, "only {slept:?} ticks were slept through");
}

#[test]
fn reloading_the_same_chart_changes_nothing() {
    assert_same_runs(true, |rng, input, machine, game| {
        // A send settles first anyway, so the reload's settling makes no difference.
        if matches!(input, Input::Send(_)) && rng.bool() {
            machine.reload(Chart::new(machine.chart().def().clone())?, game)?;
        }
        input.apply(machine, game)
    });
}

#[test]
fn events_that_nothing_waits_for_change_nothing() {
    let padding: Vec<EventDef> = (0..2100).map(|n| EventDef::new(format!("unused{n}"))).collect();
    assert_same_runs(true, |_, input, machine, game| {
        if matches!(input, Input::Send(_)) && machine.chart().def().events.len() < padding.len() {
            let mut def = machine.chart().def().clone();
            def.events.extend(padding.iter().cloned());
            machine.reload(Chart::new(def)?, game)?;
        }
        input.apply(machine, game)
    });
}

#[test]
fn a_chart_survives_being_written_and_read() {
    for (seed, format) in (0..CHARTS).zip([Format::Yaml, Format::Json].into_iter().cycle()) {
        let def = Source::new("random", &random::yaml(seed, true)).def(Format::Yaml).unwrap();
        let written = Source::decode("written", &format.write(&def).unwrap()).unwrap();
        assert_eq!(written.def(format).unwrap(), def, "{}", written.text());
    }
}

#[test]
fn a_chart_that_went_through_a_table_is_the_same() {
    for (seed, format) in (0..CHARTS / 4)
        .zip([Format::Csv, Format::Csv, Format::Csv, Format::Xlsx].into_iter().cycle())
    {
        let def = Source::new("random", &random::yaml(seed, true)).def(Format::Yaml).unwrap();
        let written = Source::decode("written", &format.write(&def).unwrap()).unwrap();
        assert_eq!(written.def(format).unwrap(), def.expanded().unwrap(), "{}", written.text());
    }
}

/// What the checker calls impossible must never be seen in a run.
#[test]
fn the_checker_is_never_wrong_about_what_cannot_happen() {
    let mut claims = 0;
    for seed in 0..CHARTS / 3 {
        let source = Source::new("random", &random::yaml(seed, true));
        // The copies of a transition with `from` would share their place.
        let text = String::from_utf8(
            Format::Yaml.write(&source.def(Format::Yaml).unwrap().expanded().unwrap()).unwrap(),
        );
        let source = Source::new("random", &text.unwrap());
        let mut def = source.def(Format::Yaml).unwrap();
        let findings = demeanor_tools::check(&def).unwrap();
        let places = |codes: &[&str]| -> Vec<_> {
            let found = findings.iter().filter(|finding| codes.contains(&finding.code));
            found.map(|finding| finding.problem.place).collect()
        };
        let (unreachable, dead) = (
            places(&["unreachable-state"]),
            places(&["impossible-guard", "shadowed-transition", "nothing-to-pop"]),
        );
        claims += set_traps(&mut def.root, &unreachable, &dead);
        let mut machine = Machine::with_seed(Chart::new(def).unwrap(), seed);
        let (mut rng, mut game) = (Rng::with_seed(seed), Game::default());
        for _ in 0..200 {
            match Input::random(&mut rng, machine.chart()) {
                Input::Goto(..) | Input::Push(..) | Input::Pop(_) => {
                    _ = game.true_guards.remove("sees") || game.true_guards.insert("sees".into())
                }
                Input::Set(_, value) if value.as_float().is_some_and(|it| !it.is_finite()) => {}
                input if input.apply(&mut machine, &mut game).is_err() => break,
                _ => {}
            }
            if machine.get("x").unwrap().as_float().is_some_and(f32::is_nan) {
                break;
            }
            assert!(
                !game.log.contains(&"trap".to_owned()),
                "seed {seed}: {findings:#?}\n{}",
                source.text()
            );
        }
    }
    assert!(claims > 100, "only {claims} claims were tested");
}

/// Makes the states and transitions at these places run `trap`, and counts them.
fn set_traps(
    state: &mut StateDef,
    states: &[Option<Place>],
    transitions: &[Option<Place>],
) -> usize {
    let mut count = 0;
    if states.contains(&state.name.place())
        && state.kind.as_ref().is_none_or(|it| !it.ends_with("history"))
    {
        state.enter.get_or_insert_default().push("trap".into());
        count += 1;
    }
    for def in &mut state.transitions {
        let mut keys =
            def.on.iter().chain(&def.guard).chain(&def.after).chain(&def.every).chain(&def.pop);
        if keys.any(|key| transitions.contains(&key.place())) {
            def.actions.push("trap".into());
            count += 1;
        }
    }
    count
        + state.states.iter_mut().map(|child| set_traps(child, states, transitions)).sum::<usize>()
}
