//! The game that a script stands in for: it keeps a log, and gives the answers it was told to.

use std::{collections::HashMap, fmt, time::Duration};

use demeanor::{ActionId, Cx, GuardId, Host, Named};

#[derive(Default)]
pub struct Game {
    pub answers: HashMap<String, bool>,
    pub log: Vec<LogEntry>,
}

pub struct LogEntry {
    pub time: Duration,
    pub verb: Verb,
    /// A state's path, or an action's name.
    pub subject: String,
    pub event: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Enter,
    Exit,
    Do,
}

impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.verb {
            Verb::Enter => "enter",
            Verb::Exit => "exit",
            Verb::Do => "do",
        };
        write!(f, "{verb} {}", self.subject)
    }
}

impl Game {
    fn note(&mut self, verb: Verb, subject: String, cx: &Cx) {
        let event = cx.event().map(|event| event.name().to_owned());
        self.log.push(LogEntry { time: cx.time(), verb, subject, event });
    }
}

impl Host for Game {
    fn enter(&mut self, cx: &mut Cx) {
        self.note(Verb::Enter, cx.state().path(), cx);
    }

    fn exit(&mut self, cx: &mut Cx) {
        self.note(Verb::Exit, cx.state().path(), cx);
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.note(Verb::Do, action.name().to_owned(), cx);
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.answers.get(guard.name()) == Some(&true)
    }
}
