//! What code changed in a file's chart, when the file changes too.

use demeanor::{Fsm, StateDef, from, from_any};

use crate::support::chart;

fn from_file(yaml: &str) -> Fsm<()> {
    Fsm::builder().chart(chart(yaml)).start(&mut ()).unwrap()
}

fn has_chart(brain: &Fsm<()>, yaml: &str) {
    assert_eq!(brain.machine().chart().def(), chart(yaml).def());
}

#[test]
fn a_change_that_the_file_makes_too_is_no_clash() {
    let mut brain = from_file("states: { idle: { transitions: [{ on: nap, to: rest }] }, rest: }");
    brain
        .edit(&mut (), |edit| {
            let edit = edit.remove_transition(from("idle").on("nap")).remove_state("rest");
            edit.param("hp", 1).state("flee", ()).transition(from("idle").on("scare").to("flee"))
        })
        .unwrap();
    let next = "params: { hp: 5 }
states: { idle: { transitions: [{ on: scare, to: flee }] }, flee: { lock: 1s } }";
    brain.reload(chart(next), &mut ()).unwrap();
    has_chart(&brain, next);
}

#[test]
fn changes_follow_states_that_the_file_moves_renames_or_tunes() {
    let mut brain =
        from_file("states: { idle: { transitions: [{ on: nap, to: rest }] }, rest: , junk: }");
    brain
        .edit(&mut (), |edit| {
            let edit = edit.remove_transition(from("idle").on("nap")).remove_state("junk");
            edit.substate("rest", "doze", ()).root(|root: StateDef| root.allow("dead-end"))
        })
        .unwrap();
    let next = "states:
  alive: { states: { idle: { transitions: [{ on: yawn, to: sleep }, { on: nap, to: rest, cooldown: 1s }] }, junk: } }
  sleep: { formerly: rest, states: { rest: } }";
    for _ in 0..2 {
        brain.reload(chart(next), &mut ()).unwrap();
        has_chart(
            &brain,
            "allow: dead-end
events: { nap: }
states:
  alive: { states: { idle: { transitions: [{ on: yawn, to: sleep }] } } }
  sleep: { formerly: rest, states: { rest: , doze: } }",
        );
    }
}

#[test]
fn a_removal_spares_another_state_of_the_same_name() {
    let mut brain = from_file("states: { a: { states: { idle: } }, b: { states: { idle: } } }");
    brain.remove_state("a/idle", &mut ()).unwrap();
    let next = "states: { a: , b: { states: { idle: } } }";
    brain.reload(chart(next), &mut ()).unwrap();
    has_chart(&brain, next);
}

#[test]
fn an_addition_to_a_state_that_is_gone_blocks_reloads_until_it_is_removed() {
    let mut brain = from_file("states: { idle: , rest: }");
    brain.add_transition(from("rest").on("wake").to("idle"), &mut ()).unwrap();
    let error = brain.reload(chart("states: { idle: }"), &mut ()).unwrap_err().to_string();
    assert!(
        error.starts_with("what the game has added needs `rest`, which the new chart lacks"),
        "{error}"
    );

    brain.remove_transition(from("rest").on("wake"), &mut ()).unwrap();
    brain.reload(chart("states: { idle: }"), &mut ()).unwrap();
    has_chart(&brain, "states: { idle: }");
}

/// Where an event leads from a state.
fn goes(brain: &mut Fsm<()>, source: &str, event: &str) -> String {
    brain.goto(source, &mut ()).unwrap();
    brain.send(event, &mut ()).unwrap();
    brain.machine().active().last().unwrap().path()
}

#[test]
fn a_removed_transition_stays_removed_however_the_file_rewrites_it() {
    let file = |transitions: &str, rest: &str| {
        format!("states: {{ a: {{ transitions: [{transitions}] }}, {rest} }}")
    };
    let rewrites = [
        (file("{ on: go, to: c }", "c: { formerly: b }"), true),
        (file("{ on: go, to: /b }", "b:"), true),
        (file("{ on: go, to: b }", "p: { states: { b: } }"), true),
        (file("{ on: [go, run], to: b, cooldown: 1s }", "b:"), true),
        (file("{ on: go, to: c }", "b: , c:"), false),
    ];
    for (rewrite, has_same_target) in rewrites {
        for names_target in [false, true] {
            let mut brain = from_file(&file("{ on: go, to: b }", "b:"));
            let pattern = from("a").on("go");
            let pattern = if names_target { pattern.to("b") } else { pattern };
            brain.remove_transition(pattern, &mut ()).unwrap();
            brain.reload(chart(&file("", "b:")), &mut ()).unwrap();
            brain.reload(chart(&rewrite), &mut ()).unwrap();
            let expected = if names_target && !has_same_target { "c" } else { "a" };
            assert_eq!(goes(&mut brain, "a", "go"), expected, "{rewrite}");
        }
    }
}

