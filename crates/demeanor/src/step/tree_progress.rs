//! What the rest of the engine asks of running trees.

use std::collections::BTreeMap;

use super::{
    Cause, Cx, Host, Run, Runs, TaskRun, active,
    tree::{EAGER, FINISHED, Owner, lane_shift},
};
use crate::{
    chart::{Cell, Ix, Named, NodeType, TaskId, TreeNode},
    save::TreeRecord,
    time::{NEVER, Nanos},
};

#[derive(Clone, Copy)]
pub(crate) struct RunningTask {
    pub task: u32,
    pub run: TaskRun,
    /// Its tree's cell.
    flags: Cell,
    lane: u32,
}

pub(super) type TaskHook<H> = fn(&mut H, Named<TaskId>, &mut Cx);

impl TreeNode {
    pub fn cell(&self) -> Option<Cell> {
        match self.kind {
            NodeType::List { cell, .. }
            | NodeType::Parallel(cell)
            | NodeType::Task { cell, .. }
            | NodeType::Loop { cell, .. } => Some(cell),
            _ => self.timer(),
        }
    }

    /// Its cell, if that holds a time.
    fn timer(&self) -> Option<Cell> {
        match self.kind {
            NodeType::Timeout(_, cell) | NodeType::Cooldown(_, cell) | NodeType::Wait(_, cell) => {
                Some(cell)
            }
            _ => None,
        }
    }
}

