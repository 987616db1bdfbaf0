//! A name means the same to machines, crowds, enums and builders, before and after a change.

use demeanor::{Chart, Crowd, ErrorKind, Fsm, Machine, Name, State, StateDef, from};

use crate::support::chart;

const AMPHIBIAN: &str =
    "states: { ground: { states: { idle: , run: } }, water: { states: { idle: } } }";

#[test]
fn a_shared_name_means_any_of_its_states_in_a_question() {
    let (mut machine, mut crowd) = (Machine::new(chart(AMPHIBIAN)), Crowd::new(chart(AMPHIBIAN)));
    let [walker, swimmer, runner] = [(); 3].map(|()| crowd.spawn());
    machine.tick(0.5, &mut ()).unwrap();
    crowd.start().unwrap();
    crowd.goto(swimmer, "water").unwrap();
    crowd.goto(runner, "run").unwrap();

    assert!(machine.is_in("idle") && machine.is_in("ground/idle") && !machine.is_in("water/idle"));
    assert_eq!(machine.time_in("idle").unwrap().as_secs_f32(), 0.5);
    assert_eq!([walker, swimmer, runner].map(|it| crowd.is_in(it, "idle")), [true, true, false]);
    assert_eq!((crowd.count_in("idle"), crowd.count_in("water/idle")), (Ok(2), Ok(1)));
    assert!(crowd.agents_in("idle").unwrap().eq([walker, swimmer]));
    assert_eq!(crowd.count_in("idel").unwrap_err().kind(), ErrorKind::UnknownName);
    // An order still has to say which.
    assert!(machine.goto("idle", &mut ()).unwrap_err().to_string().contains("could mean"));
}

#[test]
fn an_id_keeps_its_meaning_while_the_chart_has_its_name() {
    let first = chart(
        "{ params: { hp: 1, dist: 9.0 }, states: { a: { transitions: [{ on: go, to: b }] }, b: } }",
    );
    let (hp, dist) = (first.param("hp").unwrap().id(), first.param("dist").unwrap().id());
    let (b, go) = (first.state("b").unwrap().id(), first.event("go").unwrap().id());
    let (mut machine, mut crowd) = (Machine::new(first.clone()), Crowd::new(first));
    let agent = crowd.spawn();

    let second = chart(
        "
params: { range: { default: 1.0, formerly: dist } }
events: { noted: }
states: { a: { transitions: [{ on: go, to: b }] }, new: { states: { b: } } }",
    );
    machine.reload(second.clone(), &mut ()).unwrap();
    crowd.reload(second.clone()).unwrap();
    machine.set(dist, 4.0).unwrap();
    crowd.set(agent, dist, 4.0).unwrap();
    assert_eq!([machine.get("range"), crowd.get(agent, "range")], [Ok(4.0.into()), Ok(4.0.into())]);
    assert_eq!([machine.send(go, &mut ()), crowd.send(agent, go)], [Ok(true), Ok(true)]);
    assert!(machine.is_in(b) && crowd.is_in(agent, b) && crowd.count_in(b) == Ok(1));
    assert_eq!(machine.set(hp, 2).unwrap_err().kind(), ErrorKind::UnknownName);
}

#[test]
fn an_id_does_not_pass_to_a_namesake_of_a_state_that_is_gone() {
    let mut machine = Machine::new(chart(AMPHIBIAN));
    let swimming = machine.chart().state("water/idle").unwrap().id();
    machine.reload(chart("states: { ground: { states: { idle: } } }"), &mut ()).unwrap();
    assert!(machine.is_in("idle") && !machine.is_in(swimming));
}

#[derive(Clone, Copy, Debug, PartialEq, Name)]
enum Move {
    Walk,
    #[name("attack/left")]
    LeftHook,
    #[name("dodge/left")]
    LeftStep,
}

#[test]
fn a_variant_that_names_a_path_is_found_both_ways() {
    let file = "states: { walk: , attack: { states: { left: } }, dodge: { states: { left: } } }";
    let mut brain = Fsm::builder().chart(chart(file)).start(&mut ()).unwrap();
    brain.goto(Move::LeftHook, &mut ()).unwrap();
    brain.goto(Move::LeftStep, &mut ()).unwrap();
    assert_eq!((brain.previous(), brain.current()), (Some(Move::LeftHook), Some(Move::LeftStep)));
}

struct Pace(f32);

impl State<()> for Pace {}

#[test]
fn a_former_name_finds_its_state_everywhere() {
    let build = |file| Fsm::builder().chart(chart(file)).bind(Move::Walk, Pace(2.0)).start(&mut ());
    let renamed = "states: { roam: { formerly: walk }, rest: }";
    let mut reloaded = build("states: { walk: , rest: }").unwrap();
    reloaded.reload(chart(renamed), &mut ()).unwrap();

    for mut brain in [reloaded, build(renamed).unwrap()] {
        assert!(brain.is_in("walk") && brain.is_in(Move::Walk) && brain.is_in("roam"));
        assert_eq!(brain.current(), Some(Move::Walk));
        assert_eq!(brain.object::<Pace>("walk").unwrap().0, 2.0);
        brain.add_transition(from("rest").on("wake").to(Move::Walk), &mut ()).unwrap();
        assert_eq!(
            [brain.goto("rest", &mut ()), brain.send("wake", &mut ())],
            [Ok(true), Ok(true)]
        );
    }
    let mut crowd = Crowd::new(chart(renamed));
    crowd.spawn();
    crowd.start().unwrap();
    assert_eq!(crowd.count_in(Move::Walk), Ok(1));
}

#[test]
fn the_builder_takes_a_second_transition_that_a_lock_lets_through() {
    let swing = |state: StateDef| {
        Chart::builder()
            .state(state)
            .substate("swing", "windup")
            .substate("swing", "flinch")
            .state("stagger")
            .transition(from("swing").on("hit").to("stagger"))
            .transition(from("swing").on("hit").to("flinch"))
            .build()
    };
    let mut machine = Machine::new(swing(StateDef::new("swing").lock(1.0)).unwrap());
    machine.send("hit", &mut ()).unwrap();
    assert!(machine.is_in("flinch"));
    assert_eq!(swing(StateDef::new("swing")).unwrap_err().kind(), ErrorKind::InvalidChart);
}
