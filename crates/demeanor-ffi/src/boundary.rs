//! Turns errors and panics into statuses, and pointers into references.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use demeanor::ErrorKind;
use demeanor_formats::FileError;

use crate::DmStatus;

pub(crate) struct Failure(pub DmStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
    static TEXT: RefCell<CString> = RefCell::default();
}

/// Why this thread's latest failed call failed. It is valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn dm_error() -> *const c_char {
    ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn dm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

pub(crate) fn guarded(call: impl FnOnce() -> Result) -> DmStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let reason = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure(
            DmStatus::Internal,
            format!("a fault in Demeanor: {}", reason.unwrap_or("unknown")),
        ))
    });
    let Err(Failure(status, reason)) = outcome else { return DmStatus::Ok };
    _ = ERROR.try_with(|error| error.replace(c_string(&reason)));
    status
}

impl From<demeanor::Error> for Failure {
    fn from(error: demeanor::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::UnknownName => DmStatus::UnknownName,
            ErrorKind::InvalidValue => DmStatus::InvalidValue,
            ErrorKind::InvalidSave => DmStatus::InvalidSave,
            ErrorKind::EndlessLoop => DmStatus::EndlessLoop,
            ErrorKind::QueueFull => DmStatus::QueueFull,
            ErrorKind::InvalidChart => DmStatus::InvalidChart,
            _ => DmStatus::Internal,
        };
        Self(status, error.to_string())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self(DmStatus::InvalidChart, error.to_string())
    }
}

pub(crate) fn bad_argument(reason: &str) -> Failure {
    Failure(DmStatus::BadArgument, reason.to_owned())
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) unsafe fn optional_text<'a>(text: *const c_char) -> Result<Option<&'a str>> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| bad_argument("text is not UTF-8"))
}

pub(crate) unsafe fn text<'a>(text: *const c_char) -> Result<&'a str> {
    unsafe { optional_text(text) }?.ok_or_else(|| bad_argument("text is null"))
}

pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null()
            || !first.is_aligned()
            || count > isize::MAX as usize / size_of::<T>() =>
        {
            Err(bad_argument("an array is null, misaligned or too long"))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// A caller that does not want a result passes null.
pub(crate) unsafe fn give<T>(out: *mut T, value: T) -> Result {
    if !out.is_null() {
        unsafe { out.write_unaligned(value) };
    }
    Ok(())
}

/// The text lives until this thread is next given any.
pub(crate) unsafe fn give_text(out: *mut *const c_char, text: &str) -> Result {
    if !out.is_null() {
        TEXT.set(c_string(text));
    }
    unsafe { give(out, TEXT.with_borrow(|text| text.as_ptr())) }
}

pub(crate) unsafe fn give_lines(out: *mut *const c_char, lines: &[impl ToString]) -> Result {
    unsafe { give_text(out, &lines.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")) }
}

/// Writes as many items as fit, and counts all.
pub(crate) unsafe fn give_all<T>(
    out: *mut T,
    capacity: usize,
    count: *mut usize,
    items: impl Iterator<Item = T>,
) -> Result {
    let mut total = 0;
    for item in items {
        if total < capacity && !out.is_null() {
            unsafe { give(out.add(total), item) }?;
        }
        total += 1;
    }
    unsafe { give(count, total) }
}

/// No call is known to panic, so this is tested from inside.
#[test]
fn a_panic_becomes_a_status_with_its_message() {
    assert_eq!(guarded(|| panic!("oops")), DmStatus::Internal);
    assert_eq!(unsafe { CStr::from_ptr(dm_error()) }, c"a fault in Demeanor: oops");
}
