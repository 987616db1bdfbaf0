//! The server, as the page sees it. The page's own tests are in `../browser`.

mod attached;
mod editing;
mod page;
mod playing;
mod random;
