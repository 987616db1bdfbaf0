//! Lets a running machine follow a rename that is undone.
//!
//! `formerly` leads from an old name to a new one. An undo takes it away again, so nothing leads back.

use std::sync::Arc;

use demeanor::{Chart, StateDef, def::Text, tooling::ChartAccess};

/// `new`, with a `formerly` on all that has its earlier name back, for the machine to pass through.
pub(super) fn bridge(old: &Chart, new: &Chart) -> Option<Arc<Chart>> {
    let mut def = new.def().clone();
    for state in old.states().filter(|it| new.follow(&it.path(), Some(old)).is_none()) {
        let was_it = |path: &String| old.follow(path, None) == Some(state);
        if let Some(path) = new.states().map(|it| it.path()).find(was_it) {
            state_at(&mut def.root, &path)?
                .formerly
                .push(Text::new(format!("/{}", state.path()), None));
        }
    }
    for gone in old.def().params.iter().filter(|it| new.param(it.name.as_str()).is_err()) {
        let earlier = def.params.iter_mut().find(|it| gone.formerly.contains(&it.name));
        earlier.into_iter().for_each(|it| it.formerly.push(gone.name.clone()));
    }
    Some(def).filter(|def| def != new.def()).and_then(|def| Chart::new(def).ok())
}

fn state_at<'a>(root: &'a mut StateDef, path: &str) -> Option<&'a mut StateDef> {
    path.split('/')
        .try_fold(root, |outer, name| outer.states.iter_mut().find(|it| it.name.as_str() == name))
}
