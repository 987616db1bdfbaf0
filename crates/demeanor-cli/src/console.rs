//! Standard output and standard error. Colours are dropped where they are not wanted.

use std::io::{ErrorKind, Write};

pub fn print(text: &str) {
    let mut out = anstream::stdout();
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // A reader that has seen enough, such as `head`, is no failure.
        let is_closed = error.kind() == ErrorKind::BrokenPipe;
        if !is_closed {
            report(&format!("error: cannot write the output: {error}"));
        }
        std::process::exit(i32::from(!is_closed));
    }
}

pub fn report(text: &str) {
    // With standard error gone there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{text}\n");
}

/// Keeps a name from steering the terminal.
pub fn harmless(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
