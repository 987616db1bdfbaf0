//! Models that do not fit are errors at load.

use std::fs;

use demeanor::Policy;
use demeanor_onnx::Network;

const MODEL: &[u8] = include_bytes!("../../../charts/duelist.onnx");

#[test]
fn a_missing_or_broken_file_a_wrong_shape_and_an_unknown_operator_are_errors_at_load() {
    let mut unknown_operator = MODEL.to_vec();
    let at = MODEL.windows(4).position(|name| name == b"Tanh").unwrap();
    unknown_operator[at..at + 4].copy_from_slice(b"Zork");
    let cases: [(&str, &[u8], &str, &str); 5] = [
        ("other.onnx", MODEL, "a, a, a, a", "relative to the chart"),
        ("brain.onnx", &MODEL[..MODEL.len() / 2], "a, a, a, a", "cannot use the model"),
        ("brain.onnx", b"", "a, a, a, a", "cannot use the model"),
        ("brain.onnx", &unknown_operator, "a, a, a, a", "Zork"),
        ("brain.onnx", MODEL, "a, a", "reads 4 inputs and scores 3 options"),
    ];
    for (name, bytes, inputs, complaint) in cases {
        let folder = tempfile::tempdir().unwrap();
        let pick = format!(
            "{{ on: e, pick: {{ model: brain.onnx, inputs: [{inputs}] }}, among: [{{ to: s }}, {{ to: s }}, {{ to: s }}] }}"
        );
        fs::write(
            folder.path().join("chart.yaml"),
            format!("params: {{ a: 0 }}\nstates: {{ s: }}\ntransitions: [{pick}]"),
        )
        .unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let problem =
            demeanor_onnx::load(folder.path().join("chart.yaml")).unwrap_err().diagnostics()[0]
                .to_string();
        assert!(problem.starts_with("3:") && problem.contains(complaint), "{problem}");
    }
}

#[test]
fn a_batch_gets_the_scores_that_its_rows_get_alone() {
    let network = Network::from_bytes(MODEL.to_vec()).unwrap();
    let inputs: Vec<f32> = (0..400).map(|n| (n * 7 % 11) as f32).collect();
    let mut together = [0.0; 300];
    network.score(&inputs, &mut together);
    for (row, together) in inputs.chunks(4).zip(together.chunks(3)) {
        let mut alone = [0.0; 3];
        network.score(row, &mut alone);
        assert!(
            alone.iter().zip(together).all(|(a, b)| (a - b).abs() < 1e-4),
            "{alone:?} {together:?}"
        );
    }
}
