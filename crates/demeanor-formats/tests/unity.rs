//! Unity's meaning, on small controllers that are written here.

use std::fs;

use demeanor::{Machine, Named};
use demeanor_formats::{Format, Source};

const PARAMS: &str = "[{m_Name: On, m_Type: 4}, {m_Name: Hit, m_Type: 9}, {m_Name: A/speed, m_Type: 1}, {m_Name: Index, m_Type: 3, m_DefaultInt: 2}]";
const IF_ON: &str = "m_Conditions: [{m_ConditionMode: 1, m_ConditionEvent: On}]";
const IF_HIT: &str = "m_Conditions: [{m_ConditionMode: 1, m_ConditionEvent: Hit}]";

/// Each object is its class, its id and its fields. `#5` refers to the object 5. Machine 1 is the layer's.
fn controller(objects: &[(u32, i64, &str)]) -> String {
    let top = format!(
        "m_Name: Test, m_AnimatorParameters: {PARAMS}, m_AnimatorLayers: [{{m_Name: Base, m_StateMachine: #1}}]"
    );
    let objects = objects.iter().copied().chain([(91, 9_100_000, top.as_str())]).map(
        |(class, id, fields)| {
            let mut parts = fields.split('#');
            let first = parts.next().unwrap().to_owned();
            let fields = parts.fold(first, |text, part| {
                let (id, rest) =
                    part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
                format!("{text}{{fileID: {id}}}{rest}")
            });
            format!("--- !u!{class} &{id}\nObject: {{{fields}}}\n")
        },
    );
    format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n{}", objects.collect::<String>())
}

fn machine(objects: &[(u32, i64, &str)]) -> Machine {
    let mut machine =
        Machine::new(Source::new("test", &controller(objects)).chart(Format::Unity).unwrap());
    machine.tick(0.01, &mut ()).unwrap();
    machine
}

/// The state after each of some frames.
fn frames(machine: &mut Machine, count: usize) -> String {
    let frame = |_| {
        machine.tick(0.01, &mut ()).unwrap();
        machine.leaves().map(Named::name).collect::<String>()
    };
    (0..count).map(frame).collect::<Vec<_>>().join(" ")
}

fn warnings(machine: &Machine) -> String {
    machine.chart().def().warnings.iter().map(|warning| format!("{}\n", warning.message)).collect()
}

const TWO_STATES: &str = "m_ChildStates: [{m_State: #2}, {m_State: #3}], m_DefaultState: #2";

#[test]
fn conditions_that_fight_flicker_once_in_a_frame() {
    let mut machine = machine(&[
        (1107, 1, TWO_STATES),
        (1102, 2, "m_Name: A, m_Transitions: [#4]"),
        (1102, 3, "m_Name: B, m_Transitions: [#5]"),
        (1101, 4, &format!("{IF_ON}, m_DstState: #3")),
        (1101, 5, &format!("{IF_ON}, m_DstState: #2")),
    ]);
    machine.set("On", true).unwrap();
    assert_eq!(frames(&mut machine, 4), "B A B A");
}

#[test]
fn a_trigger_stays_set_until_a_transition_uses_it() {
    let mut machine = machine(&[
        (1107, 1, TWO_STATES),
        (1102, 2, "m_Name: A, m_Transitions: [#4]"),
        (1102, 3, "m_Name: B, m_Transitions: [#5]"),
        (1101, 4, "m_HasExitTime: 1, m_ExitTime: 0.04, m_DstState: #3"),
        (1101, 5, &format!("{IF_HIT}, m_DstState: #2")),
    ]);
    machine.set("Hit", true).unwrap();
    assert_eq!(
        (frames(&mut machine, 2), machine.get("Hit").unwrap()),
        ("A A".to_owned(), true.into())
    );
    assert_eq!(
        (frames(&mut machine, 5), machine.get("Hit").unwrap()),
        ("A A A A B".to_owned(), false.into())
    );
}

#[test]
fn any_state_comes_first_and_restarts_its_target_only_if_it_may() {
    for (condition, to_self, seconds) in
        [(IF_ON, 1, 0.01), (IF_ON, 0, 0.03), (IF_HIT, 1, 0.01), (IF_HIT, 0, 0.03)]
    {
        let mut machine = machine(&[
            (1107, 1, &format!("{TWO_STATES}, m_AnyStateTransitions: [#4]")),
            (1102, 2, "m_Name: A, m_Transitions: [#5]"),
            (1102, 3, "m_Name: B"),
            (1101, 4, &format!("{condition}, m_DstState: #3, m_CanTransitionToSelf: {to_self}")),
            (1101, 5, &format!("{IF_ON}, m_DstState: #2")),
        ]);
        for _ in 0..3 {
            ["On", "Hit"].into_iter().for_each(|param| machine.set(param, true).unwrap());
            assert_eq!(frames(&mut machine, 1), "B");
        }
        assert_eq!(machine.time_in("B").unwrap().as_secs_f32(), seconds);
    }
}

