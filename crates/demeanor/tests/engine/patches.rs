//! A load or a reload keeps all that it can, and reports the rest.

use demeanor::{Adjustment, Crowd, ErrorKind, Fsm, Machine, Subject, Value, from};
use demeanor_formats::{Format, Source};

use crate::support::{Rig, chart};

/// Where a machine in `state` is under the new chart, by a reload and by a load alike.
fn patched(old: &str, state: &str, new: &str) -> String {
    let (mut reloaded, mut loaded) = (Rig::new(old), Machine::new(chart(new)));
    reloaded.goto(state);
    loaded.load(&reloaded.machine.save(), &mut ()).unwrap();
    reloaded.reload(new);
    let paths = |it: &Machine| it.leaves().map(|it| it.path()).collect::<Vec<_>>().join(" ");
    assert_eq!(paths(&loaded), paths(&reloaded.machine));
    paths(&loaded)
}

fn dropped(report: &[Adjustment]) -> Vec<(Subject, &str)> {
    report.iter().filter(|it| it.is_dropped).map(|it| (it.subject, it.name.as_str())).collect()
}

#[test]
fn a_state_is_kept_through_a_change_of_type_or_place() {
    let flat = "states: { idle: , work: }";
    let cases = [
        (flat, "states: { idle: , work: { type: final } }", "work"),
        ("states: { idle: , work: { type: final } }", flat, "work"),
        (
            flat,
            "states: { idle: , work: { type: parallel, states: { a: , b: } } }",
            "work/a work/b",
        ),
        (flat, "states: { alive: { states: { idle: , work: } } }", "alive/work"),
        ("states: { alive: { states: { idle: , work: } } }", flat, "work"),
        (
            "states: { x: { states: { idle: , work: } } }",
            "states: { a: , job: { formerly: x/work } }",
            "job",
        ),
        (flat, "states: { idle: , a: { states: { work: } }, b: { states: { work: } } }", "idle"),
        (
            "states: { idle: , a: { states: { work: } } }",
            "states: { idle: , b: { states: { x: , work: } } }",
            "b/work",
        ),
    ];
    for (old, new, expected) in cases {
        assert_eq!(patched(old, "work", new), expected, "{new}");
    }
}

#[test]
fn a_moved_state_keeps_its_timers_and_only_its_new_parent_enters() {
    let work = "work: { transitions: [{ after: 2s, do: finish }] }";
    let mut rig = Rig::new(&format!("states: {{ {work} }}"));
    rig.tick(1.5);
    assert_eq!(
        rig.reload(&format!("states: {{ alive: {{ states: {{ idle: , {work} }} }} }}")),
        "+alive"
    );
    assert_eq!(rig.tick(0.5), "finish");
}

const OLD: &str = "
params: { hp: 100 }
events: { hurt: { data: { amount: 0, flavour: 0 } } }
enter: { send: hurt, after: 1s, data: { amount: 3, flavour: 1 } }";

const NEW: &str = "
params: { health: { default: 100.0, formerly: hp } }
events: { hit: { formerly: hurt, data: { damage: { default: 0, formerly: amount } } } }
transitions: [{ on: hit, do: health -= event.damage }]";

#[test]
fn parameters_events_and_fields_follow_formerly_and_a_lost_field_is_reported() {
    let mut old = Rig::new(OLD);
    old.set("hp", 7);
    let mut new = Rig::new(NEW);
    let reports =
        [new.machine.load(&old.machine.save(), &mut ()), old.machine.reload(chart(NEW), &mut ())];
    for (report, mut rig) in reports.into_iter().zip([new, old]) {
        assert_eq!(dropped(&report.unwrap()), [(Subject::Field, "hurt.flavour")]);
        rig.tick(1.0);
        assert_eq!(rig.get("health"), Value::Float(4.0));
    }
}

