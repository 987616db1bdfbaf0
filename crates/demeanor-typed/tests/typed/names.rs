use demeanor::TaskStatus;
use odd::{Cx, Event, HealBigKind, State, State_, 受击Kind};

demeanor_typed::chart!(mod odd, "tests/typed/charts/names.yaml");

#[derive(Default)]
struct Calls(Vec<&'static str>);

impl odd::Code for Calls {
    fn r#loop(&mut self, _: &mut Cx) {
        self.0.push("loop");
    }

    fn on_enter_(&mut self, _: &mut Cx) {
        self.0.push("on_enter");
    }

    fn clone(&mut self, _: &mut Cx) {
        self.0.push("clone");
    }

    fn attack(&mut self, _: &mut Cx) {
        self.0.push("action");
    }

    fn attack_guard(&self) -> bool {
        true
    }

    fn attack_task(&mut self, _: &mut Cx) -> TaskStatus {
        self.0.push("task");
        TaskStatus::Running
    }
}

#[test]
fn each_name_gets_a_sound_identifier() {
    let (mut machine, mut calls) = (odd::Machine::new(), Calls::default());
    machine.set_state(State_::_2h);
    machine.set_self(7);
    assert_eq!(
        (machine.距离(), machine.r#type(), machine.self_(), machine.time_(), machine.r#gen()),
        (1.0, 2, 7, 4, 5)
    );
    assert_eq!((machine.state_(), machine.option()), (State_::_2h, odd::Option::Some));

    machine.send(Event::HealBig { kind: HealBigKind::Spell }, &mut calls).unwrap();
    machine
        .send(Event::受击 { 伤害: 1, r#match: true, cx: 2, kind: 受击Kind::Burn }, &mut calls)
        .unwrap();
    machine.tick(1.0, &mut calls).unwrap();
    assert_eq!(
        (machine.current(), calls.0.join(" ")),
        (State::Self_, "loop on_enter clone action task".to_owned())
    );
    assert_eq!(
        format!("{:?}", State::ALL),
        "[待机, Self_, _2ndWind, AttackHeavy, X, हिन्दी, Idle, Ground, GroundIdle, Run, Air, AirIdle]"
    );
}

#[test]
fn states_that_share_a_name_are_told_apart() {
    let (mut machine, mut calls) = (odd::Machine::new(), Calls::default());
    let namesakes = [State::Idle, State::GroundIdle, State::AirIdle];
    for state in namesakes {
        machine.goto(state, &mut calls).unwrap();
        let plain: &demeanor::Machine = &machine;
        let leaf = plain.current().unwrap();
        assert_eq!((machine.current(), leaf.to()), (state, Some(state)));
        assert!(
            namesakes
                .into_iter()
                .all(|it| machine.is_in(it) == (it == state) && leaf.is(it) == (it == state))
        );
    }
}

/// With any other key, a state would still be found, but by a search.
#[test]
fn a_state_is_known_by_its_index() {
    let states = <odd::Types as demeanor_typed::Types>::STATES;
    let chart = odd::chart();
    let keys = chart.states().map(demeanor::tooling::path_key);
    assert!(keys.eq(states.iter().map(|&(_, key)| key)));
}
