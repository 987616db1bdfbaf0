//! Turns a file's bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use demeanor::{Diagnostic, Place};
use encoding_rs::{BIG5, DecoderResult, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

pub(crate) struct Decoded {
    /// As far as it could be read.
    pub text: String,
    /// A warning if the encoding was a guess, or an error if the text broke off.
    pub outcome: Result<Option<Diagnostic>, Diagnostic>,
}

/// `is_familiar` says whether a text has the words that such a file should have, which decides
/// where statistics on a tiny file would not.
pub(crate) fn decode(
    bytes: &[u8],
    label: Option<&str>,
    is_familiar: impl Fn(&str) -> bool,
) -> Decoded {
    let asked =
        label.map(|label| Encoding::for_label_no_replacement(label.as_bytes()).ok_or(label));
    let (encoding, mark) = match (Encoding::for_bom(bytes), asked, bytes) {
        (_, Some(Err(label)), _) => {
            let known = ["utf-8", "utf-16", "gbk", "big5", "shift_jis", "windows-1252"];
            return Decoded {
                text: String::new(),
                outcome: Err(Diagnostic::unknown("encoding", label, known)),
            };
        }
        (Some(marked), ..) => marked,
        (_, Some(Ok(asked)), _) => (asked, 0),
        _ if let Some(wide) = utf_16(bytes) => (wide, 0),
        _ if is_mostly_utf_8(bytes) => (UTF_8, 0),
        _ => return guess(bytes, is_familiar),
    };
    read(&bytes[mark..], encoding)
}

/// Spaces, commas and line ends give UTF-16 its zero bytes, all on one side.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side: usize| bytes.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let is_wide = even.max(odd) * 32 > bytes.len();
    is_wide.then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// A stray byte in UTF-8 is an error to show, and no reason to misread the rest.
fn is_mostly_utf_8(bytes: &[u8]) -> bool {
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        (
            good + chunk.valid().chars().filter(|c| !c.is_ascii()).count(),
            bad + chunk.invalid().len(),
        )
    });
    good >= 4 * bad
}

fn guess(bytes: &[u8], is_familiar: impl Fn(&str) -> bool) -> Decoded {
    let mut chinese = [GBK, BIG5].into_iter().map(|encoding| read(bytes, encoding));
    if let Some(familiar) = chinese.find(|it| it.outcome.is_ok() && is_familiar(&it.text)) {
        return familiar;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(None, Utf8Detection::Deny);
    let Decoded { text, outcome } = read(bytes, encoding);
    let warning =
        Diagnostic::new(format!("the file is not UTF-8, and was read as {}", encoding.name()));
    let warning = warning.help("if names look wrong, save it as UTF-8 or give `--encoding`");
    Decoded { text, outcome: outcome.map(|_| Some(warning)) }
}

fn read(bytes: &[u8], encoding: &'static Encoding) -> Decoded {
    let mut text = String::with_capacity(bytes.len() * 3 + 16);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let outcome = match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(None),
        _ => {
            let column = text.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1;
            let end = Place { line: text.matches('\n').count() as u32 + 1, column, width: 1 };
            let problem = Diagnostic::new(format!("this is not {} text", encoding.name()));
            Err(problem.at(end).help("save the file as UTF-8, or give `--encoding`"))
        }
    };
    Decoded { text, outcome }
}
