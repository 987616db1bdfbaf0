use std::{
    fmt,
    ops::{Deref, Range},
    sync::OnceLock,
};

use smol_str::SmolStr;

use crate::{
    error::{Diagnostic, Place},
    name::Name,
    time::{self, Nanos, Seconds},
};

/// Words from a chart, and where they stand in its file. Two texts are equal if their words are.
#[derive(Clone)]
pub struct Text(Form);

/// What a builder gives as a number or a closure stays so. Its words are made when they are read.
#[derive(Clone)]
enum Form {
    Words(SmolStr, Option<Place>),
    Typed(Typed, OnceLock<Box<str>>),
}

#[derive(Clone, Copy, PartialEq)]
enum Typed {
    Length(Nanos),
    /// The name of a closure.
    Closure(Closure),
    /// A guard that asks a closure.
    Call(Closure),
}

/// A closure on a transition. A chart knows code only by name, so it is given one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Closure {
    /// Counts a machine's closures.
    pub number: u32,
    pub line: u32,
}

/// A duration in a builder: a [`Seconds`], or the words of a chart file, such as `"4f"`, `"1s..3s"`
/// or the name of a constant.
pub trait TimeSpan {
    /// The duration as a chart holds it.
    fn into_text(self) -> Text;
}

impl<S: Seconds> TimeSpan for S {
    fn into_text(self) -> Text {
        Text::of_seconds(self)
    }
}

impl TimeSpan for &str {
    fn into_text(self) -> Text {
        self.into()
    }
}

/// The bytes that a `SmolStr` holds without allocating.
const LONGEST_INLINE: usize = 23;

const CLOSURE: &str = "closure_";
const AT_LINE: &str = "_at_line_";

impl Text {
    /// Text that was read at this place.
    #[inline]
    pub fn new(words: impl AsRef<str>, place: impl Into<Option<Place>>) -> Self {
        // For a literal name, the compiler then does the copying.
        let words = match words.as_ref() {
            short if short.len() <= LONGEST_INLINE => SmolStr::new_inline(short),
            long => SmolStr::new(long),
        };
        Self(Form::Words(words, place.into()))
    }

    /// The words.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Form::Words(words, _) => words,
            Form::Typed(typed, words) => words.get_or_init(|| typed.to_string().into()),
        }
    }

    /// Apart from `eq`, which stays small.
    #[cold]
    fn has_words_of(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }

    /// Where they were read.
    pub fn place(&self) -> Option<Place> {
        if let Form::Words(_, place) = self.0 { place } else { None }
    }

    pub(super) fn move_to_file(&mut self, file: u16) {
        if let Form::Words(_, Some(place)) = &mut self.0 {
            place.file = file;
        }
    }

    /// A duration. A bad one is left for the compiler to report.
    pub(crate) fn of_seconds(seconds: impl Seconds) -> Self {
        match seconds.nanoseconds() {
            Some(length) if length < time::NEVER => Self::typed(Typed::Length(length)),
            Some(_) => format!("{}s", seconds.duration().unwrap_or_default().as_secs()).into(),
            None => "-1".into(),
        }
    }

    /// The length that it spells, or `None` if it is not a number with an optional unit.
    pub(crate) fn length(&self) -> Option<Result<Nanos, Diagnostic>> {
        match self.0 {
            Form::Typed(Typed::Length(length), _) => Some(Ok(length)),
            _ => time::literal(self),
        }
    }

    pub(crate) fn is_closure(&self) -> bool {
        matches!(self.0, Form::Typed(Typed::Closure(_), _))
    }

    /// The name of the closure that it asks, if it is a guard that does only that.
    pub(crate) fn called_closure(&self) -> Option<Self> {
        if let Form::Typed(Typed::Call(closure), _) = self.0 { Some(closure.name()) } else { None }
    }

    /// A problem with this text.
    pub(crate) fn problem(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.place())
    }

    /// The part of this text in these bytes, with a place of its own if the file spells it as is.
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        let count = |text: &str| text.chars().count() as u32;
        let (before, words) = (&self[..bytes.start], &self[bytes]);
        let place = self.place().map(|place| match place.width == count(self) {
            true => Place { column: place.column + count(before), width: count(words), ..place },
            false => place,
        });
        Self::new(words, place)
    }

    /// The last `length` bytes, without the spaces around them.
    pub(crate) fn tail(&self, length: usize) -> Self {
        let tail = self[self.len() - length..].trim_start();
        let start = self.len() - tail.len();
        self.part(start..start + tail.trim_end().len())
    }

    fn typed(typed: Typed) -> Self {
        Self(Form::Typed(typed, OnceLock::new()))
    }
}

impl Closure {
    pub fn name(self) -> Text {
        Text::typed(Typed::Closure(self))
    }

    pub fn call(self) -> Text {
        Text::typed(Typed::Call(self))
    }

    /// Leaves out the closures' numbers and lines, which an unrelated change to the game would move.
    pub fn unnumbered(text: &str) -> String {
        let is_digit = |c: char| c.is_ascii_digit();
        let mut pieces = text.split(CLOSURE);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let rest = piece.trim_start_matches(is_digit);
            let line = rest.strip_prefix(AT_LINE);
            text + CLOSURE + line.map_or(rest, |line| line.trim_start_matches(is_digit))
        })
    }
}

/// Words that a chart reads back as the same thing.
impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Length(length) => {
                let digits = format!("{}.{:09}", length / time::SECOND, length % time::SECOND);
                write!(f, "{}s", digits.trim_end_matches('0').trim_end_matches('.'))
            }
            Self::Closure(Closure { number, line }) => {
                write!(f, "{CLOSURE}{number}{AT_LINE}{line}")
            }
            Self::Call(closure) => write!(f, "{}()", Self::Closure(closure)),
        }
    }
}

impl Default for Text {
    #[inline]
    fn default() -> Self {
        Self(Form::Words(SmolStr::default(), None))
    }
}

impl<N: Name> From<N> for Text {
    #[inline]
    fn from(name: N) -> Self {
        Self::new(name.name(), None)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Words(own, _), Form::Words(other, _)) => own == other,
            (Form::Typed(own, _), Form::Typed(other, _)) => own == other,
            _ => self.has_words_of(other),
        }
    }
}

/// With its place, which `why` and errors show.
#[cfg(feature = "embed")]
impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.as_str(), self.place()).serialize(serializer)
    }
}

#[cfg(feature = "embed")]
impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(String, Option<Place>)>::deserialize(deserializer)
            .map(|(words, place)| Self::new(words, place))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
