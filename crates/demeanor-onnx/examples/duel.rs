//! A trained policy against a random pick, in 10,000 duels each: `cargo run --example duel`.

use std::{error::Error, sync::Arc};

use demeanor::{AgentId, Chart, Crowd, def::PickDef};

const DUELS: usize = 10_000;

/// The share of duels that the chart wins. The crowd has the network score them in batches.
fn share_won(chart: Arc<Chart>) -> demeanor::Result<f32> {
    let (mut duelists, mut rng) = (Crowd::new(chart), fastrand::Rng::with_seed(1));
    (0..DUELS).for_each(|_| _ = duelists.spawn());
    for _ in 0..30 {
        duelists.column_mut("foe_winds_up")?.fill_with(|| rng.f32() < 0.35);
        duelists.broadcast("turn")?;
        let fighting: Vec<AgentId> = duelists.agents_in("duel")?.collect();
        for duelist in fighting {
            let winds_up = duelists.column::<bool>("foe_winds_up")?[duelist.index()];
            let damage = match winds_up {
                true => 4 * i32::from(!duelists.is_in(duelist, "block")),
                false => i32::from(rng.f32() < 0.6),
            };
            duelists.column_mut::<i32>("hp")?[duelist.index()] -= damage;
        }
        duelists.tick(1.0)?;
    }
    Ok(duelists.count_in("won")? as f32 / DUELS as f32)
}

/// The shares that the trained and the random duelist win.
fn compare() -> Result<(f32, f32), Box<dyn Error>> {
    let trained =
        demeanor_onnx::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../charts/duelist.yaml"))?;
    let mut random = trained.def().clone();
    let mut pick = PickDef::default();
    pick.method = Some("random".into());
    random.root.states[0].transitions[2].pick = Some(pick);
    Ok((share_won(trained)?, share_won(Chart::new(random)?)?))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (trained, random) = compare()?;
    println!(
        "The trained policy wins {:.0}% of its duels, and a random pick {:.0}%.",
        trained * 100.0,
        random * 100.0
    );
    Ok(())
}

#[test]
fn the_trained_policy_clearly_beats_a_random_pick() {
    let (trained, random) = compare().unwrap();
    assert!(trained > 0.85 && random < 0.25, "{trained} against {random}");
}
