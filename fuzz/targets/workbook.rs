//! State tables in Excel workbooks.
#![no_main]

use std::io::{Cursor, Write};

use demeanor_formats::Format;
use zip::{ZipWriter, write::SimpleFileOptions};

const PARTS: [&str; 6] = [
    "_rels/.rels",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
    "xl/worksheets/sheet1.xml",
];

// The input has a line for each part, since a change to a packed workbook only breaks its checksum.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut workbook = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in PARTS.iter().zip(bytes.splitn(PARTS.len(), |&byte| byte == b'\n')) {
        workbook.start_file(name, SimpleFileOptions::default()).expect("the name is new");
        workbook.write_all(part).expect("it is written to memory");
    }
    let packed = workbook.finish().expect("it is written to memory");
    demeanor_fuzz::read(packed.get_ref(), Format::Xlsx);
});
