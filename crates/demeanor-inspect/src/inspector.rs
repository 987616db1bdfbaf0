use std::{io, net::SocketAddr, path::Path, sync::Arc};

use demeanor::{
    AgentId, Chart, Crowd, Fsm, Host, Lend, Machine, What,
    tooling::{CrowdAccess, MachineAccess, Note, Outline, Trace, Verb},
};

use demeanor_formats::{FileError, Format, ReadOptions};

use crate::{
    command::Poke,
    file::{Opening, SharedFile},
    history::{Answers, Census},
    server::Server,
    session::Shared,
};

/// Serves the inspector's page on this computer, until it is dropped.
///
/// The game shows it each machine once in a frame, after its tick. The page follows one of them.
pub struct Inspector {
    pub(crate) session: Shared,
    pub(crate) file: SharedFile,
    server: Server,
}

impl Inspector {
    /// Starts [on the usual port](Self::on_usual_port), and prints its address to standard error.
    pub fn start() -> io::Result<Self> {
        let inspector = Self::on_usual_port()?;
        eprintln!("The inspector is at {}", inspector.url());
        Ok(inspector)
    }

    /// Starts on port 7414, or on any other if that is busy.
    pub fn on_usual_port() -> io::Result<Self> {
        Self::on_port(7414).or_else(|_| Self::on_port(0))
    }

    /// Starts on this port, or with 0 on any that is free.
    pub fn on_port(port: u16) -> io::Result<Self> {
        let (session, file) = (Shared::default(), SharedFile::default());
        Ok(Self { server: Server::start(port, session.clone(), file.clone())?, session, file })
    }

    /// Lets the page edit this chart file, and returns its chart. Without this, the page writes no file.
    ///
    /// It may then also write that chart's layout and its tests, beside it. Pass each
    /// [`next_chart`](Self::next_chart) on to the machines, unless the game watches the file itself.
    pub fn allow_editing(&self, path: impl AsRef<Path>) -> Result<Arc<Chart>, FileError> {
        let opening = Opening {
            path: path.as_ref().to_owned(),
            options: ReadOptions::default(),
            read: |source, path| source.def(Format::of(path)?),
            may_write: true,
        };
        self.file.open(opening, self.session.clone())
    }

    /// The next chart that the edited file has become, on the page or in another editor.
    pub fn next_chart(&self) -> Option<Arc<Chart>> {
        self.session.lock().charts.pop_front()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address
    }

