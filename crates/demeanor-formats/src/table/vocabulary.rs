//! Words that people put in a cell, and that are no names.

use crate::characters::all_narrow;

/// Words between spaces, each [`squeezed`].
pub(super) struct Words(pub &'static str);

/// A cell that only says that it is empty, whatever the table declares.
pub(super) const BLANK: [&str; 13] =
    ["-", "--", "---", "–", "—", "——", "－", "/", "／", "n/a", "N/A", "无", "無"];
pub(super) const NOTHING: Words = Words(
    "none (none) <none> nothing null nil nan na n.a. n/a noaction noop nocondition noguard noevent ε ∅ ø 没有 沒有 无动作 無動作 无条件 無條件 (无) (無) なし",
);
pub(super) const PLACEHOLDER: Words = Words(
    "tbd tba tbc todo t.b.d. (tbd) fixme xxx ? ?? ??? .. ... .... ditto \" '' 〃 ↑ ^ 同上 待定 未定 待补充 待補充",
);
pub(super) const DITTO: Words = Words("ditto same sameasabove \" '' 〃 ↑ ^ 同上");
pub(super) const ROOT: Words = Words(
    "* ** any anystate (any) <any> [any] (anystate) [anystate] all allstates everystate global 任意 任意状态 任意狀態 任何状态 任何狀態 所有状态 所有狀態 全部 全局",
);
pub(super) const STAY: Words = Words(
    "same samestate (same) self itself stay stays nochange unchanged notransition ignore ignored = 不变 不變 保持 保持不变 保持不變 自身 忽略",
);
pub(super) const GO_BACK: Words =
    Words("previous previousstate prevstate laststate 上一状态 上一狀態 上一个状态");
pub(super) const ALWAYS: Words = Words(
    "else otherwise always default immediately unconditional 否则 否則 总是 總是 立即 默认 默認",
);
pub(super) const ANY_EVENT: Words = Words("any anyevent (any) 任意 任意事件 任何事件");
pub(super) const YES: Words = Words("true yes y x 1 ✓ ✔ ✅ ☑ √ 是 wahr vrai verdadero");
pub(super) const NO: Words = Words("false no n 0 ✗ ✘ ❌ ☐ 否 falsch faux falso");

/// What a footer is, or starts with before a number or a sign.
const FOOTERS: Words = Words(
    "total totals subtotal grandtotal totalstates totalrows totaltransitions sum count note notes nb remark remarks legend key page author version source updated lastupdated lastmodified exported generated copyright todo endoftable endoffile 合计 合計 总计 總計 小计 小計 共 注 註 备注 備註 说明 說明",
);

impl Words {
    pub fn have(&self, text: &str) -> bool {
        const LONGEST: usize = 64;
        text.len() <= LONGEST && {
            let word = squeezed(text);
            self.0.split(' ').any(|it| it == word)
        }
    }
}

/// In ASCII and lower case, without what parts its words.
pub(super) fn squeezed(text: &str) -> String {
    all_narrow(text).to_lowercase().replace(|c: char| c.is_whitespace() || "-_".contains(c), "")
}

/// A bool as people tick it, or as a spreadsheet translates it.
pub(super) fn flag(text: &str) -> Option<bool> {
    if YES.have(text) { Some(true) } else { NO.have(text).then_some(false) }
}

/// What a spreadsheet shows where a formula fails, in any of its languages.
pub(super) fn is_error_value(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else {
        return text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    };
    let is_shouted = rest.chars().any(char::is_uppercase)
        && !rest.contains(|c: char| c.is_lowercase() || c == ' ');
    ["N/A", "n/a", "NV", "N/D", "N/B", "Н/Д"].contains(&rest)
        || is_shouted && rest.ends_with(['!', '?'])
}

/// Whether a row that starts with this is a remark, or was struck out as a programmer does it.
pub(super) fn starts_a_remark(text: &str) -> bool {
    let narrow = all_narrow(text);
    let marks = ["#", "//", "/*", "-- ", "```", "~~~", "<!--", "※"];
    marks.iter().any(|mark| narrow.starts_with(mark)) && !is_error_value(text)
}

/// `Total`, `Total: 3`, `Page 1 of 2`, `Note: draft` or `Exported from …`.
pub(super) fn is_footer(text: &str) -> bool {
    let text = all_narrow(text).to_lowercase();
    let (label, rest) = text.split_at(text.find([':', '(', '=']).unwrap_or(text.len()));
    let openings =
        ["generated ", "exported ", "created by ", "last updated", "copyright ", "©", "page "];
    let (words, count) =
        label.split_at(label.find(|c: char| c.is_ascii_digit()).unwrap_or(label.len()));
    let is_count = !count.is_empty()
        && (FOOTERS.have(words) && (words.ends_with(' ') || !words.is_ascii())
            || words.is_empty()
                && [" rows", " states", " transitions"].iter().any(|it| count.ends_with(it)));
    let is_label =
        FOOTERS.have(label) && (!rest.is_empty() || !["key", "source", "page"].contains(&label));
    is_label
        || is_count
        || text.split(' ').count() > 2 && openings.iter().any(|it| text.starts_with(it))
}

/// `Legend` or `Notes:`, whose text is in the rows below.
pub(super) fn is_caption(text: &str) -> bool {
    FOOTERS.have(text.trim_end_matches([':', '：']))
}

/// `--- Combat ---`, `(draft)`, `【战斗】` or `* see above`.
pub(super) fn is_decorated(text: &str) -> bool {
    let text = all_narrow(text);
    let pairs = [
        ("(", ")"),
        ("[", "]"),
        ("--", ""),
        ("==", ""),
        ("**", ""),
        ("* ", ""),
        ("—", ""),
        ("__", "__"),
    ];
    pairs.iter().any(|(open, close)| text.starts_with(open) && text.ends_with(close))
}
