//! The character of `charts/character.yaml`, from Rust alone. The arguments are the keys to
//! press, one each second: `cargo run --example character 3 5 6 7`.

use demeanor::{Cx, Fsm, Name, State};

#[derive(Clone, Copy, Debug, PartialEq, Name)]
#[name(case = "kebab")]
enum Pose {
    Stand,
    StandWait,
    Walk,
    SmallJump,
    Run,
    BigJump,
    Crouch,
    Take,
    Work,
}

#[derive(Default)]
struct Character {
    x: f32,
}

/// Lasts until the next key.
struct Looping {
    speed: f32,
}

impl State<Character> for Looping {
    fn update(&mut self, character: &mut Character, cx: &mut Cx) {
        character.x += self.speed * cx.dt();
    }
}

/// Plays once, and returns to waiting.
struct Once {
    seconds: f32,
}

impl State<Character> for Once {
    fn check(&mut self, _: &Character, cx: &mut Cx) {
        if cx.time_in_state() >= self.seconds {
            cx.goto(Pose::StandWait);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    use Pose::*;
    const KEYS: [Pose; 9] = [Stand, StandWait, Walk, SmallJump, Run, BigJump, Crouch, Take, Work];

    let mut character = Character::default();
    let mut brain = Fsm::builder()
        .state(Stand, Once { seconds: 0.25 })
        .state(StandWait, ())
        .state(Walk, Looping { speed: 1.5 })
        .state(SmallJump, Once { seconds: 0.6 })
        .state(Run, Looping { speed: 5.0 })
        .state(BigJump, Once { seconds: 0.75 })
        .state(Crouch, ())
        .state(Take, ())
        .state(Work, ())
        .on_change(|character: &mut Character, cx| {
            if let Some(pose) = cx.target() {
                println!("{:5.2}s  {pose:<11} x = {:.1}", cx.time().as_secs_f32(), character.x);
            }
        })
        .start(&mut character)?;

    let keys: String = std::env::args().skip(1).collect();
    for key in if keys.is_empty() { "345678912" } else { &keys }.chars() {
        for _ in 0..60 {
            brain.tick(1.0 / 60.0, &mut character)?;
        }
        let pose = key.to_digit(10).and_then(|digit| KEYS.get((digit as usize).checked_sub(1)?));
        brain.goto(pose.ok_or("the keys are 1 to 9")?, &mut character)?;
    }
    Ok(())
}
