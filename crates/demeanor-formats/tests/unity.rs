//! Unity's meaning, on small controllers that are written here.

use std::fs;

use demeanor::{ActionId, Chart, Cx, Host, Machine, Named};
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
    let mut def = Source::new("test", &controller(objects)).def(Format::Unity).unwrap();
    let unknown: Vec<_> =
        def.clips.iter().filter(|it| it.length.is_none()).map(|it| it.name.clone()).collect();
    def.fill_clip_lengths(|name| unknown.contains(name).then_some(1.0)).unwrap();
    let mut machine = Machine::new(Chart::new(def).unwrap());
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
                "{IF_HIT}, m_DstStateMachine: #10, m_TransitionDuration: 0.1, m_HasFixedDuration: 1, m_InterruptionSource: 2"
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

/// A clip of a second in the controller's own file, as the object 9.
fn clip(loops: bool, events: &str) -> (u32, i64, String) {
    let settings =
        format!("m_AnimationClipSettings: {{m_StopTime: 1, m_LoopTime: {}}}", u8::from(loops));
    (74, 9, format!("m_Name: Own, {settings}, m_Events: [{events}]"))
}

#[test]
fn an_exit_time_is_tried_in_each_loop_below_one_and_once_above() {
    // The condition becomes true at `from`, and the state is left at `left`, in tenths of a second.
    for (motion, loops, exit_time, from, left) in [
        ("#9", true, 0.5, 2, Some(5)),
        ("#9", true, 0.5, 6, Some(15)),
        ("#9", true, 1.0, 12, Some(20)),
        ("#9", true, 0.0, 0, Some(10)),
        ("#9", true, 3.5, 30, Some(35)),
        ("#9", true, 3.5, 36, None),
        ("#9", false, 0.5, 16, Some(25)),
        ("#9", false, 1.0, 12, Some(13)),
        ("#9", false, 3.5, 36, None),
        ("#9, m_Speed: -1", false, 0.2, 0, Some(2)),
        ("#0", true, 0.5, 2, Some(5)),
        ("#0", true, 0.5, 6, Some(15)),
        ("#0", true, 3.5, 36, None),
    ] {
        let (class, id, fields) = clip(loops, "");
        let mut machine = machine(&[
            (1107, 1, TWO_STATES),
            (1102, 2, &format!("m_Name: A, m_Transitions: [#4], m_Motion: {motion}")),
            (1102, 3, "m_Name: B"),
            (
                1101,
                4,
                &format!("{IF_ON}, m_HasExitTime: 1, m_ExitTime: {exit_time}, m_DstState: #3"),
            ),
            (class, id, &fields),
        ]);
        let has_left = |tenth: &i32| {
            machine.set("On", *tenth > from).unwrap();
            machine.tick(0.1, &mut ()).unwrap();
            machine.is_in("B")
        };
        assert_eq!(
            (1..140).find(has_left),
            left,
            "{motion}, loops: {loops}, exit time {exit_time} from {from}"
        );
    }
}

#[test]
fn of_two_transitions_with_one_exit_time_the_first_wins() {
    for motion in ["#9", "#0"] {
        let (class, id, fields) = clip(false, "");
        let mut machine = machine(&[
            (
                1107,
                1,
                "m_ChildStates: [{m_State: #2}, {m_State: #3}, {m_State: #6}], m_DefaultState: #2",
            ),
            (
                1102,
                2,
                &format!("m_Name: A, m_Speed: 1.3, m_Transitions: [#4, #5], m_Motion: {motion}"),
            ),
            (1102, 3, "m_Name: Combo"),
            (1102, 6, "m_Name: Idle"),
            (1101, 4, &format!("{IF_HIT}, m_HasExitTime: 1, m_ExitTime: 0.9, m_DstState: #3")),
            (1101, 5, "m_HasExitTime: 1, m_ExitTime: 0.9, m_DstState: #6"),
            (class, id, &fields),
        ]);
        machine.set("Hit", true).unwrap();
        machine.tick(5.0, &mut ()).unwrap();
        assert!(machine.is_in("Combo"));
    }
}

#[test]
fn a_fade_is_interrupted_by_its_targets_transitions_only_if_it_says_so() {
    for (source, expected) in
        [(0, "B B B A A A A B"), (1, "B B B A A A A B"), (2, "B A A A B A A A")]
    {
        let fade =
            |seconds| format!("{IF_ON}, m_HasFixedDuration: 1, m_TransitionDuration: {seconds}");
        let mut machine = machine(&[
            (1107, 1, TWO_STATES),
            (1102, 2, "m_Name: A, m_Transitions: [#4]"),
            (1102, 3, "m_Name: B, m_Transitions: [#5]"),
            (1101, 4, &format!("{}, m_DstState: #3, m_InterruptionSource: {source}", fade(0.035))),
            (1101, 5, &format!("{}, m_DstState: #2", fade(0.036))),
        ]);
        machine.set("On", true).unwrap();
        assert_eq!(frames(&mut machine, 8), expected);
    }
}

