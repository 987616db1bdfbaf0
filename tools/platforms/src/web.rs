//! The C interface through which Node passes text, a character at a time.

#![allow(unsafe_code, reason = "an export needs its plain name")]

use std::{cell::RefCell, collections::VecDeque};

thread_local! {
    static TEXT: RefCell<VecDeque<char>> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn put(letter: u32) {
    TEXT.with_borrow_mut(|text| text.extend(char::from_u32(letter)));
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    let charts: String = TEXT.take().into_iter().collect();
    TEXT.set(crate::runs::report(&charts).chars().collect());
}

/// It is 0 at the end.
#[unsafe(no_mangle)]
extern "C" fn take() -> u32 {
    TEXT.with_borrow_mut(VecDeque::pop_front).map_or(0, u32::from)
}
