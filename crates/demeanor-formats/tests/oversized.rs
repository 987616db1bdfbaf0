//! Files that are large in one way only. Each once took quadratic time, or the whole stack.

use demeanor_formats::{Format, Source};

fn refusal(format: Format, text: &str) -> String {
    Source::new("test", text).chart(format).unwrap_err().diagnostics()[0].message.clone()
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn a_matrix_cell_takes_one_guard_and_any_number_of_entries() {
    let matrix = |cell: String| format!("state,e,f\na,{cell},\n");
    assert!(refusal(Format::Csv, &matrix("[]".repeat(100_000))).starts_with("cannot read"));
    let def = Source::new("test", &matrix("a;".repeat(3000))).def(Format::Csv).unwrap();
    assert_eq!(def.root.states[0].transitions.len(), 3000);
}

#[test]
fn parameters_and_actions_add_up_over_many_rows() {
    let rows = numbered(3000, |n| format!("a,p{n}: 1,go{n}\n"));
    let chart =
        Source::new("test", &format!("state,params,enter\n{rows}")).chart(Format::Csv).unwrap();
    assert_eq!((chart.params().count(), chart.actions().count()), (3000, 3000));
}

#[test]
fn unclosed_arguments_stay_text_and_an_event_may_have_many_dots() {
    let (line, event) = ("${".repeat(100_000), "a.".repeat(100_000));
    let yaml = format!(
        "templates: {{ t: {{ enter: '{line}', transitions: [{{ on: [{event}x, b.{event}x] }}] }} }}\nuse: t"
    );
    let chart = Source::new("test", &yaml).chart(Format::Yaml).unwrap();
    assert!(chart.action(line).is_ok() && chart.events().count() == 2);
}

#[test]
fn a_list_has_at_most_100_000_items() {
    let actions = "a,".repeat(100_001);
    assert!(refusal(Format::Yaml, &format!("enter: [{actions}]")).contains("100000 items"));
    assert!(
        refusal(Format::Csv, &format!("state,enter\nx,\"{actions}\"")).contains("100000 items")
    );
}

#[test]
fn a_chart_has_up_to_256_layers() {
    let chart = |count| {
        format!("states:\n{}", numbered(count, |n| format!("  s{n}: {{ clip: C, layer: l{n} }}\n")))
    };
    Source::new("test", &chart(256)).chart(Format::Yaml).unwrap();
    assert!(refusal(Format::Yaml, &chart(257)).contains("at most 256 layers"));
}

#[test]
fn scxml_has_at_most_256_namespaces() {
    let document = |count| {
        format!("<scxml{}><state/></scxml>", numbered(count, |n| format!(" xmlns:n{n}='{n}'")))
    };
    assert!(Source::new("test", &document(256)).chart(Format::Scxml).is_ok());
    assert!(refusal(Format::Scxml, &document(257)).contains("256 namespaces"));
}

#[test]
fn a_controller_that_multiplies_its_objects_is_refused() {
    let controller = format!(
        "--- !u!91 &9\nA: {{ m_AnimatorLayers: [{{ m_StateMachine: {{ fileID: 1 }} }}] }}
--- !u!1107 &1\nM: {{ m_ChildStates: [{}] }}
--- !u!1102 &2\nS: {{ m_Transitions: [{}] }}
--- !u!1101 &3\nT: {{ m_HasExitTime: 1, m_DstState: {{ fileID: 2 }}, m_Name: {} }}",
        "{ m_State: { fileID: 2 } }, ".repeat(200),
        "{ fileID: 3 }, ".repeat(200),
        "x".repeat(1000),
    );
    assert!(refusal(Format::Unity, &controller).contains("too large"));
}
