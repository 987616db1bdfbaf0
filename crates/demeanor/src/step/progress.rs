//! How far an agent's timers, locks and trees have come.

use super::{Host, Run, active, tree::Owner};
use crate::{
    chart::{Lock, NodeType, TreeNode},
    time::{NEVER, Nanos},
};

/// States and transitions go by their numbers in file order, and shares run from 0 to 1.
#[doc(hidden)]
#[derive(Default)]
pub struct Progress {
    /// The transitions that wait for their window, or for their cooldown to end.
    pub timers: Vec<(usize, f32)>,
    /// The states that are locked. A guard's lock has the share 1.
    pub locks: Vec<(usize, f32)>,
    /// Each active state's tree, with its nodes in file order.
    pub trees: Vec<(usize, Vec<NodeStatus>)>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeStatus {
    Idle,
    Running,
    Succeeded,
    Failed,
}

impl Run<'_> {
    pub fn progress(&self, host: &impl Host) -> Progress {
        let now = self.agent.status.now;
        let share = |start: Nanos, end: Nanos| {
            (now < end && end != NEVER)
                .then(|| ((now - start) as f64 / (end - start) as f64).clamp(0.0, 1.0) as f32)
        };
        let mut progress = Progress::default();
        for state in active(self.chart, &self.agent.slots) {
            let (table, entered) = (self.state(state), self.entered(state));
            for (&index, (_, timing)) in table.timed.iter().zip(self.chart.timed(state)) {
                let fired = timing.fired.and_then(|cell| self.cell(cell));
                let cooling = timing.cooldown.as_ref().and_then(|(length, _)| {
                    let over = self.cooled(timing);
                    share(over.saturating_sub(self.longest(length, None, host)).min(now), over)
                });
                let waiting =
                    share(fired.unwrap_or(entered), self.opens(state, timing)).or(cooling);
                progress.timers.extend(waiting.map(|share| (index as usize, share)));
            }
            let locked = table.lock.as_ref().and_then(|lock| match lock {
                Lock::For(length) => share(entered, self.after_entry(state, *length)),
                Lock::While(guard) => (self.evaluate(guard, None, host) != 0).then_some(1.0),
            });
            progress.locks.extend(locked.map(|share| (state.into(), share)));
            progress
                .trees
                .extend(self.owner(state).map(|owner| (state.into(), self.statuses(owner))));
        }
        progress
    }

    fn statuses(&self, owner: Owner) -> Vec<NodeStatus> {
        let mut statuses = Vec::new();
        let status =
            if self.is_tree_running(owner) { NodeStatus::Running } else { NodeStatus::Idle };
        self.add_statuses(&owner.tree.root, status, &mut statuses);
        statuses
    }

    /// No outcome is stored, but a running node's place tells those of the children before it.
    fn add_statuses(&self, node: &TreeNode, status: NodeStatus, statuses: &mut Vec<NodeStatus>) {
        statuses.push(status);
        let mut is_past = status == NodeStatus::Running;
        for child in &node.children {
            let is_running = status == NodeStatus::Running
                && self.running_children(node).any(|it| std::ptr::eq(it, child));
            is_past &= !is_running || matches!(node.kind, NodeType::Parallel(_));
            let own = match node.kind {
                _ if is_running => NodeStatus::Running,
                NodeType::List { goes_on_after: false, .. } if is_past => NodeStatus::Failed,
                NodeType::List { .. } | NodeType::Parallel(_) if is_past => NodeStatus::Succeeded,
                _ => NodeStatus::Idle,
            };
            self.add_statuses(child, own, statuses);
        }
    }
}
