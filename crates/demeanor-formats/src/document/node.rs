//! A parsed value that knows its place.

use std::rc::Rc;

use demeanor::{Diagnostic, Place, def::Text};

#[derive(Clone)]
pub(crate) struct Node {
    pub place: Option<Place>,
    pub content: Content,
}

/// Children are shared, so that an alias costs nothing until it is read.
#[derive(Clone)]
pub(crate) enum Content {
    /// `is_bare` if it has no quotes, so that it may be a number, a bool or null.
    Scalar {
        text: Rc<str>,
        is_bare: bool,
    },
    List(Rc<[Node]>),
    Map(Rc<[(Text, Node)]>),
}

impl Node {
    pub fn new(content: Content) -> Self {
        Self { place: None, content }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, is_bare: true } if ["", "~", "null", "Null", "NULL"].contains(&&**text))
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Scalar { text, .. } = &self.content { Some(text) } else { None }
    }

    /// A list's items. Anything else is a list of one, or of none if it is null.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn pairs(&self) -> &[(Text, Self)] {
        if let Content::Map(pairs) = &self.content { pairs } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs().iter().find(|(other, _)| other.as_str() == key).map(|(_, value)| value)
    }

    /// Whether two nodes have the same words in the same shape.
    pub fn says(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Scalar { text: a, .. }, Content::Scalar { text: b, .. }) => a == b,
            (Content::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.says(b))
            }
            (Content::Map(a), Content::Map(b)) => {
                a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.0 == b.0 && a.1.says(&b.1))
            }
            _ => false,
        }
    }

    /// The same node with all of it at one place.
    pub fn at(&self, place: Option<Place>) -> Self {
        let content = match &self.content {
            Content::Scalar { .. } => self.content.clone(),
            Content::List(items) => {
                Content::List(items.iter().map(|item| item.at(place)).collect())
            }
            Content::Map(pairs) => Content::Map(
                pairs
                    .iter()
                    .map(|(key, it)| (Text::new(key.as_str(), place), it.at(place)))
                    .collect(),
            ),
        };
        Self { place, content }
    }

    pub fn problem(&self, expected: &str) -> Diagnostic {
        let found = match &self.content {
            _ if self.is_null() => "nothing".to_owned(),
            Content::Scalar { text, .. } => {
                format!("`{}`", text.chars().take(40).collect::<String>())
            }
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "keys".to_owned(),
        };
        Diagnostic::new(format!("expected {expected}, found {found}")).at(self.place)
    }
}
