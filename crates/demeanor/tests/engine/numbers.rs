use demeanor::{Crowd, Machine, Value};

use crate::support::{Rig, chart, refusal};

const RUNNER: &str = "
params: { stamina: { default: 100.0, min: 0, max: 100 }, held: false }
states:
  walk: { transitions: [{ if: held and stamina > 0, to: sprint }] }
  sprint:
    rate: { stamina: -20 }
    transitions: [{ if: not held or stamina <= 0, to: walk }]";

#[test]
fn tapping_sprint_pays_for_exactly_the_time_that_it_was_held() {
    let mut rig = Rig::new(RUNNER);
    for frame in 0..320 {
        rig.machine.set("held", frame % 4 == 0).unwrap();
        rig.tick(1.0 / 32.0);
    }
    assert_eq!(rig.get("stamina"), Value::Float(50.0));
}

#[test]
fn a_crowd_wakes_the_agent_whose_rate_flips_a_guard_and_clamps_a_column() {
    let mut crowd = Crowd::new(chart(RUNNER));
    let [tired, fresh] = [crowd.spawn(), crowd.spawn()];
    crowd.column_mut::<bool>("held").unwrap().fill(true);
    crowd.column_mut("stamina").unwrap()[..2].copy_from_slice(&[10.0_f32, 900.0]);
    (0..4).for_each(|_| crowd.tick(0.25).unwrap());
    assert!(crowd.is_in(tired, "walk") && crowd.is_in(fresh, "sprint"));
    assert_eq!(
        [tired, fresh].map(|it| crowd.get(it, "stamina").unwrap()),
        [0.0, 80.0].map(Value::Float)
    );
}

#[test]
fn rates_add_up_and_change_at_a_timer_inside_the_tick() {
    let mut rig = Rig::new(
        "
        params: { heat: 0.0 }
        rate: { heat: 1 }
        states: { on: { rate: { heat: 9 }, transitions: [{ after: 0.5s, to: off }] }, off: }",
    );
    rig.tick(2.0);
    assert_eq!(rig.get("heat"), Value::Float(6.5));
}

#[test]
fn an_edited_constant_reaches_an_old_save() {
    let guard = |reach| {
        chart(&format!(
            "{{ consts: {{ reach: {reach} }}, params: {{ dist: 5.0 }}, \
            states: {{ chase: {{ transitions: [{{ if: dist < reach, to: attack }}] }}, attack: }} }}"
        ))
    };
    let (mut old, mut new) = (Machine::new(guard(2)), Machine::new(guard(15)));
    old.start(&mut ()).unwrap();
    assert_eq!(new.load(&old.save(), &mut ()).unwrap(), []);
    new.start(&mut ()).unwrap();
    assert!(old.is_in("chase") && new.is_in("attack"));
}

#[test]
fn a_named_value_is_set_and_saved_by_name() {
    let yaml =
        |names| format!("{{ params: {{ weapon: {{ one-of: [{names}] }} }}, states: {{ a: }} }}");
    let mut machine = Machine::new(chart(&yaml("sword, bow")));
    machine.set("weapon", "bow").unwrap();
    assert!(machine.set("weapon", "bwo").unwrap_err().to_string().contains("did you mean `bow`?"));
    assert!(machine.set("weapon", 2).is_err());
    let lost = "took the parameter `weapon` by default, since it can no longer be `bow`";
    for (names, kept, told) in [("axe, sword, bow", "bow", ""), ("axe, sword", "axe", lost)] {
        let mut later = Machine::new(chart(&yaml(names)));
        let adjustments = later.load(&machine.save(), &mut ()).unwrap();
        assert_eq!(adjustments.iter().map(ToString::to_string).collect::<String>(), told);
        assert_eq!(later.get_as::<&str>("weapon").unwrap(), kept);
    }
}

#[test]
fn times_and_was_are_known_in_the_step_that_leaves_a_state() {
    let mut rig = Rig::new(
        "
        states:
          fall: { transitions: [{ on: land, do: thud(state.time), to: stand }] }
          stand:
            enter: [{ if: was(fall), then: dust(time(fall)) }]
            transitions: [{ on: ask, do: \"tell(time(fall), round(-2.5), floor(state.time), sqrt(9))\" }]",
    );
    rig.tick(1.5);
    assert!(rig.send("land").starts_with("-fall thud(1.5) +stand dust("));
    rig.tick(2.5);
    assert_eq!(rig.send("ask"), "tell(0.0, -3, 2, 3.0)");
}

#[test]
fn mistakes_in_numbers_are_named() {
    let cases = [
        ("consts: { a: 1 }, params: { a: 1 }", "`a`"),
        ("consts: { a: b, b: a }", "`"),
        ("consts: { a: 1 }, enter: a = 2", "constant"),
        ("params: { n: 1 }, rate: { n: 1 }", "float"),
        ("params: { n: { default: 5, min: 7 } }", "default"),
        ("params: { w: { one-of: [x, y] } }, lock: w < y", "=="),
        ("params: { w: { one-of: [sword, bow] } }, lock: w == swrod", "did you mean `sword`?"),
    ];
    for (keys, complaint) in cases {
        let problems = refusal(&format!("{{ {keys}, states: {{ s: }} }}"));
        assert!(problems.contains(complaint), "{keys}: {problems}");
    }
}