#[test]
fn an_added_transition_keeps_its_target() {
    let rewrites = [
        ("states: { p: { states: { a: , b: } }, b: }", "b"),
        ("states: { p: { states: { a: } }, c: { formerly: b } }", "c"),
        ("states: { p: { states: { a: } }, q: { states: { b: } } }", "q/b"),
    ];
    for (rewrite, target) in rewrites {
        let mut brain = from_file("states: { p: { states: { a: } }, b: }");
        let mut added = StateDef::new("x");
        added.transitions =
            chart("states: { b: { transitions: [{ on: go, to: b }] } }").def().root.states[0]
                .transitions
                .clone();
        brain
            .edit(&mut (), |edit| {
                edit.transition(from("a").on("go").to("b")).substate("p", added, ())
            })
            .unwrap();
        brain.reload(chart(rewrite), &mut ()).unwrap();
        assert_eq!([goes(&mut brain, "a", "go"), goes(&mut brain, "x", "go")], [target; 2]);

        let error = brain.reload(chart("states: { p: { states: { a: } } }"), &mut ()).unwrap_err();
        assert!(
            error.to_string().contains(&format!("needs `{target}`, which the new chart lacks")),
            "{error}"
        );
    }
}

#[test]
fn an_added_state_is_not_taken_for_a_new_namesake() {
    let mut brain = from_file("states: { a: }");
    brain
        .edit(&mut (), |edit| edit.state("x", ()).transition(from_any().on("go").to("x")))
        .unwrap();
    brain.reload(chart("states: { a: { states: { x: } } }"), &mut ()).unwrap();
    assert_eq!(goes(&mut brain, "a", "go"), "x");
}

#[test]
fn a_removed_state_stays_removed_when_the_file_drops_restores_and_moves_it() {
    let mut brain = from_file("states: { a: , junk: }");
    brain.remove_state("junk", &mut ()).unwrap();
    for file in ["{ a: }", "{ a: , junk: }", "{ a: { states: { junk: } } }", "{ a: , junk: }"] {
        brain.reload(chart(&format!("states: {file}")), &mut ()).unwrap();
        has_chart(&brain, "states: { a: }");
    }
    let needy = chart("states: { a: { transitions: [{ on: go, to: junk }] }, junk: }");
    let error = brain.reload(needy, &mut ()).unwrap_err().to_string();
    assert!(error.contains("`junk` is removed, but something still leads to it"), "{error}");
}

#[test]
fn an_addition_outlasts_a_file_that_takes_it_on_and_drops_it_again() {
    let mut brain = from_file("states: { a: }");
    let go = from("a").on("go").guard("hp > 0").to("x");
    brain.edit(&mut (), |edit| edit.param("hp", 1).state("x", ()).transition(go)).unwrap();
    let adopted = "{ params: { hp: 1 }, states: { a: { transitions: [{ on: go, if: hp > 0, to: x }] }, x: } }";
    brain.reload(chart(adopted), &mut ()).unwrap();
    has_chart(&brain, adopted);
    brain.reload(chart("states: { a: }"), &mut ()).unwrap();
    assert_eq!(goes(&mut brain, "a", "go"), "x");

    brain.reload(chart(adopted), &mut ()).unwrap();
    brain.edit(&mut (), |edit| edit.remove_transition(from("a")).remove_state("x")).unwrap();
    brain.reload(chart(adopted), &mut ()).unwrap();
    has_chart(&brain, "{ params: { hp: 1 }, events: { go: }, states: { a: } }");
}