#[test]
fn formerly_survives_every_format() {
    let yaml =
        format!("name: orc\nformerly: goblin\nstates: {{ job: {{ formerly: x/work }} }}{NEW}");
    let def = Source::new("test", &yaml).def(Format::Yaml).unwrap();
    for format in [Format::Yaml, Format::Json, Format::Csv, Format::Xlsx] {
        let written = Source::decode("written", &format.write(&def).unwrap()).unwrap();
        assert_eq!(written.def(format).unwrap(), def);
    }
}

#[test]
fn a_crowd_says_which_agents_lost_something() {
    let mut crowd = Crowd::new(chart("states: { idle: , work: }"));
    let agents = [(); 3].map(|()| crowd.spawn());
    crowd.start().unwrap();
    agents[1..].iter().for_each(|&agent| _ = crowd.goto(agent, "work").unwrap());
    let loaded = Crowd::new(chart("states: { idle: }")).load(&crowd.save());
    for report in [loaded, crowd.reload(chart("states: { idle: }"))].map(Result::unwrap) {
        let loss = report.iter().find(|it| it.is_dropped && it.subject == Subject::State).unwrap();
        assert_eq!((loss.name.as_str(), &loss.agents[..]), ("work", &agents[1..]));
    }
}

#[test]
fn a_save_from_a_chart_with_another_name_is_refused() {
    let cases = [
        ("name: door", false),
        ("name: orc", true),
        ("name: door\nformerly: orc", true),
        ("", true),
    ];
    for (yaml, is_taken) in cases {
        let [new, orc, nameless] =
            [yaml, "name: orc", ""].map(|it| chart(&format!("{it}\nstates: {{ a: }}")));
        let machine = Machine::new(new.clone()).load(&Machine::new(orc.clone()).save(), &mut ());
        let crowd = Crowd::new(new.clone()).load(&Crowd::new(orc).save());
        assert_eq!([machine.is_ok(), crowd.is_ok()], [is_taken; 2], "{yaml}");
        machine.err().inspect(|error| assert!(error.to_string().contains("`orc`")));
        assert!(Machine::new(new).load(&Machine::new(nameless).save(), &mut ()).is_ok());
    }
}

#[test]
fn a_save_with_edits_that_this_machine_lacks_is_refused_unless_they_are_left_out() {
    let plain = || Fsm::<()>::builder().state("idle", ()).start(&mut ()).unwrap();
    let learn = |brain: &mut Fsm<()>, is_ready: bool| {
        let leap = from("idle").on("jump").when(move |_: &()| is_ready).to("leap");
        brain.edit(&mut (), |edit| edit.state("leap", ()).transition(leap)).unwrap();
    };
    let (mut hero, mut other) = (plain(), plain());
    learn(&mut hero, true);
    let error = other.load(&hero.save(), &mut ()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::InvalidSave && error.to_string().contains("leap"),
        "{error}"
    );
    assert!(plain().load(&hero.save().without_edits(), &mut ()).is_ok());
    learn(&mut other, false);
    assert_eq!(other.load(&hero.save(), &mut ()), Ok(Vec::new()));
}

#[test]
fn on_a_reload_only_a_parameter_that_nothing_has_written_takes_its_new_default() {
    let [old, new] =
        [1, 2].map(|n| format!("{{ params: {{ a: {n}, b: {n}, c: {n} }}, enter: c = 1 }}"));
    let (mut rig, mut loaded) = (Rig::new(&old), Rig::new(&old));
    rig.set("a", 1);
    loaded.machine.load(&rig.machine.save(), &mut ()).unwrap();
    for (mut rig, expected) in [(rig, [1, 2, 1]), (loaded, [1, 1, 1])] {
        rig.reload(&new);
        assert_eq!(["a", "b", "c"].map(|name| rig.get(name)), expected.map(Value::Int));
    }
    let mut crowd = Crowd::new(chart(&old));
    let agent = crowd.spawn();
    crowd.start().unwrap();
    crowd.column_mut::<i32>("a").unwrap();
    crowd.reload(chart(&new)).unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|name| crowd.get(agent, name).unwrap()),
        [1, 2, 1].map(Value::Int)
    );
}
