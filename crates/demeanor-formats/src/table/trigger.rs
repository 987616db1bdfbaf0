//! What people write where an event is asked for: also a timer, a condition, or `event [guard]`.

use demeanor::def::Text;

/// The keys that such a cell stands for.
pub(super) fn keys(cell: &Text) -> Vec<(&'static str, Text)> {
    let part = |words: &str| Text::new(words.trim(), cell.place());
    if cell.starts_with(['[', '"']) {
        return vec![("on", cell.clone())];
    }
    let guarded = cell.strip_suffix(']').and_then(|rest| rest.split_once('['));
    let head = guarded.map_or(cell.as_str(), |(head, _)| head.trim());
    let timer = ["after", "every"].into_iter().find_map(|key| {
        let length = head.strip_prefix(key).filter(|rest| rest.starts_with([' ', '(']))?.trim();
        Some((
            key,
            length.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(length),
        ))
    });
    let is_condition = head.contains(['<', '>', '＜', '＞', '≤', '≥', '≠'])
        || head.contains("==")
        || head.contains("!=");
    let (key, words) = timer.unwrap_or((if is_condition { "if" } else { "on" }, head));
    [(key, part(words))].into_iter().chain(guarded.map(|(_, guard)| ("if", part(guard)))).collect()
}
