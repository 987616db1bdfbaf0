//! Files that others wrote, in the folder that `DEMEANOR_CORPUS` names. Without it they are ignored.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use demeanor::Machine;
use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

type Check = fn(&Path) -> Result<(), Failed>;

fn main() {
    let suites: [(&str, &str, usize, Check); 2] = [
        ("scxml/runs", "scxml", 124, runs_as_expected),
        ("scxml/refused", "scxml", 17, is_refused_by_line),
    ];
    let mut trials = Vec::new();
    for (folder, extension, count, check) in suites {
        let Some(corpus) = std::env::var_os("DEMEANOR_CORPUS").map(PathBuf::from) else {
            trials.push(
                Trial::test(folder, || Err("set DEMEANOR_CORPUS".into())).with_ignored_flag(true),
            );
            continue;
        };
        let files = files_in(&corpus.join(folder), extension);
        assert!(files.len() >= count, "{folder} should hold {count} files");
        trials.extend(files.into_iter().map(|file| {
            Trial::test(file.strip_prefix(&corpus).unwrap().display().to_string(), move || {
                check(&file)
            })
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn files_in(path: &Path, extension: &str) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => {
            entries.flat_map(|entry| files_in(&entry.unwrap().path(), extension)).collect()
        }
        Err(_) => path
            .extension()
            .filter(|found| *found == extension)
            .map(|_| path.to_owned())
            .into_iter()
            .collect(),
    }
}

fn runs_as_expected(file: &Path) -> Result<(), Failed> {
    let mut machine = Machine::new(demeanor_formats::load(file)?);
    machine.start(&mut ())?;
    let Ok(script) = fs::read_to_string(file.with_extension("json")) else {
        machine.tick(5.0, &mut ())?;
        return is_in(&machine, &serde_json::json!(["pass"]));
    };
    let script: Value = serde_json::from_str(&script)?;
    is_in(&machine, &script["initialConfiguration"])?;
    for step in script["events"].as_array().unwrap() {
        machine.tick(Duration::from_millis(step["after"].as_u64().unwrap_or(0)), &mut ())?;
        machine.offer(step["event"]["name"].as_str().unwrap(), &mut ())?;
        is_in(&machine, &step["nextConfiguration"])?;
    }
    Ok(())
}

fn is_in(machine: &Machine, expected: &Value) -> Result<(), Failed> {
    let expected: BTreeSet<&str> =
        expected.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let leaves: BTreeSet<&str> = machine.leaves().map(|leaf| leaf.name()).collect();
    if leaves == expected {
        Ok(())
    } else {
        Err(format!("expected {expected:?}, found {leaves:?}").into())
    }
}

fn is_refused_by_line(file: &Path) -> Result<(), Failed> {
    let error = demeanor_formats::load(file).err().ok_or("it should be refused")?;
    let names_a_feature = |problem: &demeanor::Diagnostic| {
        problem.place.is_some() && problem.message.ends_with("is not supported")
    };
    if error.diagnostics().iter().all(names_a_feature) { Ok(()) } else { Err(error.into()) }
}
