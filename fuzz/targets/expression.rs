//! Expressions, in each place where a chart takes one.
#![no_main]

use demeanor::{Chart, EventDef, StateDef, from};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = [
        from("idle").guard(text).to("rush"),
        from("idle").on("hit").guard(text).to("rush"),
        from("idle").on("hit").action(text),
        from("idle").to("rush").change(|def| def.after = Some(text.into())),
    ];
    for rule in rules {
        let chart = Chart::builder()
            .param("b", false)
            .param("i", 2)
            .param("f", 0.5)
            .event(EventDef::new("hit").field("damage", 1))
            .state(StateDef::new("idle"))
            .state("rush")
            .transition(rule)
            .transition(from("rush").after(0.01).to("idle"));
        chart.build().iter().for_each(demeanor_fuzz::use_chart);
    }
});
