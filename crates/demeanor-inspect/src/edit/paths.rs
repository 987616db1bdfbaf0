//! The paths of states.

pub(super) fn child(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}/{name}") }
}

pub(super) fn parent_of(state: &str) -> &str {
    state.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(super) fn name_of(state: &str) -> &str {
    state.rsplit('/').next().unwrap_or(state)
}

/// What follows `outer` in the path of that state, or of one inside it.
pub(super) fn below<'a>(outer: &str, state: &'a str) -> Option<&'a str> {
    state.strip_prefix(outer).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}
