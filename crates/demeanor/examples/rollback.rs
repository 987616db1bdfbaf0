//! Two players and a crowd of enemies under `ggrs` rollback: `cargo run --example rollback`.
//!
//! A sync test needs no network. It rolls back several frames in every frame, plays them again,
//! and fails if a checksum comes out differently.

use std::{error::Error, time::Duration};

use demeanor::{Crowd, CrowdSnapshot, Machine, Snapshot};
use demeanor_formats::{Format, Source};
use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const BUTTONS: [&str; 4] = ["jump", "dash", "attack", "skill"];

struct Netcode;

impl Config for Netcode {
    /// A bit for each button.
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = ([Snapshot; 2], CrowdSnapshot);
    type Address = ();
}

struct Game {
    players: [Machine; 2],
    enemies: Crowd,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let player = Source::new("player.yaml", include_str!("../../../charts/player.yaml"))
            .chart(Format::Yaml)?;
        let soldier = Source::new("battle.yaml", include_str!("../../../charts/battle.yaml"))
            .chart(Format::Yaml)?;
        let mut enemies = Crowd::with_seed(soldier, 7);
        (0..200).for_each(|_| _ = enemies.spawn());
        Ok(Self { players: [1, 2].map(|seed| Machine::with_seed(player.clone(), seed)), enemies })
    }

    /// All that it reads is in the snapshots or in the inputs.
    fn advance(&mut self, inputs: impl Iterator<Item = u8>) -> demeanor::Result<()> {
        for (player, input) in self.players.iter_mut().zip(inputs) {
            for (_, button) in BUTTONS.iter().enumerate().filter(|(bit, _)| input >> bit & 1 == 1) {
                player.send(button, &mut ())?;
            }
            player.tick(FRAME, &mut ())?;
        }
        let damage = self.players.iter().filter(|player| player.is_in("thrust")).count() as i32;
        for enemy in self.enemies.agents().collect::<Vec<_>>() {
            let speed = self.enemies.column::<f32>("speed")?[enemy.index()];
            self.enemies.column_mut::<f32>("dist")?[enemy.index()] -= speed / 10.0;
            if self.enemies.is_in(enemy, "fight") {
                self.enemies.column_mut::<i32>("hp")?[enemy.index()] -= damage;
            } else if self.enemies.is_in(enemy, "dead") {
                self.enemies.despawn(enemy)?;
                self.enemies.spawn();
            }
        }
        self.enemies.tick(FRAME)
    }

    fn checksum(&self) -> u64 {
        self.players
            .iter()
            .fold(self.enemies.checksum(), |sum, player| sum.rotate_left(1) ^ player.checksum())
    }

    fn handle(&mut self, request: GgrsRequest<Netcode>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let state =
                    (self.players.each_ref().map(Machine::snapshot), self.enemies.snapshot());
                cell.save(frame, Some(state), Some(self.checksum().into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let state = cell.data().ok_or("ggrs asked for a frame that was not saved")?;
                self.players
                    .iter_mut()
                    .zip(&state.0)
                    .try_for_each(|(player, snapshot)| player.restore(snapshot))?;
                self.enemies.restore(&state.1)?;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.advance(inputs.iter().map(|(input, _)| *input))?
            }
        }
        Ok(())
    }
}

/// Plays random inputs, rolling back this many frames in each, and returns the last checksum.
fn play(rollback: usize) -> Result<u64, Box<dyn Error>> {
    let mut session = SessionBuilder::<Netcode>::new()
        .with_num_players(2)?
        .with_check_distance(rollback)
        .start_synctest_session()?;
    let (mut game, mut rng) = (Game::new()?, fastrand::Rng::with_seed(1));
    for _ in 0..600 {
        for player in 0..2 {
            session.add_local_input(player, if rng.u8(..8) == 0 { rng.u8(..16) } else { 0 })?;
        }
        session.advance_frame()?.into_iter().try_for_each(|request| game.handle(request))?;
    }
    Ok(game.checksum())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("without rollback:     {:016x}", play(0)?);
    println!("rolling back 7 frames: {:016x}", play(7)?);
    Ok(())
}

#[test]
fn the_sync_test_passes_and_ends_where_a_game_without_rollback_does() {
    assert_eq!(play(4).unwrap(), play(0).unwrap());
}
