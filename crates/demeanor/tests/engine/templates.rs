use crate::support::{Rig, refusal};

#[test]
fn own_keys_win_and_own_transitions_come_first() {
    let mut rig = Rig::new(
        "
templates:
  t:
    enter: $sound
    exit: sigh
    transitions: [{ on: e, do: inherited }, { on: f, to: b }]
states:
  a: { use: t, enter: own, exit: [], transitions: [{ on: e, do: first }] }
  b:",
    );
    assert_eq!([rig.start_log.clone(), rig.send("e"), rig.send("f")], ["+a own", "first", "-a +b"]);
}

#[test]
fn arguments_fill_in_names_flags_lists_and_parts_of_text() {
    let mut rig = Rig::new(
        "
params: { dist: 30.0 }
templates:
  inner:
    enter: [$actions, '${n}x', cost$$5]
    transitions: [{ if: dist < $max-range-1, to: $next, force: $hard }]
  outer:
    lock: 9s
    use: inner
    with: { actions: $list, n: 2, max-range-1: $n0, next: b, hard: true }
states:
  a: { use: outer, with: { list: [one, two], n0: 10 } }
  b:",
    );
    assert_eq!(rig.start_log, "+a one two 2x cost$5");
    assert_eq!([rig.set("dist", 10), rig.set("dist", 9)], ["", "-a +b"]);
}

#[test]
fn mistakes_in_using_a_template_are_named() {
    let cases = [
        ("use: tt", "did you mean `t`?"),
        ("use: t", "needs the argument `next`"),
        ("use: t, with: { next: a, nxet: a }", "unknown template argument `nxet`"),
        ("use: t, with: { next: nowhere }", "2:38: unknown state `nowhere`"),
        ("with: { next: a }", "`with` needs `use`"),
        ("use: ring", "uses itself"),
        ("use: doll", "more than 32 levels"),
    ];
    let templates = "templates: { t: { transitions: [{ on: e, to: $next }] }, ring: { use: ring }, doll: { states: { in: { use: doll } } } }";
    for (keys, complaint) in cases {
        let problems = refusal(&format!("{templates}\nstates: {{ a: {{ {keys} }} }}"));
        assert!(problems.contains(complaint), "{keys}: {problems}");
    }
}