#[test]
fn a_trigger_that_leads_from_any_state_into_a_machine_also_chooses_at_its_entry() {
    let mut machine = machine(&[
        (
            1107,
            1,
            &format!(
                "{TWO_STATES}, m_ChildStateMachines: [{{m_StateMachine: #10}}], m_AnyStateTransitions: [#4]"
            ),
        ),
        (1102, 2, "m_Name: A"),
        (1102, 3, "m_Name: X"),
        (1101, 4, &format!("{IF_HIT}, m_DstStateMachine: #10")),
        (
            1107,
            10,
            "m_Name: Sub, m_ChildStates: [{m_State: #11}, {m_State: #12}], m_EntryTransitions: [#13]",
        ),
        (1102, 11, "m_Name: Y"),
        (1102, 12, "m_Name: X, m_Transitions: [#14]"),
        (1109, 13, &format!("{IF_HIT}, m_DstState: #12")),
        (1101, 14, &format!("{IF_ON}, m_DstStateMachine: #10")),
    ]);
    machine.set("Hit", true).unwrap();
    assert_eq!(frames(&mut machine, 2), "X X");
    let names = machine
        .chart()
        .def()
        .root
        .all()
        .flat_map(|it| &it.animator_state)
        .map(|it| it.name.as_str());
    assert_eq!(names.collect::<Vec<_>>(), ["A", "X", "Y", "Sub.X"]);
}

fn blend_child(motion: &str, place: &str) -> String {
    format!("{{m_Motion: {motion}, {place}, m_TimeScale: 1}}")
}

#[test]
fn two_dimensional_and_nested_trees_become_blends() {
    let clip = |n| format!("{{fileID: 7400000, guid: 0e{n}, type: 2}}");
    let plane = [("#7".to_owned(), "0, y: 0"), (clip(1), "0, y: 4"), (clip(2), "4, y: 0")];
    let plane = plane
        .map(|(motion, at)| blend_child(&motion, &format!("m_Position: {{x: {at}}}")))
        .join(", ");
    let line = [(3, 0), (4, 4)]
        .map(|(n, at)| blend_child(&clip(n), &format!("m_Threshold: {at}")))
        .join(", ");
    for (kind, is_directional, warning) in
        [(1, true, "simple directional"), (2, true, ""), (3, false, "")]
    {
        let machine = machine(&[
            (1107, 1, "m_ChildStates: [{m_State: #2}]"),
            (1102, 2, "m_Name: Move, m_Motion: #6"),
            (
                206,
                6,
                &format!(
                    "m_BlendType: {kind}, m_BlendParameter: A/speed, m_BlendParameterY: Index, m_Childs: [{plane}]"
                ),
            ),
            (206, 7, &format!("m_BlendParameter: Index, m_Childs: [{line}]")),
        ]);
        let weights: Vec<_> = machine.clips().map(|it| (it.clip.name(), it.weight)).collect();
        assert_eq!(weights, [("Move 0 0 0", 0.25), ("Move 0 0 4", 0.25), ("Move 0 4", 0.5)]);
        let motion = machine.chart().def().root.states[0].clip.as_ref().unwrap();
        assert_eq!(motion.directional.is_some(), is_directional);
        assert_eq!(warnings(&machine).lines().count(), 1 + usize::from(!warning.is_empty()));
        assert!(warnings(&machine).contains(warning));
    }
}

#[derive(Default)]
struct Calls(Vec<String>);

impl Host for Calls {
    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.0.push(format!("{action}{}", cx.args()));
    }
}

#[test]
fn a_clips_events_become_marks_with_their_arguments() {
    let (class, id, fields) = clip(
        true,
        "{time: 0, functionName: Say, data: \"it's\"}, {time: 0.5, functionName: Step, intParameter: 2}, \
         {time: 0.7, functionName: Step}, {time: 0.8, functionName: On = true}",
    );
    let text = controller(&[
        (1107, 1, "m_ChildStates: [{m_State: #2}]"),
        (1102, 2, "m_Name: A, m_Motion: #9"),
        (class, id, &fields),
    ]);
    let (mut machine, mut calls) =
        (Machine::new(Source::new("test", &text).chart(Format::Unity).unwrap()), Calls::default());
    machine.tick(1.6, &mut calls).unwrap();
    assert_eq!(calls.0, ["Say(\"it's\")", "Step(2)", "Step(0)", "Say(\"it's\")", "Step(2)"]);
    assert!(warnings(&machine).contains("whose call a chart cannot spell"));
}

