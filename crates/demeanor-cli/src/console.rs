//! Standard output and standard error. Colours are dropped where they are not wanted.

use std::{
    io::{ErrorKind, Write},
    sync::atomic::{AtomicBool, Ordering},
};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

pub fn print(text: &str) {
    let mut out = anstream::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => {}
        // A reader such as `head` has seen enough. The work goes on, since it decides the status.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed)
        }
        Err(error) => {
            report(&format!("error: cannot write the output: {error}"));
            std::process::exit(1);
        }
    }
}

/// Whether nothing reads the output any more.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn report(text: &str) {
    // With standard error gone there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{text}\n");
}

/// Keeps a name from steering the terminal.
pub fn harmless(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
