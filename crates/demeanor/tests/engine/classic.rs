//! The classic machine: state structs, closures and enums.

use demeanor::{
    Borrowed, Cx, EventDef, Fsm, FsmBuilder, Goto, Name, PerFrame, State, StateDef, from, from_any,
};

use crate::support::chart;

#[derive(Clone, Copy, Debug, PartialEq, Name)]
pub enum Mode {
    Idle,
    Patrol,
    RushIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Name)]
pub enum Signal {
    Alarm,
    Calm,
}

#[derive(Default)]
pub struct Enemy {
    pub log: Vec<String>,
    pub dist: f32,
}

impl Enemy {
    pub fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

pub struct Logged(pub &'static str);

impl State<Enemy> for Logged {
    fn enter(&mut self, enemy: &mut Enemy, _: &mut Cx) {
        enemy.log.push(format!("enter {}", self.0));
    }

    fn update(&mut self, enemy: &mut Enemy, cx: &mut Cx) {
        enemy.log.push(format!("update {} {} {}", self.0, cx.dt(), cx.time_in_state()));
    }

    fn fixed_update(&mut self, enemy: &mut Enemy, cx: &mut Cx) {
        enemy.log.push(format!("fixed {} {}", self.0, cx.dt()));
    }

    fn exit(&mut self, enemy: &mut Enemy, _: &mut Cx) {
        enemy.log.push(format!("exit {}", self.0));
    }
}

pub fn builder() -> FsmBuilder<Enemy> {
    Fsm::builder().state(Mode::Idle, Logged("idle")).state(Mode::Patrol, Logged("patrol"))
}

pub fn started(builder: FsmBuilder<Enemy>) -> (Fsm<Enemy>, Enemy) {
    let mut enemy = Enemy::default();
    let brain = builder.start(&mut enemy).unwrap();
    enemy.log.clear();
    (brain, enemy)
}

#[test]
fn the_first_state_is_entered_and_a_timer_hands_the_rest_of_the_frame_on() {
    let mut enemy = Enemy::default();
    let mut brain = builder()
        .transition(from(Mode::Idle).after(2.0).to(Mode::Patrol))
        .start(&mut enemy)
        .unwrap();
    brain.tick(1.5, &mut enemy).unwrap();
    brain.tick(1.0, &mut enemy).unwrap();
    assert_eq!(
        enemy.take_log(),
        "enter idle, update idle 1.5 1.5, exit idle, enter patrol, update patrol 1 0.5"
    );
    assert_eq!((brain.current(), brain.previous()), (Some(Mode::Patrol), Some(Mode::Idle)));
}

#[test]
fn a_fixed_update_does_not_move_the_clock() {
    let (mut brain, mut enemy) = started(builder());
    brain.fixed_update(0.02, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "fixed idle 0.02");
    assert!(brain.machine().time().is_zero());
}

#[test]
fn check_runs_after_update_and_its_goto_waits_until_the_hook_is_over() {
    struct Rush;
    impl State<Enemy> for Rush {
        fn update(&mut self, enemy: &mut Enemy, _: &mut Cx) {
            enemy.dist += 10.0;
        }

        fn check(&mut self, enemy: &Enemy, cx: &mut Cx) {
            if enemy.dist > 15.0 {
                cx.goto(Mode::Idle);
                assert!(cx.is_in(Mode::RushIn));
            }
        }
    }
    let (mut brain, mut enemy) = started(builder().state(Mode::RushIn, Rush));
    brain.goto(Mode::RushIn, &mut enemy).unwrap();
    for expected in [Mode::RushIn, Mode::Idle] {
        brain.tick(0.1, &mut enemy).unwrap();
        assert_eq!(brain.current(), Some(expected));
    }
}

#[test]
fn changing_to_the_current_state_does_nothing_unless_a_restart_is_asked_for() {
    let (mut brain, mut enemy) = started(builder());
    assert!(!brain.goto(Mode::Idle, &mut enemy).unwrap());
    assert!(brain.goto_with(Mode::Idle, Goto::default().reenter(), &mut enemy).unwrap());
    assert_eq!(enemy.take_log(), "exit idle, enter idle");
}

#[test]
fn the_map_says_where_an_event_would_lead_without_firing_it() {
    let (mut brain, mut enemy) = started(
        builder()
            .state(Mode::RushIn, ())
            .transition(
                from(Mode::Idle)
                    .on(Signal::Alarm)
                    .when(|enemy: &Enemy| enemy.dist < 5.0)
                    .to(Mode::RushIn),
            )
            .transition(from(Mode::Idle).on(Signal::Alarm).to(Mode::Patrol)),
    );
    assert_eq!(brain.leads_to(Signal::Alarm, &enemy), Ok(Some(Mode::RushIn)));
    enemy.dist = 9.0;
    assert_eq!(brain.leads_to(Signal::Alarm, &enemy), Ok(Some(Mode::Patrol)));
    assert_eq!(brain.leads_to::<Mode>(Signal::Calm, &enemy), Ok(None));
    assert_eq!((brain.current(), enemy.take_log()), (Some(Mode::Idle), String::new()));
    assert_eq!(
        [Signal::Calm, Signal::Alarm].map(|signal| brain.offer(signal, &mut enemy).unwrap()),
        [false, true]
    );
}

#[test]
fn hooks_and_observers_see_the_source_the_target_and_the_event() {
    fn describe(enemy: &mut Enemy, cx: &mut Cx) {
        enemy.log.push(format!(
            "{:?} {:?} {:?} {:?}",
            cx.source(),
            cx.target(),
            cx.event(),
            cx.field("level")
        ));
    }
    let (mut brain, mut enemy) = started(
        Fsm::builder()
            .event(EventDef::new(Signal::Alarm).field("level", 0))
            .state(Mode::Idle, ())
            .state(Mode::Patrol, ())
            .on_exit(Mode::Idle, describe)
            .on_enter(Mode::Patrol, describe)
            .on_change(describe)
            .transition(from_any().on(Signal::Alarm).to(Mode::Patrol).then(describe)),
    );
    brain.send_with(Signal::Alarm, &[("level", 3)], &mut enemy).unwrap();
    assert_eq!(
        std::mem::take(&mut enemy.log),
        ["Some(idle) Some(patrol) Some(alarm) Some(Int(3))"; 4]
    );
    brain.goto(Mode::Idle, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "Some(patrol) Some(idle) None None");
}

#[test]
fn outer_states_update_first_and_each_region_has_its_own_current_state() {
    #[derive(Clone, Copy, Debug, PartialEq, Name)]
    #[name(case = "kebab")]
    enum Arms {
        AtRest,
    }
    let (mut brain, mut enemy) = started(
        Fsm::builder()
            .root(StateDef::parallel)
            .state("legs", Logged("legs"))
            .substate("legs", Mode::Idle, Logged("idle"))
            .state("arms", ())
            .substate("arms", Arms::AtRest, ()),
    );
    brain.tick(1.0, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "update legs 1 1, update idle 1 1");
    assert_eq!((brain.current(), brain.current()), (Some(Mode::Idle), Some(Arms::AtRest)));
    assert!(brain.is_in("arms/at-rest"));
}

#[test]
fn code_attaches_to_a_chart_from_a_file_and_every_gap_is_reported_at_once() {
    let chart = chart(
        "states: { idle: { transitions: [{ if: near(), to: rush_in, do: shout }] }, rush_in: }",
    );
    let error = Fsm::<Enemy>::builder()
        .chart(chart.clone())
        .bind("idel", ())
        .action("shuot", |_, _| ())
        .build()
        .unwrap_err();
    let text = error.to_string();
    assert_eq!(error.diagnostics().len(), 4, "{text}");
    assert!(
        ["`idle`?", "`shout`?", "action `shout` has no code", "guard `near` has no code"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );

    let mut enemy = Enemy::default();
    let brain = Fsm::builder()
        .chart(chart.clone())
        .bind(Mode::RushIn, Logged("rush"))
        .guard("near", |enemy: &Enemy| enemy.dist < 1.0)
        .action("shout", |enemy, _| enemy.log.push("shout".into()))
        .start(&mut enemy)
        .unwrap();
    assert_eq!(enemy.take_log(), "shout, enter rush");
    assert!(std::sync::Arc::ptr_eq(brain.machine().chart(), &chart));
    assert_eq!(brain.object::<Logged>(Mode::RushIn).unwrap().0, "rush");
}

#[test]
fn a_hooks_mistake_is_returned_by_the_call() {
    let (mut brain, mut enemy) = started(builder().on_update(Mode::Idle, |_, cx| cx.goto("patrl")));
    assert!(
        brain.tick(0.1, &mut enemy).unwrap_err().to_string().contains("did you mean `patrol`?")
    );
    assert!(brain.goto(Mode::Patrol, &mut enemy).unwrap());
}

#[test]
fn objects_and_closures_work_with_a_context_borrowed_for_one_frame() {
    struct Frame<'a> {
        x: &'a mut f32,
    }
    impl PerFrame for Frame<'static> {
        type For<'a> = Frame<'a>;
    }
    struct Walk;
    impl State<Frame<'_>> for Walk {
        fn update(&mut self, frame: &mut Frame, cx: &mut Cx) {
            *frame.x += cx.dt();
        }
    }
    fn is_shareable<T: Send + Sync + 'static>(_: &T) {}

