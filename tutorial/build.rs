//! Makes a test of each block of Rust in the tutorial, with the chart files as they are at that step.

use std::{collections::BTreeMap, env, fs, io, path::PathBuf};

const PAGE: &str = "../docs/tutorial.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PAGE}");
    let (page, out) =
        (fs::read_to_string(PAGE)?, PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()));
    let (mut files, mut above_main, mut tests) = (BTreeMap::new(), "", String::new());
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    for (number, (language, block)) in blocks.enumerate() {
        if language.trim() == "yaml" {
            files.insert(block.lines().next().unwrap_or_default().trim_start_matches("# "), block);
        } else if let ("rust", Some(main)) = (language.trim(), block.find("fn main")) {
            // A block that starts with `main` keeps the rest of the one before.
            above_main = if main > 0 { &block[..main] } else { above_main };
            let (mut code, folder) =
                (format!("{above_main}{}", &block[main..]), out.join(number.to_string()));
            fs::create_dir_all(&folder)?;
            for (name, text) in &files {
                fs::write(folder.join(name), text)?;
                code = code.replace(&format!("{name:?}"), &format!("{:?}", folder.join(name)));
            }
            tests += &format!(
                "mod block_{number} {{\n{}}}\n",
                code.replace("fn main", "#[test]\nfn main")
            );
        }
    }
    fs::write(out.join("steps.rs"), tests)
}
