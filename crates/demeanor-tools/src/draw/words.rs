//! What a diagram says.

use demeanor::{
    MotionDef, StateDef,
    def::{ActionDef, NodeDef, NodeKind, Text},
    tooling::{Link, Way},
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A Chinese character takes two.
const COLUMNS: usize = 38;

/// A label is cut off after this many lines.
pub(super) const MOST_LINES: usize = 12;
/// A blend of more is not spelt out.
const MOST_CLIPS: usize = 4;

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

pub(super) fn actions(lead: &str, actions: &[ActionDef]) -> Option<String> {
    (!actions.is_empty()).then(|| format!("{lead}/ {}", joined(actions, "; ")))
}

pub(super) fn of_state(def: &StateDef) -> Vec<String> {
    let keyed = |key: &str, text: &Option<Text>| text.as_ref().map(|text| format!("{key} {text}"));
    let listed = |key: &str, items: String| (!items.is_empty()).then(|| format!("{key} {items}"));
    let rates = def.rates.iter().flatten().map(|(param, rate)| format!("{param}: {rate}"));
    let lines = [
        listed("tags", joined(def.tags.iter().flatten(), ", ")),
        keyed("layer", &def.layer),
        def.clip.as_ref().map(of_motion),
        keyed("lock", &def.lock),
        listed("rate", joined(rates, ", ")),
        actions("enter ", def.enter.as_deref().unwrap_or_default()),
        actions("exit ", def.exit.as_deref().unwrap_or_default()),
        actions("suspend ", def.suspend.as_deref().unwrap_or_default()),
        actions("resume ", def.resume.as_deref().unwrap_or_default()),
    ];
    let mut lines: Vec<String> = lines.into_iter().flatten().collect();
    def.tree.iter().for_each(|root| add_tree(root, 0, &mut lines));
    lines
}

fn of_motion(motion: &MotionDef) -> String {
    match motion.clips().count() {
        ..=MOST_CLIPS => format!("clip {}", joined(motion.clips(), " + ")),
        count => format!("blend of {count} clips by {}", joined(&motion.blend, ", ")),
    }
}

fn add_tree(node: &NodeDef, depth: usize, lines: &mut Vec<String>) {
    let value = if node.kind == NodeKind::Do {
        joined(&node.actions, "; ")
    } else {
        node.value.to_string()
    };
    let lead = if depth == 0 { "tree ".to_owned() } else { "· ".repeat(depth) };
    lines.push(format!("{lead}{} {value}", node.kind.key()).trim_end().to_owned());
    node.children.iter().for_each(|child| add_tree(child, depth + 1, lines));
}

pub(super) fn of_transition(link: &Link, way: &Way) -> String {
    let def = link.def;
    let times = [("after", &def.after), ("before", &def.before), ("every", &def.every)];
    let times =
        times.into_iter().filter_map(|(key, text)| Some(format!("{key} {}", text.as_ref()?)));
    let guards = def.guard.iter().chain(way.option.iter().flat_map(|option| &option.guard));
    let pick = def.pick.iter().flat_map(|pick| pick.method.iter().chain(&pick.model));
    let pick = pick.map(|method| {
        joined([method].into_iter().chain(way.option.iter().flat_map(|it| &it.weight)), ": ")
    });
    let stack = [(link.pushes, "push"), (link.pops, "pop")].into_iter().filter(|it| it.0);
    let notes = stack
        .map(|it| it.1.to_owned())
        .chain(pick)
        .chain(def.cooldown.iter().map(|length| format!("cooldown {length}")))
        .chain(link.is_forced.then(|| "force".to_owned()))
        .chain((link.is_next_frame).then(|| "next frame".to_owned()));
    let notes = Some(joined(notes, ", ")).filter(|it| !it.is_empty()).map(|it| format!("({it})"));
    let all_actions = [&def.actions[..], way.option.map_or(&[], |option| &option.actions)].concat();
    let words = (!def.on.is_empty()).then(|| joined(&def.on, ", ")).into_iter().chain(times);
    let words = words.chain((!def.at.is_empty()).then(|| format!("at {}", joined(&def.at, ", "))));
    let words = words
        .chain(guards.map(|guard| format!("[{guard}]")))
        .chain(def.held.iter().map(|length| format!("for {length}")))
        .chain(notes)
        .chain(actions("", &all_actions));
    joined(words, " ")
}

/// Breaks lines between actions, else at spaces, else anywhere. A line that goes on is indented.
pub(super) fn wrapped(lines: &[String]) -> Vec<String> {
    let mut out: Vec<String> = Vec::new();
    for line in lines.iter().take(MOST_LINES + 1) {
        let (mut current, is_long) = (String::new(), line.width() > COLUMNS);
        for word in line.split_whitespace().take(COLUMNS * MOST_LINES) {
            for (position, letter) in word.chars().take(COLUMNS * MOST_LINES).enumerate() {
                let needed = if position == 0 {
                    1 + word.width().min(COLUMNS - 3)
                } else {
                    letter.width().unwrap_or(0)
                };
                if current.width() + needed > COLUMNS
                    || is_long && position == 0 && current.ends_with(';')
                {
                    out.push(std::mem::replace(&mut current, "  ".to_owned()));
                } else if position == 0 && !current.is_empty() {
                    current.push(' ');
                }
                current.push(letter);
            }
        }
        out.push(current);
    }
    if out.len() > MOST_LINES {
        out.truncate(MOST_LINES - 1);
        out.push("…".to_owned());
    }
    out
}

/// Text without the characters that no format can show.
pub(super) fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| {
        if c.is_control() || "\u{fffe}\u{ffff}\u{2028}\u{2029}".contains(c) {
            '\u{fffd}'
        } else {
            c
        }
    })
}