    /// The address to open in a browser. It has a secret in it, which is new in each run.
    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.address(), self.server.secret)
    }

    /// An address that leads to [`url`](Self::url) once. It is for starting a browser, whose command
    /// line other users of the computer can read.
    pub fn one_time_url(&self) -> String {
        format!("http://{}/{}/", self.address(), self.server.ticket)
    }

    /// What to multiply this frame's time by, for a game that lets the page pause, step and slow
    /// it. Call it once in a frame. It is 1 while no page is open.
    pub fn next_time_scale(&self) -> f32 {
        self.session.lock().next_time_scale()
    }

    /// Shows a machine under a name of its own. If the page follows it, this carries out what was
    /// asked there, through `host`.
    pub fn watch(&self, name: &str, machine: &mut Machine, host: &mut impl Host) {
        let Some(pokes) = self.pokes_for(name) else { return machine.stop_tracing() };
        pokes.iter().for_each(|poke| self.report(poke.apply(machine, host)));
        self.record(name, machine, host);
    }

    /// Like [`watch`](Self::watch), for an [`Fsm`].
    pub fn watch_fsm<T: 'static, L: Lend<T>>(
        &self,
        name: &str,
        fsm: &mut Fsm<T, L>,
        owner: &mut L::Owner<'_>,
    ) {
        let (machine, mut host) = demeanor::tooling::machine_and_host(fsm, owner);
        self.watch(name, machine, &mut host);
    }

    /// Shows a crowd, of which the page follows one agent. It marks no happening as read.
    pub fn watch_crowd(&self, name: &str, crowd: &mut Crowd) {
        let Some(pokes) = self.pokes_for(name) else { return };
        let (followed, wants_census) = {
            let session = &mut *self.session.lock();
            (
                session.census.as_ref().and_then(|it| it.followed),
                std::mem::take(&mut session.wants_census),
            )
        };
        let agent = pokes.iter().rev().find_map(|poke| match poke {
            Poke::Follow { index: Some(index), .. } => {
                let agent = index.trim().parse().ok().and_then(|index| crowd.agent_at(index));
                agent.is_none().then(|| {
                    self.session.lock().failure = Some(format!("the crowd has no agent `{index}`"))
                });
                agent
            }
            Poke::Follow { state: Some(state), .. } => crowd.agents_in(state.as_str()).ok()?.next(),
            _ => None,
        });
        let agent =
            agent.or(followed.filter(|&it| crowd.contains(it))).or_else(|| crowd.agents().next());
        if wants_census || agent != followed {
            let counts = crowd.chart().states().map(|state| crowd.count_in(state).unwrap_or(0));
            let census = Census {
                agents: crowd.len(),
                counts: [crowd.len()].into_iter().chain(counts).collect(),
                followed: agent,
            };
            let mut session = self.session.lock();
            session.census = Some(Arc::new(census));
            (agent != followed).then(|| session.history.clear());
        }
        let Some((agent, Ok(machine))) = agent.map(|agent| (agent, crowd.machine(agent))) else {
            return;
        };
        let mut session = self.session.lock();
        let trace = trace_of(crowd, agent, &mut session.happenings_seen);
        session.record(name, &machine, Answers::of(&machine, &()), trace);
        crowd.jumps().1.clone_into(&mut session.losses);
        drop(session);
        pokes.iter().for_each(|poke| self.report(poke.apply_in(crowd, agent)));
    }

    /// `None` if the page follows another machine.
    pub(crate) fn pokes_for(&self, name: &str) -> Option<Vec<Poke>> {
        let mut session = self.session.lock();
        session.announce(name).then(|| std::mem::take(&mut session.pokes))
    }

    pub(crate) fn record(&self, name: &str, machine: &mut Machine, host: &impl Host) {
        let answers = Answers::of(machine, host);
        let trace = machine.take_trace();
        self.session.lock().record(name, machine, answers, trace);
    }

    pub(crate) fn report(&self, outcome: demeanor::Result<()>) {
        if let Err(error) = outcome {
            self.session.lock().failure = Some(error.to_string());
        }
    }
}

/// What one agent has done since a crowd was last shown.
fn trace_of(crowd: &Crowd, agent: AgentId, seen: &mut u64) -> Trace {
    let (mut trace, mut exited, mut entered) = (Trace::default(), Vec::new(), Vec::new());
    let news = crowd.journal().news(crowd.chart(), seen);
    for happening in news.filter(|happening| happening.agent == agent) {
        let (verb, subject) = match happening.what {
            What::Entered(state) => {
                entered.push(state.index());
                (Verb::Enter, state.path())
            }
            What::Resumed(state) => (Verb::Resume, state.path()),
            what @ (What::Exited(state) | What::Suspended(state)) => {
                exited.extend(
                    std::iter::successors(Some(state), |it| it.parent())
                        .map(|it| it.index())
                        .chain([0]),
                );
                (if what == What::Exited(state) { Verb::Exit } else { Verb::Suspend }, state.path())
            }
            What::Action(action) => (Verb::Do, format!("{action}{}", happening.args)),
            What::TaskStarted(task) => (Verb::StartTask, format!("{task}{}", happening.args)),
            What::TaskAborted(task) => (Verb::AbortTask, task.to_string()),
            _ => continue,
        };
        trace.notes.push(Note { time: happening.time, verb, subject });
    }
    // A crowd does not say which transition it took, so one is marked only if no other fits.
    let links =
        (!exited.is_empty()).then(|| Outline::of(crowd.chart()).links).into_iter().flatten();
    let ends = links.flat_map(|link| {
        link.ways.into_iter().flat_map(|way| way.targets).map(move |to| (link.source, to))
    });
    let mut fitting: Vec<_> =
        ends.filter(|(from, to)| exited.contains(from) && entered.contains(to)).collect();
    fitting.dedup();
    if let [(from, to)] = fitting[..] {
        trace.notes.push(Note {
            time: crowd.time(),
            verb: Verb::Move(from, to),
            subject: String::new(),
        });
    }
    trace
}
