//! The lines of a script.

mod words;

use std::time::Duration;

use demeanor::{Diagnostic, Goto, Value, def::Text};
pub use words::{Words, comment};

pub enum Command {
    Set(Text, Value),
    Send(Text, Vec<(Text, Value)>),
    Goto(Text, Goto),
    Tick(Duration),
    Wait(Duration),
    Reload(Text),
    Expect(Vec<Text>),
    ExpectIf(Text),
    ExpectLog(Vec<String>),
}

/// Each command, what follows it, and what it does.
pub const COMMANDS: &[(&str, &str, &str)] = &[
    ("set", "NAME VALUE", "Sets a parameter, or the answer of a game guard"),
    ("send", "EVENT [FIELD=VALUE ...]", "Sends an event"),
    ("goto", "STATE [force] [reenter]", "Changes state"),
    ("tick", "DURATION", "Lets time pass in one tick"),
    ("wait", "DURATION", "Lets time pass in ticks at --fps"),
    ("reload", "CHART", "Swaps in a changed chart"),
    ("expect", "STATE...", "Fails unless each is active"),
    ("expect-if", "GUARD", "Fails unless it holds"),
    ("expect-log", "[A, B, ...]", "Fails unless exactly this was logged since the last one"),
];

pub fn help() -> String {
    let rows = COMMANDS
        .iter()
        .map(|(name, usage, meaning)| format!("  {:<34}{meaning}\n", format!("{name} {usage}")));
    format!(
        "Script lines (`#` starts a comment; quote a name with spaces):\n{}",
        rows.collect::<String>()
    )
}

/// The line's command with its first word, or `None` for a blank line or a comment.
pub fn parse(line: &str, number: u32) -> Result<Option<(Text, Command)>, Diagnostic> {
    let mut words = Words::new(line, number);
    let Some(name) = words.next()? else { return Ok(None) };
    let Some((_, usage, _)) = COMMANDS.iter().find(|(known, ..)| *known == name.as_str()) else {
        return Err(Diagnostic::unknown("command", &name, COMMANDS.iter().map(|(name, ..)| *name))
            .at(name.place()));
    };
    let mut parser = Parser { words, name: &name, usage };
    let command = parser.command()?;
    match parser.words.next()? {
        Some(extra) => Err(parser.unexpected(&extra)),
        None => Ok(Some((name, command))),
    }
}

struct Parser<'a> {
    words: Words<'a>,
    name: &'a Text,
    usage: &'a str,
}

impl Parser<'_> {
    fn command(&mut self) -> Result<Command, Diagnostic> {
        Ok(match self.name.as_str() {
            "set" => Command::Set(self.word()?, self.value()?),
            "send" => Command::Send(self.word()?, self.fields()?),
            "goto" => Command::Goto(self.word()?, self.goto_options()?),
            "tick" => Command::Tick(self.duration()?),
            "wait" => Command::Wait(self.duration()?),
            "reload" => Command::Reload(self.word()?),
            "expect" => Command::Expect([vec![self.word()?], self.words.all()?].concat()),
            "expect-if" => {
                Command::ExpectIf(self.words.verbatim().ok_or_else(|| self.incomplete())?)
            }
            _ => Command::ExpectLog(self.log_entries()?),
        })
    }

    fn word(&mut self) -> Result<Text, Diagnostic> {
        self.words.next()?.ok_or_else(|| self.incomplete())
    }

    fn value(&mut self) -> Result<Value, Diagnostic> {
        let word = self.word()?;
        word.parse().map_err(|error| placed(&error, &word))
    }

    fn duration(&mut self) -> Result<Duration, Diagnostic> {
        let text = self.words.verbatim().ok_or_else(|| self.incomplete())?;
        demeanor::parse_duration(&text).map_err(|error| placed(&error, &text))
    }

    fn fields(&mut self) -> Result<Vec<(Text, Value)>, Diagnostic> {
        let mut fields: Vec<(Text, Value)> = Vec::new();
        while let Some(field) = self.words.next_before(|c| c == '=')? {
            if !self.words.eat('=') || fields.len() == demeanor::limits::EVENT_FIELDS {
                return Err(self.unexpected(&field));
            } else if fields.iter().any(|(earlier, _)| *earlier == field) {
                return Err(Diagnostic::new(format!("the field `{field}` is given twice"))
                    .at(field.place()));
            }
            fields.push((field, self.value()?));
        }
        Ok(fields)
    }

    fn goto_options(&mut self) -> Result<Goto, Diagnostic> {
        self.words.all()?.iter().try_fold(Goto::default(), |how, word| match word.as_str() {
            "force" => Ok(how.force()),
            "reenter" => Ok(how.reenter()),
            _ => Err(self.unexpected(word)),
        })
    }

    fn log_entries(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut entries = Vec::new();
        loop {
            let words = std::iter::from_fn(|| self.words.next_before(|c| c == ',').transpose());
            let words: Vec<String> =
                words.map(|word| word.map(|word| word.to_string())).collect::<Result<_, _>>()?;
            entries.extend((!words.is_empty()).then(|| words.join(" ")));
            if !self.words.eat(',') {
                return Ok(entries);
            }
        }
    }

    fn incomplete(&self) -> Diagnostic {
        self.with_usage(
            Diagnostic::new(format!("`{}` needs more", self.name)).at(self.name.place()),
        )
    }

    fn unexpected(&self, word: &Text) -> Diagnostic {
        self.with_usage(Diagnostic::new(format!("unexpected `{word}`")).at(word.place()))
    }

    fn with_usage(&self, problem: Diagnostic) -> Diagnostic {
        problem.help(format!(
            "write `{} {}`, with quotes around a name that has spaces",
            self.name, self.usage
        ))
    }
}

/// The engine's complaint about a word of the script.
pub fn placed(error: &demeanor::Error, word: &Text) -> Diagnostic {
    let problem = error.diagnostics().first().cloned();
    problem.unwrap_or_else(|| Diagnostic::new(error.to_string())).at(word.place())
}
