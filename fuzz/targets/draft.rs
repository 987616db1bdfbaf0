//! The editor's changes to any text: each is refused, or says what was meant.
#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use demeanor_formats::tooling::Draft;
use fastrand::Rng;
use serde_json::{Value, json};

/// Nothing, `{}` and `[]` say the same.
fn plain(value: &Value) -> Value {
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().map(plain).collect(),
        Value::Object(pairs) if !pairs.is_empty() => {
            pairs.iter().map(|(key, it)| (key, plain(it))).collect()
        }
        Value::String(_) => value.clone(),
        _ => Value::Null,
    }
}

fn change(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let mut paths = Vec::new();
    draft.for_each_entry(&mut |path, _, _| paths.push(path.to_vec()));
    let (path, other) = (rng.choice(&paths)?, rng.choice(&paths)?);
    let word = rng.choice([
        "x",
        "a: b",
        "# c",
        "待机",
        "1.0",
        "null",
        "it's \"so\"",
        "a\nb",
        "[",
        "*a",
        " ",
    ])?;
    match rng.u8(..5) {
        0 => {
            let value = rng.choice([
                json!(word),
                json!([word, { word: word }]),
                json!({ "states": { word: null } }),
            ])?;
            draft.set(path, &value);
            assert_eq!(draft.get(path).as_ref().map(plain), Some(plain(&value)));
        }
        1 => drop(draft.remove(path)),
        2 => draft.rename(path, &format!("{word}{}", rng.u32(..))),
        3 => draft.take_away(path),
        _ => {
            let entry = draft.remove(path)?;
            draft.insert(&other[..other.len() - 1], rng.usize(..3), entry);
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut draft) = Draft::read(text) else { return };
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let rng = &mut Rng::with_seed(hasher.finish());
    for _ in 0..3 {
        change(&mut draft, rng);
        let Ok((written, again)) = draft.write() else { return };
        // An alias follows its anchor.
        assert!(text.contains('*') || plain(&again.value()) == plain(&draft.value()), "{written}");
        draft = again;
    }
});