    let mut brain: Fsm<Frame<'static>, Borrowed> = Fsm::borrowing::<Frame>()
        .state(Mode::Patrol, Walk)
        .state(Mode::Idle, ())
        .on_enter(Mode::Idle, |frame: &mut Frame, _| *frame.x *= -1.0)
        .transition(from(Mode::Patrol).when(|frame: &Frame| *frame.x >= 2.0).to(Mode::Idle))
        .build()
        .unwrap();
    is_shareable(&brain);
    let mut x = 0.0;
    (0..5).for_each(|_| brain.tick(1.0, &mut Frame { x: &mut x }).unwrap());
    assert_eq!(x, -2.0);
}

#[test]
fn the_builder_gives_limits_old_names_and_several_sources() {
    use demeanor::{Chart, Machine, VariableDef, from};
    let mut machine =
        Machine::new(Chart::builder().param("health", 100).state("b").build().unwrap());
    machine.set("health", -5).unwrap();
    machine.start(&mut ()).unwrap();
    let chart = Chart::builder()
        .param_def(VariableDef::new("hp", 100).min(0).formerly("health"))
        .state("a")
        .state("b")
        .state("dead")
        .transition(from("a").or_from("b").guard("hp == 0").to("dead"));
    machine.reload(chart.build().unwrap(), &mut ()).unwrap();
    machine.tick(0.1, &mut ()).unwrap();
    assert!(machine.is_in("dead"));
}
