//! Prints the public API in a file of rustdoc's JSON, one item on each line.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("name a file of rustdoc's JSON")?;
    // `Send` and `Sync` are promises too. The other implied traits would only bury them.
    let is_noise = |line: &String| {
        ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"]
            .iter()
            .any(|it| line.contains(&format!("{it} for ")))
    };
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    api.items()
        .map(ToString::to_string)
        .filter(|line| !is_noise(line))
        .for_each(|line| println!("{line}"));
    Ok(())
}
