//! Saves of machines and of crowds, as JSON.
#![no_main]

use std::sync::Arc;

use demeanor::{Crowd, Machine};
use demeanor_formats::Source;
use demeanor_fuzz::{CHART, use_machine};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut machine = Machine::with_seed(Arc::clone(&CHART), 0);
    match Source::new("save.json", text).read_save() {
        Ok(save) if machine.load(&save, &mut ()).is_ok() => {
            for dt in [0.0, 0.5, 10.0] {
                use_machine(&machine);
                _ = (machine.tick(dt, &mut ()), machine.send("stun", &mut ()));
            }
        }
        outcome => assert!(outcome.err().is_none_or(|error| !error.to_string().is_empty())),
    }

    let mut crowd = Crowd::with_seed(Arc::clone(&CHART), 0);
    if serde_json::from_str(text).is_ok_and(|save| crowd.load(&save).is_ok()) {
        crowd.spawn();
        _ = (crowd.tick(0.5), crowd.broadcast("stun"), crowd.tick(10.0));
        crowd
            .agents()
            .filter_map(|agent| crowd.machine(agent).ok())
            .for_each(|it| use_machine(&it));
    }
});
