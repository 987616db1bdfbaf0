use demeanor::{Cx, Fsm, Machine, Name, Named, State, tooling::MachineAccess};

use crate::support::{Rig, chart, refusal};

const CASTER: &str = "
transitions: [{ on: stun, push: stunned }, { on: die, to: dead }]
states:
  cast:
    enter: pay
    suspend: hush
    resume: chant
    transitions: [{ after: 2s, do: fireball, to: idle }]
  idle:
  stunned: { transitions: [{ after: 1s, pop: true }] }
  dead:";

const MENUS: &str = "
transitions: [{ on: back, pop: true }, { on: back, do: beep }, { on: quit, to: title }]
states:
  game:
    enter: load
    transitions: [{ on: pause, push: pause }]
    states: { walk: { transitions: [{ on: fight, to: fight }] }, fight: , last: { type: deep-history } }
  pause: { transitions: [{ on: options, push: options }] }
  options: { transitions: [{ on: pause, push: pause }] }
  title: { transitions: [{ on: go, to: last }] }";

#[test]
fn a_stun_resumes_a_cast_that_pays_once_and_needs_only_the_time_that_it_had_left() {
    let mut rig = Rig::new(CASTER);
    rig.tick(1.5);
    assert_eq!(rig.send("stun"), "(cast hush +stunned");
    assert!(rig.machine.is_suspended("cast") && !rig.machine.is_in("cast"));
    assert_eq!([rig.tick(1.49), rig.tick(0.01)], ["-stunned cast) chant", "-cast fireball +idle"]);
}

#[test]
fn one_pop_on_the_root_serves_nested_menus_and_the_level_loads_once() {
    let mut rig = Rig::new(MENUS);
    let log = ["pause", "options", "pause", "back", "back", "back"].map(|event| rig.send(event));
    let expected = [
        "(walk (game +pause",
        "(pause +options",
        "",
        "-options pause)",
        "-pause game) walk)",
        "beep",
    ];
    assert_eq!(log, expected);
}

#[test]
fn an_ordinary_transition_exits_each_layer_and_history_returns_to_the_bottom() {
    let mut rig = Rig::new(MENUS);
    ["fight", "pause", "options"].iter().for_each(|event| _ = rig.send(event));
    assert_eq!(
        rig.machine.suspended_leaves().map(Named::name).collect::<Vec<_>>(),
        ["fight", "pause"]
    );
    assert_eq!(rig.send("quit"), "-options -pause -fight -game +title");
    assert_eq!(rig.send("go"), "-title +game load +fight");
}

#[test]
fn a_lock_and_a_tree_stand_still_and_a_cooldown_runs_on() {
    let mut rig = Rig::new(
        "
        cooldowns: { dodge: 1s }
        transitions: [{ on: stun, push: stunned, force: true }, { on: wake, pop: true }]
        states:
          busy:
            lock: 1s
            tree: { task: work }
            transitions: [{ on: dodge, cooldown: dodge }, { to: free }]
          free:
          stunned:",
    );
    rig.send("dodge");
    rig.tick(0.5);
    assert_eq!(rig.send("stun"), "(busy !work +stunned");
    rig.tick(5.0);
    assert!(rig.machine.cooldown_left("dodge").unwrap().is_zero());
    assert_eq!([rig.send("wake"), rig.tick(0.4)], ["-stunned busy) >work", ""]);
    assert_eq!(rig.tick(0.1), "-busy !work +free");
}

#[test]
fn hit_stop_freezes_the_clip_and_delays_what_follows() {
    let mut rig = Rig::new(
        "
        clips: { Slash: { length: 1s, loop: false } }
        states:
          slash: { clip: Slash, transitions: [{ on: hit, push: hit-stop }, { after: 1s, to: idle }] }
          hit-stop: { transitions: [{ after: 0.1s, pop: true }] }
          idle:",
    );
    let shown = |rig: &Rig| {
        rig.machine.clips().map(|it| (it.clip.to_string(), it.time)).collect::<Vec<_>>()
    };
    rig.tick(0.25);
    rig.send("hit");
    rig.tick(0.05);
    assert_eq!(shown(&rig), [("Slash".to_owned(), 0.25)]);
    rig.tick(0.3);
    assert_eq!(shown(&rig), [("Slash".to_owned(), 0.5)]);
    assert_eq!([rig.tick(0.49), rig.tick(0.01)], ["", "-slash +idle"]);
}

#[test]
fn a_clip_resumes_at_its_own_share_though_another_state_played_it() {
    let mut rig = Rig::new(
        "
        fade: 0
        clips: { Walk: { length: 2s } }
        states:
          a: { clip: Walk, transitions: [{ on: go, push: b }] }
          b: { clip: Walk, transitions: [{ after: 1s, pop: true }] }",
    );
    rig.tick(0.25);
    rig.send("go");
    rig.tick(1.25);
    assert_eq!(rig.machine.clips().map(|it| it.time).collect::<Vec<_>>(), [0.5]);
}

#[test]
fn a_reload_that_removes_the_state_on_top_resumes_the_latest_layer() {
    let mut rig = Rig::new(CASTER);
    rig.send("stun");
    assert_eq!(rig.reload("states: { idle: , cast: { resume: chant } }"), "-stunned cast) chant");
}

#[test]
fn why_names_the_stack() {
    let mut rig = Rig::new(MENUS);
    let why = |rig: &Rig, event| {
        rig.machine
            .why_event(event, &())
            .unwrap()
            .iter()
            .map(|it| format!("{it}\n"))
            .collect::<String>()
    };
    assert!(why(&rig, "back").contains("nothing is suspended"));
    ["pause", "options"].iter().for_each(|event| _ = rig.send(event));
    let answer = why(&rig, "pause");
    assert!(
        answer.contains("its source is suspended") && answer.contains("`pause` is suspended"),
        "{answer}"
    );
}

#[test]
fn the_classic_machine_pushes_and_pops_without_a_file() {
    #[derive(Clone, Copy, Debug, PartialEq, Name)]
    enum Screen {
        Game,
        Menu,
    }
    struct Game;
    impl State<Vec<&'static str>> for Game {
        fn enter(&mut self, log: &mut Vec<&'static str>, _: &mut Cx) {
            log.push("load");
        }

        fn suspend(&mut self, log: &mut Vec<&'static str>, _: &mut Cx) {
            log.push("freeze");
        }

        fn resume(&mut self, log: &mut Vec<&'static str>, _: &mut Cx) {
            log.push("thaw");
        }
    }
    let mut log = Vec::new();
    let mut screens = Fsm::builder()
        .state(Screen::Game, Game)
        .state(Screen::Menu, ())
        .on_update(Screen::Menu, |_, cx| cx.pop())
        .start(&mut log)
        .unwrap();
    assert!(!screens.pop(&mut log).unwrap());
    assert!(screens.push(Screen::Menu, &mut log).unwrap());
    screens.tick(0.1, &mut log).unwrap();
    assert_eq!((screens.current(), log), (Some(Screen::Game), vec!["load", "freeze", "thaw"]));
}

#[test]
fn what_cannot_be_pushed_is_refused() {
    let states = "states: { a: { states: { x: , h: { type: history } } }, end: { type: final } }";
    for keys in
        ["push: end", "push: h", "push: a, to: a", "pop: true, to: a", "pop: true, listen: true"]
    {
        let problems = refusal(&format!("{{ transitions: [{{ on: e, {keys} }}], {states} }}"));
        assert!(
            problems.contains("push") || problems.contains("pop") || problems.contains("listen"),
            "{problems}"
        );
    }
    assert!(Machine::new(chart(states)).push("end", &mut ()).is_err());
}
