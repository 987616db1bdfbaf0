//! The enemy of `charts/enemy.yaml`, from Rust alone: `cargo run --example enemy`.

use demeanor::{Cx, Fsm, Name, State, StateDef, from, from_any};

#[derive(Clone, Copy, Debug, PartialEq, Name)]
enum Mode {
    Idle,
    Patrol,
    Rush,
    Attack,
    Dead,
}

/// The machine sits beside what it works on, so that both can be borrowed at once.
struct Enemy {
    brain: Fsm<Body>,
    body: Body,
}

struct Body {
    x: f32,
    player_x: f32,
    hp: i32,
}

impl Body {
    fn dist(&self) -> f32 {
        (self.player_x - self.x).abs()
    }

    fn walk_towards(&mut self, x: f32, step: f32) {
        self.x += (x - self.x).clamp(-step, step);
    }
}

struct Patrol {
    waypoints: [f32; 2],
}

impl State<Body> for Patrol {
    fn update(&mut self, body: &mut Body, cx: &mut Cx) {
        body.walk_towards(self.waypoints[0], 2.0 * cx.dt());
        if body.x == self.waypoints[0] {
            self.waypoints.rotate_left(1);
        }
    }
}

struct Rush;

impl State<Body> for Rush {
    fn update(&mut self, body: &mut Body, cx: &mut Cx) {
        body.walk_towards(body.player_x, 6.0 * cx.dt());
    }

    fn check(&mut self, body: &Body, cx: &mut Cx) {
        match body.dist() {
            ..2.0 => cx.goto(Mode::Attack),
            15.0.. => cx.goto(Mode::Idle),
            _ => {}
        }
    }
}

impl Enemy {
    fn new(mut body: Body) -> demeanor::Result<Self> {
        let sees_player = |body: &Body| body.dist() < 10.0;
        let strike = |body: &mut Body, _: &mut Cx| {
            body.hp -= 50;
            println!("        it strikes, and the player strikes back");
        };
        let brain = Fsm::builder()
            .state(Mode::Idle, ())
            .state(Mode::Patrol, Patrol { waypoints: [8.0, 0.0] })
            .state(Mode::Rush, Rush)
            .state(StateDef::new(Mode::Attack).lock(0.6), ())
            .state(StateDef::new(Mode::Dead).final_state(), ())
            .transition(from_any().when(|body: &Body| body.hp <= 0).to(Mode::Dead).force())
            .transition(from(Mode::Idle).when(sees_player).to(Mode::Rush))
            .transition(from(Mode::Idle).after(2.0).to(Mode::Patrol))
            .transition(from(Mode::Patrol).when(sees_player).to(Mode::Rush))
            .transition(from(Mode::Patrol).after(3.0).to(Mode::Idle))
            .transition(from(Mode::Attack).after(0.28).then(strike))
            .transition(from(Mode::Attack).after(1.0).to(Mode::Rush))
            .on_change(|_, cx| {
                if let (Some(source), Some(target)) = (cx.source(), cx.target()) {
                    println!("{:5.2}s  {source} → {target}", cx.time().as_secs_f32());
                }
            })
            .start(&mut body)?;
        Ok(Self { brain, body })
    }
}

fn main() -> demeanor::Result<()> {
    let mut enemy = Enemy::new(Body { x: 0.0, player_x: 17.0, hp: 100 })?;
    while enemy.brain.current() != Some(Mode::Dead) {
        enemy.brain.tick(1.0 / 60.0, &mut enemy.body)?;
    }
    Ok(())
}
