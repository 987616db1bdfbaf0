//! Asks the game's systems about guards and tasks.

use std::{fmt, sync::Arc};

use bevy_app::App;
use bevy_ecs::{prelude::*, schedule::ScheduleLabel};
use demeanor::{AgentId, Args, Chart, Crowd, GuardId, Named, TaskStatus};

use crate::{Agent, AgentCrowd, Member, log::Log};

/// Runs at the start of [`Tick`](crate::DemeanorSystems::Tick), whichever schedule that is in.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feeders;

/// One call of a game guard in a chart, such as `has_item('key')`.
#[derive(Clone)]
pub struct GuardCall {
    chart: Arc<Chart>,
    id: GuardId,
}

impl GuardCall {
    /// Its arguments.
    pub fn args(&self) -> Args<'_> {
        self.guard().args()
    }

    fn guard(&self) -> Named<'_, GuardId> {
        self.chart.guard(self.id).expect("the id is from this chart")
    }

    fn all(chart: &Arc<Chart>, name: &str) -> impl Iterator<Item = Self> {
        let calls = chart.guards().filter(move |guard| guard.is(name));
        calls.map(|guard| Self { chart: Arc::clone(chart), id: guard.id() })
    }
}

impl fmt::Debug for GuardCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.guard().fmt(f)
    }
}

/// What a system of the game is asked about each entity, once for each subject `S`. The entity is
/// told `None` if the system fails.
pub(crate) struct Question<S, T> {
    kind: &'static str,
    of_agent: fn(&Agent, &str, &mut dyn FnMut(S)),
    of_members: fn(&AgentCrowd, &Crowd, &str, AskMember<S>),
    tell_agent: fn(&mut Agent, &str, &S, Option<T>),
    tell_member: fn(&mut Crowd, AgentId, &str, &S, Option<T>),
}

type AskMember<'a, S> = &'a mut dyn FnMut(AgentId, S);

pub(crate) const GUARD: Question<GuardCall, bool> = Question {
    kind: "guard",
    of_agent: |agent, name, ask| {
        agent.charts().flat_map(|it| GuardCall::all(it, name)).for_each(ask)
    },
    of_members: |agents, crowd, name, ask| {
        for call in GuardCall::all(crowd.chart(), name) {
            agents.members().for_each(|(id, _)| ask(id, call.clone()));
        }
    },
    tell_agent: |agent, _, call, answer| agent.answer(call.guard().name(), answer == Some(true)),
    tell_member: |crowd, id, _, call, answer| {
        _ = crowd.answer(id, call.guard(), answer == Some(true))
    },
};

pub(crate) const TASK: Question<(), TaskStatus> = Question {
    kind: "task",
    of_agent: |agent, task, ask| _ = agent.is_running(task).then(|| ask(())),
    of_members: |_, crowd, task, ask| {
        crowd.agents_running(task).into_iter().flatten().for_each(|id| ask(id, ()))
    },
    tell_agent: |agent, task, (), status| _ = result(status).map(|it| agent.finish_task(task, it)),
    tell_member: |crowd, id, task, (), status| {
        _ = result(status).map(|it| crowd.finish_task(id, task, it))
    },
};

/// Whether a task has succeeded, once it has ended.
fn result(status: Option<TaskStatus>) -> Option<bool> {
    status.filter(|&it| it != TaskStatus::Running).map(|it| it == TaskStatus::Success)
}

impl<S: Send + 'static, T: 'static> Question<S, T> {
    /// `input` makes what the system takes.
    pub fn ask<'a, I: 'static, M>(
        self,
        app: &'a mut App,
        name: &str,
        system: impl IntoSystem<In<I>, T, M> + 'static,
        input: fn(Entity, &S) -> I,
    ) -> &'a mut App {
        let (name, system) = (name.to_owned(), app.world_mut().register_system(system));
        let who = format!("the {} `{name}`", self.kind);
        let ask = move |world: &mut World,
                        agents: &mut QueryState<(Entity, &Agent)>,
                        crowds: &mut QueryState<&AgentCrowd>,
                        mut open: Local<Vec<(Entity, S)>>,
                        mut log: Local<Log>| {
            log.next_frame();
            for (entity, agent) in agents.iter(world) {
                (self.of_agent)(agent, &name, &mut |subject| open.push((entity, subject)));
            }
            for (agents, crowd) in crowds.iter(world).filter_map(|it| Some((it, it.crowd()?))) {
                (self.of_members)(agents, crowd, &name, &mut |id, subject| {
                    let entity = agents.entity(id).filter(|_| !crowd.is_paused(id));
                    open.extend(entity.map(|entity| (entity, subject)));
                });
            }
            for (entity, subject) in open.drain(..) {
                let answer =
                    log.error(&who, world.run_system_with(system, input(entity, &subject)));
                self.tell(world, entity, &name, &subject, answer);
            }
        };
        app.add_systems(Feeders, ask)
    }

    fn tell(&self, world: &mut World, entity: Entity, name: &str, subject: &S, answer: Option<T>) {
        if let Some(mut agent) = world.get_mut::<Agent>(entity) {
            (self.tell_agent)(&mut agent, name, subject, answer);
        } else if let Some((crowd, Some(id))) =
            world.get(entity).map(|it: &Member| (it.crowd(), it.id()))
            && let Some(mut agents) = world.get_mut::<AgentCrowd>(crowd)
            && let Some(crowd) = agents.crowd_mut()
        {
            (self.tell_member)(crowd, id, name, subject, answer);
        }
    }
}
