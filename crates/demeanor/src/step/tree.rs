//! Runs behaviour trees. The tree is in the chart; an agent's cells hold only its progress.

use super::{Cause, Host, Run, TaskRun, TaskStatus};
use crate::{
    chart::{BehaviourTree, Cell, Duration, Ix, NodeType, TreeNode, UNSET},
    time::Nanos,
};

// A tree's own cell is unset until it starts. Then it has these flags, and two bits for each lane.
pub(super) const FINISHED: i64 = 1;
/// It goes on in the next tick even if nothing changes.
pub(super) const EAGER: i64 = 2;

/// A list's cell has the running child's position, and above it a bit for each child that got past
/// its conditions and failed.
const POSITION_BITS: u32 = 8;

/// `None` while a node is running, and then whether it succeeded.
type Outcome = Option<bool>;

#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub state: Ix,
    pub tree: &'a BehaviourTree,
}

impl Cause<'_> {
    fn of_run(run: i64) -> Self {
        Self { run: Some(TaskRun(run as u32)), ..Self::NONE }
    }
}

pub(super) fn lane_shift(lane: u32) -> u32 {
    2 + 2 * lane
}

impl<'a> Run<'a> {
    pub(super) fn owner(&self, state: Ix) -> Option<Owner<'a>> {
        Some(Owner { state, tree: self.state(state).tree.as_deref()? })
    }

    pub(super) fn tick_tree(&mut self, owner: Owner, host: &mut impl Host) {
        let flags = self.cell(owner.tree.cell);
        if flags.is_some_and(|flags| flags & FINISHED != 0) {
            return;
        }
        self.set_cell(owner.tree.cell, flags.unwrap_or(0) & !EAGER);
        if let Some(succeeded) = self.tick_node(&owner.tree.root, flags.is_none(), owner, host) {
            self.set_cell(owner.tree.cell, FINISHED);
            let event =
                if succeeded { self.state(owner.state).done } else { Some(owner.tree.failed) };
            event.into_iter().for_each(|event| self.raise(self.chart.events[event].blank));
        }
    }

    /// Aborts what is running, and discards a completion that has not been delivered.
    pub(super) fn stop_tree(&mut self, owner: Owner, host: &mut impl Host) {
        if self.is_tree_running(owner) {
            self.abort(&owner.tree.root, owner, host);
        }
        self.set_cell(owner.tree.cell, UNSET);
        let events = &self.chart.events;
        self.work.raised.retain(|event| events[event.id].owner != Some(owner.state));
        self.agent
            .waiting
            .buffered
            .retain(|(event, _)| events[event.id].owner != Some(owner.state));
    }

    fn tick_node(
        &mut self,
        node: &TreeNode,
        is_new: bool,
        owner: Owner,
        host: &mut impl Host,
    ) -> Outcome {
        let now = self.agent.status.now;
        let child = node.children.first();
        match &node.kind {
            NodeType::If(guard) => Some(self.try_evaluate(guard, None, host)? != 0),
            NodeType::Do(actions) => {
                self.perform(actions, owner.state, Cause::NONE, host);
                Some(true)
            }
            &NodeType::Task { task, lane, cell } => {
                let run = self.cell(cell).filter(|_| !is_new).unwrap_or_else(|| self.next_run());
                self.set_cell(cell, run);
                let outcome = self.tick_task(task, lane, run, is_new, owner, host);
                self.keep(cell, run, outcome)
            }
            NodeType::Invert => {
                self.tick_node(child?, is_new, owner, host).map(|succeeded| !succeeded)
            }
            NodeType::Wait(length, cell) => {
                let due = self.deadline(length, *cell, is_new, host);
                self.keep(*cell, due, (due <= now).then_some(true))
            }
            NodeType::Timeout(length, cell) => {
                let due = self.deadline(length, *cell, is_new, host);
                if due <= now && !is_new {
                    self.abort(node, owner, host);
                    return Some(false);
                }
                let outcome = self.tick_node(child?, is_new, owner, host);
                if due <= now && outcome.is_none() {
                    self.agent.cells[owner.tree.cell as usize] |= EAGER;
                }
                self.keep(*cell, due, outcome)
            }
            NodeType::Cooldown(_, cell) if is_new && now < self.agent.cells[*cell as usize] => {
                Some(false)
            }
            NodeType::Cooldown(length, cell) => {
                let succeeded = self.tick_node(child?, is_new, owner, host)?;
                let over = self.deadline(length, *cell, true, host);
                self.set_cell(*cell, over);
                // A reactive selector has to see it cooling, however short that is.
                self.agent.cells[owner.tree.cell as usize] |= EAGER;
                Some(succeeded)
            }
            // The cell counts rounds in its upper bits, and says in the lowest whether one is under way.
            &NodeType::Loop { goes_on_after, times, cell } => {
                let progress = self.cell(cell).filter(|_| !is_new).unwrap_or(0);
                let rounds = (progress >> 1) + 1;
                match self.tick_node(child?, progress & 1 == 0, owner, host) {
                    None => self.keep(cell, progress | 1, None),
                    Some(outcome)
                        if outcome == goes_on_after
                            && times.is_none_or(|times| rounds < times.into()) =>
                    {
                        // One round in a tick, so that a child that takes no time cannot hang the game.
                        self.agent.cells[owner.tree.cell as usize] |= EAGER;
                        self.keep(cell, times.map_or(0, |_| rounds << 1), None)
                    }
                    outcome => self.keep(cell, 0, outcome),
                }
            }
            &NodeType::Parallel(cell) => self.tick_parallel(node, cell, is_new, owner, host),
            &NodeType::List { goes_on_after, is_reactive, cell } => {
                let progress = self.cell(cell).filter(|_| !is_new).unwrap_or(0);
                let (mut position, mut tried, mut is_new) =
                    (running_child(progress), progress >> POSITION_BITS, is_new);
                if is_reactive
                    && let Some(earlier) =
                        self.reconsider(node, position, goes_on_after, &mut tried, host)
                {
                    self.abort(node, owner, host);
                    if goes_on_after {
                        return Some(false);
                    }
                    (position, is_new) = (earlier, true);
                }
                while let Some(child) = node.children.get(position) {
                    let is_real_try = is_reactive
                        && !goes_on_after
                        && (!is_new || self.foresee(child, host).is_none());
                    match self.tick_node(child, is_new, owner, host) {
                        None => {
                            return self.keep(cell, tried << POSITION_BITS | position as i64, None);
                        }
                        Some(outcome) if outcome != goes_on_after => {
                            return self.keep(cell, 0, Some(outcome));
                        }
                        Some(_) => {
                            // One that its own conditions stopped may go again as soon as they allow.
                            let is_in_vain =
                                is_real_try && self.foresee(child, host) != Some(false);
                            (tried, position, is_new) =
                                (tried | i64::from(is_in_vain) << position, position + 1, true)
                        }
                    }
                    // Its conditions may have changed since, and that is only seen by looking again.
                    self.agent.cells[owner.tree.cell as usize] |=
                        if is_real_try { EAGER } else { 0 };
                }
                self.keep(cell, 0, Some(goes_on_after))
            }
        }
    }

    /// The earlier child that now breaks a sequence, or that a selector should go back to.
    fn reconsider(
        &self,
        list: &TreeNode,
        running: usize,
        is_sequence: bool,
        tried: &mut i64,
        host: &impl Host,
    ) -> Option<usize> {
        list.children.iter().take(running).enumerate().position(|(position, child)| {
            let fails = self.foresee(child, host) == Some(false);
            // A child that was tried in vain gets another turn once its conditions have been false.
            *tried &= !(i64::from(fails) << position);
            if is_sequence {
                fails && !matches!(child.kind, NodeType::Cooldown(..))
            } else {
                !fails && *tried >> position & 1 == 0
            }
        })
    }

    /// The outcome that a node would have if it started now, where its conditions alone decide that.
    fn foresee(&self, node: &TreeNode, host: &impl Host) -> Outcome {
        let mut children = node.children.iter().map(|child| self.foresee(child, host));
        match node.kind {
            NodeType::If(ref guard) => Some(self.try_evaluate(guard, None, host)? != 0),
            NodeType::Do(_) | NodeType::Wait(..) | NodeType::Task { .. } => None,
            NodeType::Invert => children.next()?.map(|succeeds| !succeeds),
            NodeType::Cooldown(_, cell)
                if self.agent.status.now < self.agent.cells[cell as usize] =>
            {
                Some(false)
            }
            NodeType::Timeout(..) | NodeType::Cooldown(..) => children.next()?,
            NodeType::Loop { goes_on_after, .. } => {
                children.next()?.filter(|&outcome| outcome != goes_on_after)
            }
            NodeType::Parallel(_) => {
                children.any(|outcome| outcome == Some(false)).then_some(false)
            }
            NodeType::List { goes_on_after, .. } => children
                .find(|&outcome| outcome != Some(goes_on_after))
                .unwrap_or(Some(goes_on_after)),
        }
    }

    /// The cell has a bit for each child that is running.
    fn tick_parallel(
        &mut self,
        node: &TreeNode,
        cell: Cell,
        is_new: bool,
        owner: Owner,
        host: &mut impl Host,
    ) -> Outcome {
        let mut running = self.cell(cell).filter(|_| !is_new).unwrap_or(0);
        for (position, child) in node.children.iter().enumerate() {
            if is_new || running >> position & 1 == 1 {
                let outcome = self.tick_node(child, is_new, owner, host);
                running = running & !(1 << position) | i64::from(outcome.is_none()) << position;
                if outcome == Some(false) {
                    self.set_cell(cell, running);
                    self.abort(node, owner, host);
                    return outcome;
                }
            }
        }
        self.keep(cell, running, (running == 0).then_some(true))
    }

    fn tick_task(
        &mut self,
        task: u32,
        lane: u32,
        run: i64,
        is_new: bool,
        owner: Owner,
        host: &mut impl Host,
    ) -> Outcome {
        let (task, cause) = (self.chart.named(task), Cause::of_run(run));
        if is_new {
            host.start_task(task, &mut self.cx(owner.state, cause));
        }
        match self.take_verdict(lane, owner) {
            None => match host.tick_task(task, &mut self.cx(owner.state, cause)) {
                TaskStatus::Running => None,
                status => Some(status == TaskStatus::Success),
            },
            verdict => verdict,
        }
    }

    /// The id of a new run of a task. Ids count from 1, and start over after 2³² runs.
    pub(super) fn next_run(&mut self) -> i64 {
        let run = i64::from(self.agent.runs(self.chart).checked_add(1).unwrap_or(1));
        self.chart.layout.runs.into_iter().for_each(|cell| self.set_cell(cell, run));
        run
    }

    /// What the game said of a lane's task between ticks.
    fn take_verdict(&mut self, lane: u32, owner: Owner) -> Outcome {
        let flags = &mut self.agent.cells[owner.tree.cell as usize];
        let verdict = *flags >> lane_shift(lane) & 3;
        *flags &= !(3 << lane_shift(lane));
        (verdict != 0).then_some(verdict == 3)
    }

    /// Stops a node that is running, and all below it.
    fn abort(&mut self, node: &TreeNode, owner: Owner, host: &mut impl Host) {
        for child in self.running_children(node) {
            self.abort(child, owner, host);
        }
        if let NodeType::Task { task, lane, cell } = node.kind
            && self.take_verdict(lane, owner).is_none()
        {
            let cause = Cause::of_run(self.agent.cells[cell as usize]);
            host.abort_task(self.chart.named(task), &mut self.cx(owner.state, cause));
        }
        if !matches!(node.kind, NodeType::Cooldown(..)) {
            node.cell().into_iter().for_each(|cell| self.set_cell(cell, UNSET));
        }
    }

    pub(super) fn running_children<'n>(
        &self,
        node: &'n TreeNode,
    ) -> impl Iterator<Item = &'n TreeNode> + use<'n> {
        let progress = node.cell().and_then(|cell| self.cell(cell));
        let running = match node.kind {
            NodeType::List { .. } => {
                progress.map_or(0, |progress| 1_i64.unbounded_shl(running_child(progress) as u32))
            }
            NodeType::Parallel(_) => progress.unwrap_or(0),
            NodeType::Loop { .. } => progress.unwrap_or(0) & 1,
            _ => 1,
        };
        node.children
            .iter()
            .enumerate()
            .filter(move |(position, _)| running >> position & 1 == 1)
            .map(|(_, child)| child)
    }

    pub(super) fn is_tree_running(&self, owner: Owner) -> bool {
        self.cell(owner.tree.cell).is_some_and(|flags| flags & FINISHED == 0)
    }

    fn deadline(&mut self, length: &Duration, cell: Cell, is_new: bool, host: &impl Host) -> Nanos {
        self.agent.status.quiet_until = 0;
        match self.cell(cell) {
            Some(due) if !is_new => due,
            _ => self.agent.status.now.saturating_add(self.measure(length, None, host)),
        }
    }

    /// Stores a node's progress while it runs, and clears it once it has an outcome.
    fn keep(&mut self, cell: Cell, progress: i64, outcome: Outcome) -> Outcome {
        self.set_cell(cell, if outcome.is_none() { progress } else { UNSET });
        outcome
    }

    pub(super) fn cell(&self, cell: Cell) -> Option<i64> {
        Some(self.agent.cells[cell as usize]).filter(|&value| value != UNSET)
    }

    pub(super) fn set_cell(&mut self, cell: Cell, value: i64) {
        self.agent.cells[cell as usize] = value;
    }
}

fn running_child(progress: i64) -> usize {
    (progress & ((1 << POSITION_BITS) - 1)) as usize
}
