//! A model that others exported, in the folder that `DEMEANOR_CORPUS` names.

use std::path::Path;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let corpus = std::env::var_os("DEMEANOR_CORPUS");
    let is_ignored = corpus.is_none();
    let trial = Trial::test("an_ml_agents_export_is_refused_because_it_samples", move || {
        let path = Path::new(&corpus.ok_or("set DEMEANOR_CORPUS")?).join("onnx/Volleyball.onnx");
        let problem =
            demeanor_onnx::Network::open(path).err().ok_or("it should be refused")?.to_string();
        if problem.contains("samples inside the graph") { Ok(()) } else { Err(problem.into()) }
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(is_ignored)]).exit();
}
