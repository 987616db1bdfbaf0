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
        ("brain.onnx", &unknown_operator, "a, a, a, a", "`Zork` of the domain `ai.onnx`"),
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
        assert_eq!(alone, together);
    }
}

const OPERATORS: &[u8] = include_bytes!("operators/model.onnx");

/// `tools/operator_fixture.py` wrote both files.
#[test]
fn each_operator_gives_what_the_reference_evaluator_gives() {
    let mut lines = include_str!("operators/expected.txt").lines().map(|line| {
        let (name, numbers) = line.split_once(' ').unwrap();
        (name, numbers.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<f32>>())
    });
    let network = Network::from_bytes(OPERATORS.to_vec()).unwrap();
    let mut scores = vec![0.0; 2 * network.shape().1];
    network.score(&lines.next().unwrap().1, &mut scores);
    let mut rows: Vec<_> = scores.chunks(network.shape().1).map(<[f32]>::iter).collect();
    for (name, expected) in lines {
        let found: Vec<f32> =
            rows.iter_mut().flat_map(|row| row.take(expected.len() / 2)).copied().collect();
        let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-5 * b.abs().max(1.0);
        assert!(found.iter().zip(&expected).all(is_close), "{name}: {found:?}, not {expected:?}");
    }
    assert!(rows[0].next().is_none());
}

#[test]
fn a_damaged_model_is_refused_or_runs() {
    let mut random = fastrand::Rng::with_seed(1);
    let refused = (0..300).filter(|_| {
        let mut bytes = OPERATORS.to_vec();
        bytes[random.usize(..OPERATORS.len())] ^= 1 << random.u8(..4);
        Network::from_bytes(bytes).is_err()
    });
    assert!((1..300).contains(&refused.count()));
}
