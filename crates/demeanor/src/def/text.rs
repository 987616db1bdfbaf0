use std::{fmt, ops::Deref, ops::Range};

use crate::{
    error::{Diagnostic, Place},
    name::Name,
    time::Seconds,
};

/// Words from a chart, and where they stand in its file. Two texts are equal if their words are.
#[derive(Clone, Default)]
pub struct Text {
    words: String,
    place: Option<Place>,
}

impl Text {
    /// Text that was read at this place.
    pub fn new(words: impl Into<String>, place: impl Into<Option<Place>>) -> Self {
        Self { words: words.into(), place: place.into() }
    }

    /// The words.
    pub fn as_str(&self) -> &str {
        &self.words
    }

    /// Where they were read.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// A duration that a chart reads back exactly. A bad one is left for the compiler to report.
    pub(crate) fn of_seconds(seconds: impl Seconds) -> Self {
        let words = seconds.duration().map_or("-1".to_owned(), |length| {
            let digits = format!("{}.{:09}", length.as_secs(), length.subsec_nanos());
            format!("{}s", digits.trim_end_matches('0').trim_end_matches('.'))
        });
        Self::new(words, None)
    }

    /// A problem with this text.
    pub(crate) fn problem(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.place)
    }

    /// The part of this text in these bytes, with a place of its own if the file spells it as is.
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        let count = |text: &str| text.chars().count() as u32;
        let (before, words) = (&self.words[..bytes.start], &self.words[bytes]);
        let place = self.place.map(|place| match place.width == count(&self.words) {
            true => Place { column: place.column + count(before), width: count(words), ..place },
            false => place,
        });
        Self::new(words, place)
    }

    /// The last `length` bytes, without the spaces around them.
    pub(crate) fn tail(&self, length: usize) -> Self {
        let tail = self.words[self.len() - length..].trim_start();
        let start = self.len() - tail.len();
        self.part(start..start + tail.trim_end().len())
    }
}

impl<N: Name> From<N> for Text {
    fn from(name: N) -> Self {
        Self::new(name.name(), None)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.words
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.words, f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.words, f)
    }
}