#[test]
fn a_sub_machine_chooses_on_entry_and_its_own_transitions_follow_its_exit() {
    let mut machine = machine(&[
        (
            1107,
            1,
            &format!(
                "{TWO_STATES}, m_ChildStateMachines: [{{m_StateMachine: #10}}], m_StateMachineTransitions: [{{first: #10, second: [#15]}}]"
            ),
        ),
        (
            1102,
            2,
            "m_Name: A, m_Motion: {fileID: 7400000, guid: 0e1, type: 2}, m_Transitions: [#4]",
        ),
        (1102, 3, "m_Name: B, m_Transitions: [#14]"),
        (
            1101,
            4,
            &format!(
                "{IF_HIT}, m_DstStateMachine: #10, m_TransitionDuration: 0.1, m_HasFixedDuration: 1"
            ),
        ),
        (
            1107,
            10,
            "m_Name: Sub, m_ChildStates: [{m_State: #11}, {m_State: #12}], m_DefaultState: #11, m_EntryTransitions: [#13]",
        ),
        (1102, 11, "m_Name: X"),
        (
            1102,
            12,
            "m_Name: \"\\u8DD1/Y\", m_Motion: {fileID: 7400000, guid: 0e2, type: 2}, m_Transitions: [#14]",
        ),
        (
            1109,
            13,
            "m_Conditions: [{m_ConditionMode: 6, m_ConditionEvent: Index, m_EventTreshold: 2}], m_DstState: #12",
        ),
        (1101, 14, &format!("{IF_ON}, m_IsExit: 1")),
        (1109, 15, "m_DstState: #3"),
    ]);
    machine.set("Hit", true).unwrap();
    assert_eq!(frames(&mut machine, 1), "跑_Y");
    assert_eq!(machine.clips().last().unwrap().weight, 0.1);
    machine.set("On", true).unwrap();
    assert_eq!(frames(&mut machine, 2), "B A");
}

#[test]
fn muted_transitions_and_those_beside_a_solo_one_are_left_out_and_named() {
    for (first, second) in [("m_Mute: 1", "m_Mute: 0"), ("m_Solo: 0", "m_Solo: 1")] {
        let mut machine = machine(&[
            (1107, 1, TWO_STATES),
            (1102, 2, "m_Name: A, m_Transitions: [#4, #5]"),
            (1102, 3, "m_Name: A"),
            (1101, 4, &format!("{IF_ON}, m_DstState: #2, {first}")),
            (1101, 5, &format!("{IF_ON}, m_DstState: #3, {second}, m_TransitionOffset: 0.5")),
        ]);
        machine.set("On", true).unwrap();
        assert_eq!(frames(&mut machine, 1), "A 2");
        assert!(
            ["muted", "offset is left out: `A`", "is changed: `A 2`"]
                .iter()
                .all(|it| warnings(&machine).contains(it))
        );
    }
}

#[test]
fn clips_are_found_in_the_project_and_a_blend_follows_its_parameter() {
    let project = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = project.path().join("Assets").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text.replace('\n', "\r\n")).unwrap();
        path
    };
    write("Art/Walk.anim.meta", "fileFormatVersion: 2\nguid: 0e1\n");
    write(
        "Art/Walk.anim",
        "  m_AnimationClipSettings:\n    m_StartTime: 0\n    m_StopTime: 2\n    m_LoopTime: 0\n",
    );
    write(
        "Art/Hero.FBX.meta",
        "guid: 0e2\n  internalIDToNameTable:\n  - first:\n      74: -5\n    second: Run\n",
    );
    let child = |id, guid, at| {
        format!(
            "{{m_Motion: {{fileID: {id}, guid: {guid}, type: 2}}, m_Threshold: {at}, m_TimeScale: 1}}"
        )
    };
    let text = controller(&[
        (1107, 1, TWO_STATES),
        (1102, 2, "m_Name: Move, m_Speed: 2, m_Motion: #6, m_Transitions: [#4]"),
        (1102, 3, "m_Name: B"),
        (1101, 4, "m_HasExitTime: 1, m_ExitTime: 1.5, m_DstState: #3"),
        (
            206,
            6,
            &format!(
                "m_BlendParameter: A/speed, m_Childs: [{}, {}]",
                child(7_400_000, "0e1", 0),
                child(-5, "0e2", 4)
            ),
        ),
    ]);
    let mut machine =
        Machine::new(demeanor_formats::load(write("Logic/Hero.controller", &text)).unwrap());
    machine.start(&mut ()).unwrap();
    machine.set("A/speed", 1.0).unwrap();
    machine.tick(1.49, &mut ()).unwrap();
    let clips: Vec<_> =
        machine.clips().map(|it| (it.clip.name(), it.weight, it.clip.loops())).collect();
    assert_eq!(clips, [("Walk", 0.75, false), ("Run", 0.25, true)]);
    assert_eq!(frames(&mut machine, 1), "B");
    assert!(warnings(&machine).contains("to last 1s: `Run`"));
}

#[test]
fn a_broken_controller_is_refused_with_its_line() {
    for (objects, expected) in [
        (
            &[(1107, 1, TWO_STATES)][..],
            "4:9: this refers to the object 2, which is not in the file",
        ),
        (&[(1107, 1, "m_ChildStateMachines: [{m_StateMachine: #1}]")], "is inside itself"),
        (&[(1107, 1, "m_Name: [")], "4:"),
    ] {
        let error = Source::new("test", &controller(objects)).chart(Format::Unity).unwrap_err();
        assert!(error.diagnostics()[0].to_string().contains(expected), "{error}");
    }
    assert!(Source::new("test", "states: { a: }").chart(Format::Unity).is_err());
}