#[test]
fn an_addition_that_was_undone_leaves_the_file_free_to_make_it() {
    let mut brain = from_file("states: { a: }");
    brain.edit(&mut (), |edit| edit.state("x", ()).transition(from("a").on("go").to("x"))).unwrap();
    brain
        .edit(&mut (), |edit| edit.remove_state("x").remove_transition(from("a").on("go")))
        .unwrap();
    let next = "states: { a: { transitions: [{ on: go, to: x }] }, x: }";
    brain.reload(chart(next), &mut ()).unwrap();
    has_chart(&brain, next);
}

#[test]
fn a_state_that_code_replaced_stays_replaced() {
    let file = "states: { a: , b: { lock: 1s } }";
    let mut brain = from_file(file);
    brain.edit(&mut (), |edit| edit.remove_state("b").state("b", ())).unwrap();
    brain.reload(chart(file), &mut ()).unwrap();
    has_chart(&brain, "states: { a: , b: }");
}

#[test]
fn an_edit_that_swaps_the_chart_reports_as_a_reload_does() {
    let mut brain =
        Fsm::<()>::builder().chart(chart("states: { a: }")).bind("a", ()).start(&mut ()).unwrap();
    let next = chart("states: { b: { enter: wave } }");
    let error = brain.reload(next.clone(), &mut ()).unwrap_err().to_string();
    assert!(error.ends_with("after `.chart(...)`, in a builder or an `edit`"), "{error}");
    let told = brain.edit(&mut (), |edit| edit.chart(next).action("wave", |_, _| ())).unwrap();
    let told: Vec<_> = told.iter().map(|it| (it.is_dropped, &*it.name)).collect();
    assert_eq!(told, [(true, "a"), (false, "b"), (true, "a")]);
}

#[test]
fn a_namesake_that_code_adds_or_removes_does_not_redirect_the_files_transition() {
    let file = "states: { p: { states: { a: { transitions: [{ on: go, to: x }] } } }, q: { states: { x: } } }";
    let mut brain = from_file(file);
    brain.edit(&mut (), |edit| edit.substate("p", "x", ())).unwrap();
    assert_eq!(goes(&mut brain, "a", "go"), "q/x");
    brain.reload(chart(file), &mut ()).unwrap();
    assert_eq!(goes(&mut brain, "a", "go"), "q/x");

    let file = "states: { p: { states: { a: { transitions: [{ on: go, to: x }] }, x: } }, x: }";
    let error = from_file(file).remove_state("p/x", &mut ()).unwrap_err().to_string();
    assert!(error.contains("`p/x` is removed, but something still leads to it"), "{error}");
}

#[test]
fn a_replaced_state_stays_active_and_keeps_its_object_when_the_file_renames_it() {
    let mut brain = from_file("states: { a: , b: }");
    brain.edit(&mut (), |edit| edit.remove_state("b").state("b", ())).unwrap();
    brain.goto("b", &mut ()).unwrap();
    assert_eq!(brain.reload(chart("states: { a: , c: { formerly: b } }"), &mut ()), Ok(Vec::new()));
    assert!(brain.is_in("c") && brain.object::<()>("c").is_some());
}

#[test]
fn a_removal_follows_a_move_past_a_namesake_or_with_a_new_name() {
    for moved in ["v: ", "w: { formerly: v }"] {
        let mut brain = from_file("states: { p: { states: { v: } }, q: , r: { states: { v: } } }");
        brain.remove_state("p/v", &mut ()).unwrap();
        let next = format!(
            "states: {{ p: , q: {{ states: {{ {moved} }} }}, s: {{ formerly: r, states: {{ v: }} }} }}"
        );
        brain.reload(chart(&next), &mut ()).unwrap();
        has_chart(&brain, "states: { p: , q: , s: { formerly: r, states: { v: } } }");
    }
}

#[test]
fn a_refused_reload_says_once_that_the_edits_are_the_cause() {
    let mut brain = from_file("states: { a: , b: }");
    brain
        .edit(&mut (), |edit| edit.substate("b", "x", ()).transition(from("a").on("go").to("b")))
        .unwrap();
    let error = brain.reload(chart("states: { a: , b: { type: final } }"), &mut ()).unwrap_err();
    assert!(error.to_string().contains("with the game's edits, a `final` state"), "{error}");
    let error = brain.reload(chart("states: { a: }"), &mut ()).unwrap_err();
    assert_eq!(error.diagnostics().len(), 1, "{error}");
}
