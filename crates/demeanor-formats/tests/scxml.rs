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
            <data id="count"/> <data id="half" expr="3"/> <data id="copy"/> <data id="ok"/>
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
        (entry("<ed:beep/>"), "`<beep>`"),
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
