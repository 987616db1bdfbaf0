//! A game loop with the inspector attached: `cargo run --example game`, and open the address.

use std::{error::Error, thread, time::Duration};

use demeanor::{Crowd, Cx, Fsm, Machine, from};
use demeanor_formats::{Format, Source};
use demeanor_inspect::Inspector;

const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<(), Box<dyn Error>> {
    let chart = Source::new("enemy.yaml", include_str!("../../../charts/enemy.yaml"))
        .chart(Format::Yaml)?;
    let (mut enemy, mut horde) = (Machine::new(chart.clone()), Crowd::new(chart));
    (0..1000).for_each(|_| _ = horde.spawn());
    let mut heat = 0.0_f32;
    let mut kettle = Fsm::builder()
        .state("off", ())
        .state("on", ())
        .on_update("on", |heat: &mut f32, cx: &mut Cx| *heat += cx.dt())
        .on_exit("on", |heat, _| *heat = 0.0)
        .transition(from("off").on("press").to("on"))
        .transition(from("on").when(|heat: &f32| *heat > 5.0).to("off"))
        .start(&mut heat)?;

    let inspector = Inspector::start()?;
    loop {
        let dt = FRAME.mul_f32(inspector.next_time_scale());
        let time = horde.time().as_secs_f32();
        for (number, dist) in horde.column_mut::<f32>("dist")?.iter_mut().enumerate() {
            *dist = 16.0 + 15.0 * (0.3 * time + number as f32).sin();
        }
        enemy.tick(dt, &mut ())?;
        kettle.tick(dt, &mut heat)?;
        horde.tick(dt)?;

        inspector.watch("enemy", &mut enemy, &mut ());
        inspector.watch_fsm("kettle", &mut kettle, &mut heat);
        inspector.watch_crowd("horde", &mut horde);
        thread::sleep(FRAME);
    }
}
