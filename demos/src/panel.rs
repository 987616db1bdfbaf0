//! Panels of text and bars, which are written anew in each frame.

use bevy::prelude::*;

/// Text that matters.
pub const BRIGHT: Color = Color::srgb(0.96, 0.97, 0.99);
/// Text that does not.
pub const DIM: Color = Color::srgb(0.60, 0.65, 0.73);
/// What is active.
pub const ACCENT: Color = Color::srgb(1.0, 0.72, 0.25);

/// A panel in the top left or right corner.
pub fn corner(is_left: bool) -> impl Bundle {
    let (near, far) = (px(20), auto());
    let node = Node {
        position_type: PositionType::Absolute,
        top: px(20),
        left: if is_left { near } else { far },
        right: if is_left { far } else { near },
        padding: UiRect::all(px(16)),
        row_gap: px(6),
        flex_direction: FlexDirection::Column,
        border_radius: BorderRadius::all(px(10)),
        ..default()
    };
    (node, BackgroundColor(Color::srgb(0.09, 0.11, 0.16)))
}

/// A line of text.
pub fn line(text: impl Into<String>, colour: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(16.0), ..default() }, TextColor(colour))
}

/// A label, and a bar that is filled to `share`.
pub fn bar(label: String, share: f32, colour: Color) -> impl Bundle {
    let rounded = |width| Node {
        width,
        height: px(10),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    let fill = (rounded(percent(100.0 * share)), BackgroundColor(colour));
    let track = (rounded(px(100)), BackgroundColor(Color::srgb(0.20, 0.23, 0.30)), children![fill]);
    let row = Node { align_items: AlignItems::Center, column_gap: px(12), ..default() };
    (row, children![line(label, if share > 0.0 { BRIGHT } else { DIM }), track])
}
