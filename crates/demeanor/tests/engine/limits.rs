//! Endless loops, full queues, panics and charts at the size limits.

use std::panic::{AssertUnwindSafe, catch_unwind};

use demeanor::{Cx, ErrorKind, Host, Value};

use crate::support::{Rig, chart, refusal};

#[test]
fn an_endless_loop_names_its_states_and_leaves_the_machine_usable() {
    let mut rig = Rig::new(
        "
params: { dist: 30.0 }
states:
  asleep: { transitions: [{ if: dist < 20, to: idle }] }
  idle: { transitions: [{ if: dist < 10, to: rush }] }
  rush: { transitions: [{ if: dist > 8, to: idle }] }",
    );
    rig.machine.set("dist", 9.0).unwrap();
    let error = rig.machine.tick(1.0, &mut ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::EndlessLoop);
    assert!(error.to_string().starts_with("endless loop in `idle`, `rush`:"), "{error}");
    rig.set("dist", 1.0);
    assert_eq!((rig.leaves().as_str(), rig.machine.time().as_secs()), ("rush", 1));
}

#[test]
fn ten_thousand_transitions_at_one_instant_are_allowed() {
    let mut rig = Rig::new("{ params: { n: 0 }, transitions: [{ if: n > 0, do: n -= 1 }] }");
    rig.set("n", 10_000);
    assert_eq!(rig.get("n"), Value::Int(0));
    rig.machine.set("n", 10_001).unwrap();
    assert_eq!(rig.machine.start(&mut ()).unwrap_err().kind(), ErrorKind::EndlessLoop);
}

#[test]
fn a_listener_that_raises_its_own_event_is_an_endless_loop() {
    let mut rig =
        Rig::new("transitions: [{ on: e, listen: true, do: raise e }, { on: f, do: fine }]");
    assert_eq!(rig.machine.send("e", &mut ()).unwrap_err().kind(), ErrorKind::EndlessLoop);
    assert_eq!(rig.send("f"), "fine");
}

#[test]
fn a_million_moments_fit_one_tick_and_no_more() {
    let mut rig = Rig::new(
        "{ params: { n: 0 }, states: { buzz: { transitions: [{ every: 1us, do: n += 1 }] } } }",
    );
    let error = rig.machine.tick(2.0, &mut ()).unwrap_err();
    assert!(error.to_string().starts_with("endless loop in `buzz`"), "{error}");
    assert_eq!(rig.get("n"), Value::Int(1_000_000));
}

#[test]
fn a_full_queue_is_an_error_that_empties_it() {
    let mut rig =
        Rig::new("transitions: [{ on: e, do: { send: late, after: 1s } }, { on: late, do: late }]");
    (0..4096).for_each(|_| drop(rig.send("e")));
    assert_eq!(rig.machine.send("e", &mut ()).unwrap_err().kind(), ErrorKind::QueueFull);
    rig.send("e");
    assert_eq!(rig.tick(2.0), "late");
}

#[test]
fn after_a_hook_panics_the_next_call_completes_the_active_states() {
    struct Fragile;
    impl Host for Fragile {
        fn enter(&mut self, _: &mut Cx) {
            panic!("a bug in the game");
        }
    }
    let mut rig =
        Rig::new("states: { a: , b: { transitions: [{ after: 1s..1s, to: a }], states: { c: } } }");
    assert!(catch_unwind(AssertUnwindSafe(|| rig.machine.goto("b", &mut Fragile))).is_err());
    assert_eq!([rig.tick(0.5), rig.tick(0.5)], ["+c", "-c -b +a"]);
}

#[test]
fn states_nest_32_levels_and_expressions_64() {
    let nested = |levels| format!("{}{}", "{ states: { s: ".repeat(levels), "} }".repeat(levels));
    assert_eq!(Rig::new(&nested(32)).machine.active().count(), 32);
    assert!(refusal(&nested(33)).contains("32 levels"));
    assert!(refusal(&nested(50_000)).contains("32 levels"));

    let guard = |levels| {
        format!(
            "transitions: [{{ on: e, do: yes, if: {}true{} }}]",
            "(".repeat(levels),
            ")".repeat(levels)
        )
    };
    assert_eq!(Rig::new(&guard(64)).send("e"), "yes");
    assert!(refusal(&guard(65)).contains("64 levels"));
    assert!(refusal(&guard(50_000)).contains("64 levels"));
}

#[test]
fn a_long_flat_expression_is_not_deep() {
    let rig = Rig::new("states: { a: }");
    assert_eq!(rig.machine.evaluate(&["1"; 50_000].join(" + "), &()), Ok(Value::Int(50_000)));
}

#[test]
fn a_chart_holds_60_000_states_after_templates() {
    let row = |count, keys: &str| {
        (0..count).map(|n| format!("s{n}: {{ {keys} }}")).collect::<Vec<_>>().join(", ")
    };
    let yaml = |extra| {
        format!(
            "templates: {{ t: {{ states: {{ {} }} }} }}\nstates: {{ {}, {extra} }}",
            row(299, ""),
            row(200, "use: t")
        )
    };
    assert_eq!(chart(&yaml("")).states().count(), 60_000);
    assert!(refusal(&yaml("more: ")).contains("60000 states"));
}

#[test]
fn templates_cannot_blow_up_the_text() {
    let doubling = (0..60).map(|n| format!("t{n}: {{ use: t{}, with: {{ x: $x$x$x$x }} }}", n + 1));
    let templates = doubling.collect::<Vec<_>>().join(", ");
    let problems = refusal(&format!(
        "templates: {{ {templates}, t60: {{ enter: $x }} }}\nstates: {{ a: {{ use: t0, with: {{ x: ha }} }} }}"
    ));
    assert!(problems.contains("past the limit"), "{problems}");
}