#[test]
fn clips_are_found_in_the_project_and_an_override_controller_plays_others() {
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
        "  m_AnimationClipSettings:\n    m_StartTime: 0\n    m_StopTime: 2\n    m_LoopTime: 1\n",
    );
    write(
        "Art/Hero.FBX",
        "Kaydara FBX Binary TimeModeS\x04\0\0\0enumS\0\0\0\0S\0\0\0\0I\x03\0\0\0",
    );
    write(
        "Art/Hero.FBX.meta",
        "guid: 0e2
ModelImporter:
  fileIDToRecycleName:
    7400000: Run
    7400002: Die
  animations:
    clipAnimations:
    - name: Run
      firstFrame: 10
      lastFrame: 70
      loopTime: 1
      events:
      - time: 0.5
        functionName: Pant
    - name: Die
      firstFrame: 0
      lastFrame: 30
      loopTime: 0
    isReadable: 1
",
    );
    let [walk, run, die] = [(7_400_000, 1), (7_400_000, 2), (7_400_002, 2)]
        .map(|(id, n)| format!("{{fileID: {id}, guid: 0e{n}, type: 2}}"));
    let children =
        [blend_child(&walk, "m_Threshold: 0"), blend_child(&run, "m_Threshold: 4")].join(", ");
    let text = controller(&[
        (1107, 1, "m_ChildStates: [{m_State: #2}]"),
        (1102, 2, "m_Name: Move, m_Speed: 2, m_Motion: #6"),
        (206, 6, &format!("m_BlendParameter: A/speed, m_Childs: [{children}]")),
    ]);
    let clips = |chart: &Chart| {
        let spelt =
            |it: Named<demeanor::ClipId>| format!("{it} {:?} {}", it.length().unwrap(), it.loops());
        chart.clips().map(spelt).collect::<Vec<_>>()
    };
    let (mut machine, mut calls) = (
        Machine::new(demeanor_formats::load(write("Logic/Hero.controller", &text)).unwrap()),
        Calls::default(),
    );
    assert_eq!(
        (clips(machine.chart()), warnings(&machine)),
        (vec!["Walk 2s true".into(), "Run 1s true".into()], String::new())
    );
    machine.tick(1.0, &mut calls).unwrap();
    assert!(calls.0.is_empty(), "a clip without weight has no events");
    let variant = Source::open(write("Logic/Squire.yaml", "extends: Hero.controller")).unwrap();
    variant.def(Format::Yaml).unwrap();
    let watched = variant.paths().into_iter().map(|it| it.file_name().unwrap().to_owned());
    assert_eq!(
        watched.collect::<Vec<_>>(),
        [
            "Squire.yaml",
            "Hero.controller",
            "Hero.FBX",
            "Hero.FBX.meta",
            "Walk.anim",
            "Walk.anim.meta"
        ]
    );
    machine.set("A/speed", 1.0).unwrap();
    machine.tick(0.5, &mut calls).unwrap();
    assert_eq!(
        (machine.clips().map(|it| it.weight).collect::<Vec<_>>(), calls.0),
        (vec![0.75, 0.25], vec!["Pant".into()])
    );

    let variant = write(
        "Orc.overrideController",
        &format!(
            "--- !u!221 &1\nAnimatorOverrideController:\n  m_Name: Orc\n  m_Controller: {{fileID: 9100000, guid: 0e3, type: 2}}
  m_Clips:\n  - {{m_OriginalClip: {run}, m_OverrideClip: {die}}}\n  - {{m_OriginalClip: {walk}, m_OverrideClip: {{fileID: 0}}}}"
        ),
    );
    assert!(
        demeanor_formats::load(&variant)
            .unwrap_err()
            .to_string()
            .contains("overrides is not found")
    );
    write("Logic/Hero.controller.meta", "guid: 0e3\n");
    let orc = demeanor_formats::load(&variant).unwrap();
    assert_eq!(
        (orc.def().name.as_deref(), clips(&orc)),
        (Some("Orc"), vec!["Walk 2s true".into(), "Die 500ms false".into()])
    );
}

#[test]
fn a_game_that_supplies_no_lengths_is_told_which_it_needs() {
    let text = controller(&[
        (1107, 1, TWO_STATES),
        (1102, 2, "m_Name: A, m_Motion: {fileID: 1, guid: 0e1}, m_Transitions: [#4]"),
        (1102, 3, "m_Name: B, m_Motion: {fileID: 1, guid: 0e2}, m_Transitions: [#4]"),
        (1101, 4, "m_HasExitTime: 1, m_ExitTime: 0.5, m_DstState: #2"),
    ]);
    let error = Source::new("test", &text).chart(Format::Unity).unwrap_err().to_string();
    assert!(
        error.contains("the length of the clip `A`, and the chart also needs those of `B`"),
        "{error}"
    );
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
        (
            &[
                (1107, 1, "m_ChildStates: [{m_State: #2}]"),
                (1102, 2, "m_Motion: #3"),
                (206, 3, "m_Childs: [{m_Motion: #3}]"),
            ],
            "this blend tree is inside itself",
        ),
    ] {
        let error = Source::new("test", &controller(objects)).chart(Format::Unity).unwrap_err();
        assert!(error.diagnostics()[0].to_string().contains(expected), "{error}");
    }
    assert!(Source::new("test", "states: { a: }").chart(Format::Unity).is_err());
}
