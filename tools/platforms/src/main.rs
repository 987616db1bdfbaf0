//! Reads charts with `---` between them, and prints a line of checksums for each. See `tools/platforms.sh`.

mod runs;
#[cfg(target_family = "wasm")]
mod web;

fn main() -> std::io::Result<()> {
    print!("{}", runs::report(&std::io::read_to_string(std::io::stdin())?));
    Ok(())
}
