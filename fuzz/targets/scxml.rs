//! SCXML documents.
#![no_main]

use demeanor_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| demeanor_fuzz::read(bytes, Format::Scxml));
