//! Draws the soldiers in the colours of their side and state, posed by their clips' weights.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_demeanor::prelude::*;
use demeanor_demos::{
    matte,
    panel::{self, DIM},
};

use crate::{Side, fight::Soldier};

const SIDES: [&str; 2] = ["RED", "BLUE"];

/// Each state's colour on each side.
const COLOURS: [(&str, [Color; 2]); 7] = [
    ("muster", [Color::srgb(0.55, 0.25, 0.25), Color::srgb(0.25, 0.32, 0.55)]),
    ("march", [Color::srgb(0.70, 0.10, 0.12), Color::srgb(0.10, 0.22, 0.75)]),
    ("charge", [Color::srgb(1.00, 0.25, 0.15), Color::srgb(0.15, 0.50, 1.00)]),
    ("fight", [Color::srgb(1.00, 0.70, 0.10), Color::srgb(0.35, 0.95, 1.00)]),
    ("celebrate", [Color::srgb(1.00, 0.65, 0.70), Color::srgb(0.75, 0.70, 1.00)]),
    ("stand", [Color::srgb(0.85, 0.30, 0.35), Color::srgb(0.35, 0.45, 0.90)]),
    ("dead", [Color::srgb(0.42, 0.33, 0.30), Color::srgb(0.31, 0.36, 0.43)]),
];

#[derive(Resource)]
struct Uniforms {
    body: Mesh3d,
    paints: [[MeshMaterial3d<StandardMaterial>; 2]; COLOURS.len()],
}

#[derive(Component)]
struct Census(usize);

pub fn plugin(app: &mut App) {
    let set_up = |world: &mut World| {
        let body = Capsule3d::new(0.3, 1.0).mesh().longitudes(6).latitudes(4).build();
        let body = Mesh3d(world.add_asset(body.translated_by(Vec3::Y * 0.8)));
        let paints = COLOURS.map(|(_, sides)| sides.map(|colour| matte(world, colour)));
        world.insert_resource(Uniforms { body, paints });
        (0..2).for_each(|side| _ = world.spawn((Census(side), panel::corner(side == 0))));
    };
    app.add_systems(Startup, set_up)
        .add_observer(dress)
        .add_systems(Update, (pose, count).after(DemeanorSystems::Tick));
}

fn dress(
    entered: On<Entered>,
    mut commands: Commands,
    sides: Query<&Side>,
    uniforms: Res<Uniforms>,
) {
    if let Some(state) = COLOURS.iter().position(|(state, _)| entered.is(*state))
        && let Ok(side) = sides.get(entered.entity)
    {
        let uniform = (uniforms.body.clone(), uniforms.paints[state][side.0].clone());
        commands.entity(entered.entity).insert(uniform);
    }
}

fn pose(armies: Query<&AgentCrowd>, mut soldiers: Query<(&Soldier, &Member, &mut Transform)>) {
    soldiers.par_iter_mut().for_each(|(soldier, member, mut transform)| {
        let clips = || armies.get(member.crowd()).ok()?.crowd()?.clips(member.id()?).ok();
        let mut hop_and_lean = Vec2::ZERO;
        for playing in clips().into_iter().flatten() {
            let beat = |rate: f32| (playing.time * rate).sin().abs();
            hop_and_lean += playing.weight
                * match playing.clip.name() {
                    "Walk" => vec2(0.1 * beat(6.0), 0.05),
                    "Run" => vec2(0.3 * beat(10.0), 0.35),
                    "Fight" => vec2(0.0, 0.5 * beat(4.0)),
                    "Cheer" => vec2(0.9 * beat(5.0), 0.0),
                    "Die" => vec2(0.0, -FRAC_PI_2),
                    _ => Vec2::ZERO,
                };
        }
        let (place, Vec2 { x: hop, y: lean }) = (soldier.place, hop_and_lean);
        transform.translation = vec3(place.x, hop, place.y);
        transform.rotation =
            Quat::from_rotation_y(-soldier.heading.to_angle()) * Quat::from_rotation_z(-lean);
    });
}

fn count(
    mut commands: Commands,
    panels: Query<(Entity, &Census)>,
    armies: Query<(&AgentCrowd, &Side)>,
) {
    for (entity, &Census(side)) in &panels {
        let army = armies.iter().find(|(_, other)| other.0 == side);
        let Some(crowd) = army.and_then(|(army, _)| army.crowd()) else { continue };
        commands.entity(entity).despawn_children().with_children(|panel| {
            panel.spawn(panel::line(SIDES[side], DIM));
            for (state, colours) in COLOURS {
                let count = crowd.count_in(state).unwrap_or(0);
                let share = count as f32 / crowd.len().max(1) as f32;
                panel.spawn(panel::bar(format!("{state:<9}{count:>6}"), share, colours[side]));
            }
        });
    }
}
