//! `demeanor play` and `demeanor edit`.

use std::path::{Path, PathBuf};

use demeanor::Diagnostic;
use demeanor_formats::{FileError, Format};
use demeanor_inspect::{
    Inspector,
    tooling::{Opening, Player},
};

use crate::{
    console,
    input::{Input, Reader},
};

#[derive(clap::Args)]
pub struct Options {
    /// The chart file, which is reloaded whenever it or one of its files is saved
    chart: PathBuf,
    /// The port on 127.0.0.1, or 0 for any; by default 7414, or any if that is busy
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, without opening a browser
    #[arg(long)]
    no_open: bool,
    /// The seed of the machine's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    reader: Reader,
}

/// Returns only if it cannot start.
pub fn play(options: &Options, may_write: bool) -> Result<bool, FileError> {
    let Options { chart: path, port, no_open, seed, reader } = options;
    let inspector = match port.map_or_else(Inspector::on_usual_port, Inspector::on_port) {
        Ok(inspector) => inspector,
        Err(error) => {
            console::report(&format!("error: {error}"));
            return Ok(false);
        }
    };
    if may_write && path.symlink_metadata().is_err() {
        start_chart(path)?;
    }
    // This shows the reader's warnings.
    reader.read(path)?;
    let read = Input::def_of;
    let opening = Opening { path: path.clone(), options: reader.options(), read, may_write };
    let player = Player::new(&inspector, opening, *seed)?;

    let name = if may_write { "editor" } else { "inspector" };
    console::print(&format!("The {name} is at {}\nPress Ctrl-C to stop it.\n", inspector.url()));
    if !no_open && open::that_detached(inspector.one_time_url()).is_err() {
        console::report("warning: no browser could be opened; open the address yourself");
    }
    player.run()
}

fn start_chart(path: &Path) -> Result<(), FileError> {
    let text = match Format::of(path)? {
        Format::Yaml => "states:\n  idle:\n",
        Format::Json => "{\n  \"states\": {\n    \"idle\": {}\n  }\n}\n",
        _ => {
            let problem = Diagnostic::new("the file is not there")
                .help("a new chart ends in `.yaml` or `.json`");
            return Err(FileError::about(path, problem));
        }
    };
    demeanor_formats::write_atomically(path, text)
}