impl<'a> Run<'a> {
    /// The active states that have a tree.
    fn owners(&self) -> impl Iterator<Item = Owner<'a>> {
        active(self.chart, &self.agent.slots).filter_map(|state| self.owner(state))
    }

    /// Visits each node that is running, before its children.
    pub(super) fn walk_running(&self, owner: Owner<'a>, visit: &mut impl FnMut(&'a TreeNode)) {
        fn walk<'n>(run: &Run, node: &'n TreeNode, visit: &mut impl FnMut(&'n TreeNode)) {
            visit(node);
            run.running_children(node).for_each(|child| walk(run, child, visit));
        }
        if self.is_active(owner.state) && self.is_tree_running(owner) {
            walk(self, &owner.tree.root, visit);
        }
    }

    /// Visits each task that the game has yet to finish.
    pub fn for_each_running_task(&self, mut visit: impl FnMut(RunningTask)) {
        self.owners().for_each(|owner| self.visit_tasks(owner, &mut visit));
    }

    fn visit_tasks(&self, owner: Owner<'a>, visit: &mut impl FnMut(RunningTask)) {
        let flags = self.agent.cells[owner.tree.cell as usize];
        self.walk_running(owner, &mut |node| match node.kind {
            NodeType::Task { task, lane, cell } if flags >> lane_shift(lane) & 3 == 0 => {
                let run = TaskRun(self.agent.cells[cell as usize] as u32);
                visit(RunningTask { task, run, flags: owner.tree.cell, lane })
            }
            _ => {}
        });
    }

    /// Runs a hook for each of a state's running tasks.
    pub(super) fn tell_tasks<H: Host>(&mut self, state: Ix, host: &mut H, hook: TaskHook<H>) {
        let mut tasks = Vec::new();
        self.owner(state).into_iter().for_each(|it| self.visit_tasks(it, &mut |it| tasks.push(it)));
        for RunningTask { task, run, .. } in tasks {
            let cause = Cause { run: Some(run), ..Cause::NONE };
            hook(host, self.chart.named(task), &mut self.cx(state, cause));
        }
    }

    /// Ends runs of a task, for their trees to see in the next tick. Returns whether there were any.
    pub fn finish_task(&mut self, runs: Runs, succeeded: bool) -> bool {
        let is_meant = |it: &RunningTask| runs == Runs::One(it.run) || runs == Runs::Of(it.task);
        let mut was_running = false;
        loop {
            let mut found = None;
            self.for_each_running_task(|it| found = found.or(Some(it).filter(is_meant)));
            let Some(RunningTask { flags, lane, .. }) = found else { return was_running };
            self.agent.cells[flags as usize] |=
                EAGER | if succeeded { 3 } else { 1 } << lane_shift(lane);
            was_running = true;
        }
    }

    /// Whether a tree would go on in the next tick even if nothing changed. One that has not just
    /// been ticked may have missed a change.
    pub(super) fn has_eager_tree(&self, was_ticked: bool) -> bool {
        let is_eager = |flags: i64| flags & FINISHED == 0 && (flags & EAGER != 0 || !was_ticked);
        self.owners().any(|owner| self.cell(owner.tree.cell).is_none_or(is_eager))
    }

    /// The first time after now at which a wait, a time-out or a cooldown ends.
    pub(super) fn next_tree_moment(&self, state: Ix) -> Nanos {
        let Some(owner) = self.owner(state) else { return NEVER };
        let mut next = NEVER;
        let mut consider = |node: &TreeNode| {
            let due = node
                .timer()
                .and_then(|cell| self.cell(cell))
                .filter(|&due| due > self.agent.status.now);
            next = next.min(due.unwrap_or(NEVER));
        };
        self.walk_running(owner, &mut consider);
        if self.chart.layout.cooldowns > 0 {
            owner.tree.root.walk(&mut |node| {
                if let NodeType::Cooldown(..) = node.kind {
                    consider(node)
                }
            });
        }
        next
    }

    pub(super) fn record_tree(&self, state: Ix) -> Option<(String, TreeRecord)> {
        let (owner, now) = (self.owner(state)?, self.agent.status.now);
        let mut running: Vec<&TreeNode> = Vec::new();
        self.walk_running(owner, &mut |node| running.push(node));
        let (mut nodes, mut number) = (Vec::new(), 0);
        owner.tree.root.walk(&mut |node| {
            let value = node.cell().and_then(|cell| self.cell(cell));
            let value = match node.kind {
                NodeType::Cooldown(..) => value.filter(|&over| over > now),
                _ => value.filter(|_| running.iter().any(|other| std::ptr::eq(*other, node))),
            };
            nodes.extend(value.map(|value| {
                (number, if node.timer().is_some() { (value - now).max(0) } else { value })
            }));
            number += 1;
        });
        let flags = self.cell(owner.tree.cell).filter(|_| self.is_active(state));
        let record = TreeRecord { shape: owner.tree.shape.clone(), flags, nodes };
        (flags.is_some() || !record.nodes.is_empty()).then(|| (self.chart.tree.path(state), record))
    }

    /// Only cooldowns are restored for a state that `is_kept` says was not active, or is no more.
    pub(super) fn restore_tree(
        &mut self,
        state: Ix,
        is_kept: bool,
        record: &TreeRecord,
    ) -> Option<()> {
        let owner = self.owner(state).filter(|owner| owner.tree.shape == record.shape)?;
        let flags = record.flags.filter(|_| is_kept);
        flags.into_iter().for_each(|flags| self.set_cell(owner.tree.cell, flags));
        let mut nodes = Vec::new();
        owner.tree.root.walk(&mut |node| nodes.push(node));
        let saved: BTreeMap<_, _> = record.nodes.iter().copied().collect();
        // Parents come first, and say which children run. Others may share a cell with those.
        let mut running = Vec::new();
        running.extend(flags.filter(|flags| flags & FINISHED == 0).map(|_| &owner.tree.root));
        for (number, node) in (0..).zip(&nodes) {
            let is_running = running.iter().any(|other| std::ptr::eq(*other, *node));
            if let Some(value) = saved.get(&number)
                && (is_running || matches!(node.kind, NodeType::Cooldown(..)))
            {
                let origin = if node.timer().is_some() { self.agent.status.now } else { 0 };
                self.set_cell(node.cell()?, value.saturating_add(origin));
            }
            if is_running {
                // Format version 1 has no ids of runs.
                if let NodeType::Task { cell, .. } = node.kind
                    && !saved.contains_key(&number)
                {
                    let run = self.next_run();
                    self.set_cell(cell, run);
                }
                running.extend(self.running_children(node));
            }
        }
        record.nodes.iter().all(|&(number, _)| (number as usize) < nodes.len()).then_some(())
    }
}
