//! What every fuzz target asks of an input that was accepted.

use std::sync::{Arc, LazyLock};

use demeanor::{Chart, ChartDef, Crowd, Machine, Named, Type, Value};
use demeanor_formats::{Format, Source};
use demeanor_tools::Diagram;

/// A chart that uses most features, for scripts and saves to work on.
pub static CHART: LazyLock<Arc<Chart>> = LazyLock::new(|| {
    let text = include_str!("../../crates/demeanor/tests/engine/version-1/chart.yaml");
    Source::new("chart.yaml", text).chart(Format::Yaml).expect("a stored chart opens")
});

/// Reads a file as a chart. Either its error can be shown, or it can be used in every way.
pub fn read(bytes: &[u8], format: Format) {
    let outcome = Source::decode("input", bytes).and_then(|source| source.chart(format));
    match outcome {
        Ok(chart) => use_chart(&chart),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// Checks, draws, writes and runs a chart.
pub fn use_chart(chart: &Arc<Chart>) {
    demeanor_tools::check(chart.def()).expect("a chart that compiled can be checked");
    let diagram = Diagram::of(chart);
    _ = (diagram.mermaid(), diagram.dot());
    for format in [Format::Yaml, Format::Json, Format::Csv] {
        write_and_read(chart.def(), format);
    }
    run_alone_and_in_a_crowd(chart);
}

fn write_and_read(def: &ChartDef, format: Format) {
    let Ok(bytes) = format.write(def) else { return };
    let source = Source::decode("output", &bytes).expect("what is written can be decoded");
    let chart = source.chart(format).unwrap_or_else(|error| panic!("{}{error}", source.text()));
    assert_eq!(chart.states().count(), def.root.all().count() - 1, "{}", source.text());
}

/// Stops at the first endless loop, which is an error that any chart may have.
fn run_alone_and_in_a_crowd(chart: &Arc<Chart>) -> Option<()> {
    let mut crowd = Crowd::with_seed(Arc::clone(chart), 0);
    let agent = crowd.spawn();
    let mut machine = crowd.machine(agent).ok()?;
    for round in 0..4 {
        for param in chart.params().skip(round % 2).take(8) {
            let value = match param.ty() {
                Type::Bool => Value::Bool(round < 2),
                Type::Int => Value::Int([0, i32::MAX, 3, i32::MIN][round]),
                _ => Value::Float([0.0, f32::INFINITY, 3.0, f32::NAN][round]),
            };
            // A parameter with named values refuses most numbers.
            assert_eq!(machine.set(param, value), crowd.set(agent, param, value));
        }
        let dt = [0.0, 1e-5, 0.016, 2.0][round];
        machine.tick(dt, &mut ()).ok()?;
        crowd.tick(dt).expect("a crowd fails only where a machine does");
        for event in chart.events().take(4) {
            let was_taken = machine.send(event, &mut ()).ok()?;
            assert_eq!(crowd.send(agent, event), Ok(was_taken));
        }
        assert_eq!(crowd.machine(agent).ok()?.checksum(), machine.checksum());
        use_machine(&machine);
    }
    machine.reload(Arc::clone(&CHART), &mut ()).ok().map(drop)
}

/// Questions a machine, and checks that its save brings it back.
pub fn use_machine(machine: &Machine) {
    for state in machine.chart().states().take(8) {
        let answers = machine.why(state, &()).expect("the state is the chart's");
        answers.iter().for_each(|answer| assert!(!answer.to_string().is_empty()));
    }
    assert!(machine.clips().all(|it| (0.0..1.001).contains(&it.weight) && it.time.is_finite()));

    let text = serde_json::to_string(&machine.save()).expect("a save is JSON");
    let mut copy = Machine::new(Arc::clone(machine.chart()));
    let adjustments = copy.load(&serde_json::from_str(&text).expect("a save is read"), &mut ());
    assert_eq!(adjustments, Ok(Vec::new()), "{text}");
    assert_eq!(copy.checksum(), machine.checksum(), "{text}");
    assert!(copy.active().map(Named::index).eq(machine.active().map(Named::index)));
}
