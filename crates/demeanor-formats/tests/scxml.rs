//! SCXML, beyond what the corpus covers.

use demeanor::{Machine, Value};
use demeanor_formats::{FileError, Format, Source};

fn start(body: &str) -> Result<Machine, FileError> {
    let text = format!(
        "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:ed='urn:editor' version='1.0'>\n{body}</scxml>"
    );
    let mut machine = Machine::new(Source::new("chart.scxml", &text).chart(Format::Scxml)?);
    machine.start(&mut ()).unwrap();
    Ok(machine)
}

#[test]
fn data_gets_the_types_that_its_values_need() {
    let machine = start(
        r#"<datamodel>
            <data id="count" expr="0"/> <data id="half" expr="3"/> <data id="copy"/> <data id="ok"/>
            <data id="not" expr="half * 2"/> <data id="$big" expr="3000000000"/>
        </datamodel>
        <state id="s"><ed:layout x="1"/><onentry>
            <assign location="count" expr="Math.max(count, 7) % 4;"/>
            <assign location="half" expr="half / 2"/>
            <assign location="copy" expr="half + 1e-1"/>
            <assign location="ok" expr="!(count !== 3) &amp;&amp; In('s')"/>
        </onentry></state>"#,
    )
    .unwrap();
    let values =
        ["count", "half", "copy", "ok", "not", "$big"].map(|name| machine.get(name).unwrap());
    assert_eq!(
        values,
        [Value::Int(3), 1.5.into(), 1.6.into(), true.into(), 6.0.into(), 3e9.into()]
    );
}

fn compute(start: &str, value: &str, cond: &str) -> String {
    format!(
        "<datamodel><data id='x' expr='{start}'/></datamodel><state id='s'><onentry><assign location='x' expr='{value}'/></onentry>\
        <transition cond='{cond}' target='pass'/></state><state id='pass'/>"
    )
}

#[test]
fn expressions_mean_what_they_do_in_ecmascript() {
    for (first, value, cond) in [
        ("2", "x", "x &amp;&amp; !(x - 2) || false"),
        ("0", "x / x", "!x"),
        ("0", "5 % x", "!(x == 0)"),
        ("65536", "x * x", "x / 65536 == 65536"),
        ("-2", "Math.pow(2, x)", "x == .25"),
        ("1", "-(x - 3) * (2 + x) - (1 - 2)", "x == 7 == true"),
        ("true", "!x == false", "x &amp;&amp; In(s)"),
    ] {
        assert!(start(&compute(first, value, cond)).unwrap().is_in("pass"), "{value}; {cond}");
    }
}

#[test]
fn what_editors_add_is_passed_over() {
    let text = r#"<!DOCTYPE scxml [<!ENTITY end "pass">]>
        <scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:qt="urn:qt" datamodel="cplusplus:Model:model.h" binding="late">
        <state id="s"><initial><qt:editorinfo/><transition event="" target="t"><qt:editorinfo/></transition></initial>
        <qt:meta><datamodel><data id="x"/></datamodel></qt:meta><onentry><qt:beep/><raise event="e"><qt:editorinfo/></raise></onentry>
        <state id="t"><transition event="e" cond="" target="&end;"/></state></state><final id="pass"/></scxml>"#;
    let chart = Source::new("chart", text).chart(Format::Scxml).unwrap();
    assert_eq!((chart.params().count(), chart.def().warnings.len()), (0, 1));
    let mut machine = Machine::new(chart);
    machine.start(&mut ()).unwrap();
    assert!(machine.is_in("pass"));

    let tree = Source::new("tree", "<root><BehaviorTree><Sequence/></BehaviorTree></root>")
        .def(Format::Scxml);
    assert!(
        matches!(tree.unwrap_err().diagnostics(), [only] if only.message.contains("BehaviorTree.CPP"))
    );
}

#[test]
fn done_matches_any_states_completion() {
    let machine = start(
        "<state id='outer'><transition event='done' target='pass'/><state id='inner'><final/></state></state><final id='pass'/>",
    );
    assert!(machine.unwrap().is_in("pass"));
}

#[test]
fn what_would_mean_something_else_is_refused_by_name_and_line() {
    let entry = |content: &str| format!("<state id='s'><onentry>{content}</onentry></state>");
    let cases = [
        ("<state id='s'><invoke/></state>".to_owned(), "`<invoke>`"),
        ("<state id='s'><transition cond='sees()'/></state>".to_owned(), "the function `sees`"),
        ("<state id='s'><transition cond='1 ? 2 : 3'/></state>".to_owned(), "the operator `?`"),
        ("<state id='s'><transition targte='s'/></state>".to_owned(), "did you mean `target`?"),
        ("<state id='s'><state id='s'/></state>".to_owned(), "used twice"),
        ("<datamodel><data id='x'>5</data></datamodel>".to_owned(), "content inside `<data>`"),
        (entry("<send event='e' target='#_parent'/>"), "`#_parent`"),
        (entry("<send event='e' delayexpr='x'/>"), "`delayexpr`"),
        (entry("<log expr='x++'/>"), "assigns"),
        (compute("2147483647", "x + 1", "x - 2147483647 == 1"), "overflows"),
        (compute("0.1", "x + 0.2", "x == 0.3"), "rounded"),
        (compute("010", "x", "true"), "the number `010`"),
        (
            "<datamodel><data id='x'/></datamodel><state><transition cond='x == 0'/></state>"
                .to_owned(),
            "`undefined`",
        ),
        (format!("{}{}", "<state>".repeat(50_000), "</state>".repeat(50_000)), "32 levels"),
        (
            entry(&format!("{}{}", "<if cond='true'>".repeat(5000), "</if>".repeat(5000))),
            "64 levels",
        ),
        ("<state id='s'></stat>".to_owned(), "not readable XML"),
    ];
    for (body, complaint) in cases {
        let problem = start(&body).unwrap_err().diagnostics()[0].to_string();
        assert!(problem.starts_with("2:") && problem.contains(complaint), "{problem}");
    }
}
