use std::sync::{Arc, Mutex};

use demeanor::{Chart, Crowd, OptionDef, Policy, from_any};

use crate::support::{Rig, chart, refusal};

fn yaml(trigger: &str, method: &str, [a, b, c]: [&str; 3]) -> String {
    let among = format!(
        "[{{ to: a, weight: {a} }}, {{ to: b, weight: {b} }}, {{ to: c, weight: {c}, if: n > 0 }}]"
    );
    format!(
        "{{ params: {{ n: 0 }}, transitions: [{{ {trigger} pick: {method}, among: {among} }}, {{ on: e, do: none }}], states: {{ s: , a: , b: , c: }} }}"
    )
}

/// How often each of `a`, `b`, `c` and nothing is picked, in a thousand.
fn counts(method: &str, weights: [&str; 3]) -> [usize; 4] {
    let mut rig = Rig::new(&yaml("on: e, reenter: true,", method, weights));
    let logs: Vec<String> = (0..1000).map(|_| rig.send("e")).collect();
    ["+a", "+b", "+c", "none"].map(|end| logs.iter().filter(|log| log.ends_with(end)).count())
}

#[test]
fn a_random_pick_follows_its_weights_and_never_takes_an_option_whose_guard_fails() {
    let [a, b, c, none] = counts("random", ["3", "1", "99"]);
    assert!((700..800).contains(&a) && (a + b, c, none) == (1000, 0, 0), "{a}");
}

#[test]
fn odd_weights_have_defined_results() {
    assert_eq!(counts("random", ["-1", "0.001", "1"]), [0, 1000, 0, 0]);
    assert_eq!(counts("random", ["0", "0 / 0", "1"]), [0, 0, 0, 1000]);
    assert_eq!(counts("random", ["1000", "1 / 0", "1"]), [0, 1000, 0, 0]);
    assert_eq!(counts("best", ["-2", "-1", "5"]), [0, 1000, 0, 0]);
    assert_eq!(counts("best", ["0", "0", "5"]), [1000, 0, 0, 0]);
    assert_eq!(counts("best", ["0 / 0", "-9", "5"]), [0, 1000, 0, 0]);
    assert_eq!(counts("best", ["0 / 0", "0 / 0", "5"]), [0, 0, 0, 1000]);
}

#[test]
fn an_eventless_pick_holds() {
    let mut rig = Rig::new(&yaml("", "best", ["1", "n", "0"]));
    assert_eq!([rig.start_log.clone(), rig.tick(1.0), rig.set("n", 2)], ["+s -s +a", "", "-a +b"]);
    assert_eq!(Rig::new(&yaml("", "random", ["1", "1", "1"])).tick(9.0), "");
}

#[test]
fn an_agents_stream_depends_only_on_the_seed_and_the_agent() {
    let picks = |seed, size, others_pick: bool| {
        let mut crowd = Crowd::with_seed(chart(&yaml("on: e,", "random", ["1", "1", "1"])), seed);
        let agent = (0..size).map(|_| crowd.spawn()).collect::<Vec<_>>()[5];
        let mut pick = |_| {
            if others_pick {
                crowd.broadcast("e").unwrap()
            } else {
                _ = crowd.send(agent, "e").unwrap()
            }
            crowd.is_in(agent, "a")
        };
        (0..40).map(&mut pick).collect::<Vec<bool>>()
    };
    assert_eq!(picks(1, 6, false), picks(1, 500, true));
    assert_ne!(picks(1, 6, false), picks(2, 6, false));
}

#[test]
fn a_policy_scores_a_crowd_in_one_batch_and_a_failing_guard_masks_its_favourite() {
    struct Echo(Arc<Mutex<Vec<usize>>>);
    impl Policy for Echo {
        fn shape(&self) -> (usize, usize) {
            (2, 2)
        }

        fn score(&self, inputs: &[f32], scores: &mut [f32]) {
            self.0.lock().unwrap().push(inputs.len() / 2);
            scores.copy_from_slice(inputs);
        }
    }
    let batches = Arc::new(Mutex::new(Vec::new()));
    let pick = from_any().on("e").pick_by(
        "echo",
        ["x", "y"],
        [OptionDef::to("x").guard("x < 90"), OptionDef::to("y")],
    );
    let builder = Chart::builder()
        .param("x", 0)
        .param("y", 49.5)
        .state("x")
        .state("y")
        .policy("echo", Echo(batches.clone()));
    let mut crowd = Crowd::new(builder.transition(pick).build().unwrap());
    for x in 0..100 {
        let agent = crowd.spawn();
        crowd.set(agent, "x", x).unwrap();
    }
    crowd.start().unwrap();
    crowd.broadcast("e").unwrap();
    assert!(crowd.agents_in("x").unwrap().map(|agent| agent.index()).eq(50..90));
    assert_eq!(*batches.lock().unwrap(), [100]);
}

#[test]
fn why_gives_the_scores_and_the_failed_guard() {
    let rig = Rig::new(&yaml("on: e,", "best", ["1", "2", "3"]));
    let answer = rig.machine.why("c", &()).unwrap()[0].to_string();
    assert!(
        answer.contains(
            "`n > 0` is false with n = 0; it is not picked: a = 1, b = 2, c is ruled out"
        ),
        "{answer}"
    );
}

#[test]
fn mistakes_in_a_pick_are_named() {
    assert!(refusal(&yaml("", "rnadom", ["1"; 3])).contains("did you mean `random`?"));
    assert!(refusal(&yaml("to: a,", "best", ["1"; 3])).contains("no `to` of its own"));
    assert!(refusal(&yaml("", "best", ["true", "1", "1"])).contains("expected a number"));
    assert!(
        refusal(&yaml("", "{ model: m.onnx, inputs: n }", ["1"; 3]))
            .contains("has not been loaded")
    );
    assert!(refusal("transitions: [{ on: e, pick: best }]").contains("need each other"));
}
