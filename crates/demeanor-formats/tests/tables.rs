//! State tables, as people make them and as spreadsheets save them.

use demeanor::{Chart, ChartDef};
use demeanor_formats::{Format, ReadOptions, Source};
use rust_xlsxwriter::{ExcelDateTime, Format as Style, Formula, Workbook};

const TABLE: &str =
    "state,on,if,do,to,after\nidle,,dist < 2.5,,rush,\n,,,yawn,,0.5\nrush,stop,not angry,,idle,\n";

const CHART: &str = "
params: { dist: 0.0, angry: false }
states:
  idle: { transitions: [{ if: dist < 2.5, to: rush }, { after: 0.5, do: yawn }] }
  rush: { transitions: [{ on: stop, if: not angry, to: idle }] }";

fn yaml(text: &str) -> ChartDef {
    Source::new("test.yaml", text).def(Format::Yaml).unwrap()
}

/// The chart without its warnings, and those.
fn read(bytes: impl AsRef<[u8]>) -> (ChartDef, Vec<String>) {
    let mut def = Source::decode("test.csv", bytes.as_ref()).unwrap().def(Format::Csv).unwrap();
    Chart::new(def.clone()).unwrap();
    let warnings = def.warnings.drain(..).map(|warning| warning.message).collect();
    (def, warnings)
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Source::decode("test.csv", bytes.as_ref())
        .and_then(|it| it.chart(Format::Csv))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let european = TABLE.replace(',', ";").replace('.', ",");
    let utf_16: Vec<u8> = format!("\u{feff}{}", TABLE.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        TABLE.to_owned(),
        format!("\u{feff}{}", TABLE.replace('\n', "\r\n")),
        format!("sep=;\n{european}"),
        european.replace(';', "\t"),
        TABLE.replace("dist < 2.5", "\"dist < 2,5\""),
        format!("Enemy, draft 2\n\n,,,,,\n{}\n,,,,,\n\n", TABLE.replace("\nrush", "\n\nrush")),
        TABLE.replace(',', " ,\u{a0}").replace("\n", ",,\n"),
        TABLE.replace("state,on,if,do,to,after", "State,EVENT,Condition,Action,Next State,After"),
        TABLE.replace(",on,", ",Events,"),
        TABLE
            .replace(",on,", ",Input,")
            .replace("< 2.5", "＜ ２．５")
            .replace("rush,\n", "rush,n/a\n"),
        TABLE
            .replace(",,,yawn,,0.5", ",after 0.5,,yawn,,")
            .replace("stop,not angry", "stop [not angry],"),
        TABLE.replace("state,on,if,do,to", "現態,事件,條件,動作,次態"),
        TABLE.replace("idle,,", "idle,-,").replace("\nrush", "\nstate,on,if,do,to,after\nrush"),
        TABLE.lines().map(|line| format!(",{line}\n")).collect(),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf_16]) {
        assert_eq!(read(&bytes), (yaml(CHART), Vec::new()), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn text_that_is_not_utf_8_needs_its_encoding_named() {
    let text = "现态,事件,次态\n站,走,行\n行,停,站";
    let unmarked = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (encoding, bytes) in
        [("GBK", encoding_rs::GBK.encode(text).0.to_vec()), ("utf-16", unmarked)]
    {
        assert!(
            refusal(&bytes).contains("not UTF-8 text") && refusal(&bytes).contains("--encoding")
        );
        let mut options = ReadOptions::default();
        options.encoding = Some(encoding.to_owned());
        let source = Source::decode_with("test.csv", &bytes, &options).unwrap();
        assert_eq!(source.def(Format::Csv).unwrap(), read(text).0);
    }
}

#[test]
fn paths_the_root_state_keys_and_lists_have_their_place() {
    let table = "state,on,do,to,force,type,enter,fade,params\n\
        *,kill,,dead,X,,,,hp: 100\n\
        alive / idle,\"a, b\",\"hp = min(hp,5); bark\",walk,FALSE,,sit,,\n\
        alive/walk,,,,FALSE,,go,0.3s,\n\
        ,stop,,idle,,,trot,0.1s,\n\
        dead,,,,,Final,,,";
    let chart = "
        params: { hp: 100 }
        transitions: [{ on: kill, to: dead, force: true }]
        states:
          alive:
            states:
              idle: { enter: sit, transitions: [{ on: [a, b], do: ['hp = min(hp,5)', bark], to: walk, force: false }] }
              walk: { enter: [go, trot], fade: 0.3s, transitions: [{ on: stop, to: idle, fade: 0.1s }] }
          dead: { type: final }";
    assert_eq!(read(table).0, yaml(chart));
}

#[test]
fn an_action_that_only_resembles_an_assignment_declares_no_parameter() {
    let (def, _) = read("state,on,do\na,hit,p**=2");
    assert_eq!(def, yaml("states: { a: { transitions: [{ on: hit, do: p**=2 }] } }"));
}

#[test]
fn parameters_are_inferred_from_how_they_are_used() {
    let (def, _) = read(
        "state,if,do,lock\na,x > y and z and w == true and u == v,a = b; n += 1; c = n > 1,stunned\n,not b,,",
    );
    let params: Vec<String> = def
        .params
        .iter()
        .map(|it| format!("{}={}", it.name, it.default.as_ref().unwrap()))
        .collect();
    assert_eq!(
        params.join(" "),
        "stunned=false x=0.0 y=0.0 z=false w=false u=0.0 v=0.0 a=false b=false n=0.0 c=false"
    );
}

#[test]
fn both_kinds_of_matrix_are_read() {
    let chart = yaml(
        "
        params: { hp: 0.0 }
        states:
          idle: { transitions: [{ on: run, to: run }, { on: hit, if: hp / 2 < 1, do: cry, to: dead }] }
          run: { transitions: [{ after: 2s, to: idle }] }
          dead:",
    );
    for matrix in [
        "Enemy\nState \\ Event,run,hit,after 2s\nidle,run,dead [hp / 2 < 1] / cry,-\nrun,,,idle\ndead,,,",
        ",run,hit,after(2s)\nidle,run,[hp / 2 < 1] dead/cry,\nrun,,,idle\ndead",
        "state,idle,run,dead\nidle,,run,hit [hp / 2 < 1] / cry\nrun,after 2s,,\ndead,,,",
    ] {
        assert_eq!(read(matrix), (chart.clone(), Vec::new()), "{matrix}");
    }
}

#[test]
fn what_is_guessed_or_passed_over_is_named() {
    let (def, warnings) = read("state,on,to,Notes\nidle,die,grave,by design");
    assert_eq!(def, yaml("states: { idle: { transitions: [{ on: die, to: grave }] }, grave: }"));
    assert_eq!(
        warnings,
        [
            "the column `Notes` is not part of the chart",
            "`grave` has no row, and is added as an empty state"
        ]
    );
}

#[test]
fn words_that_designers_use_are_not_taken_for_names() {
    let chart = "params: { x: 0.0 }\nstates: { a: { transitions: [{ if: x < 1, to: b }] }, b: }";
    assert_eq!(read(",a,b\na,,x < 1\nb,,").0, yaml(chart));
    let chart = "transitions: [{ if: true, to: a }]\nstates: { a: }";
    assert_eq!(read("state,if,to\nAny State,else,a\na,,").0, yaml(chart));
    let chart =
        "states: { shut: { transitions: [{ on: lock, to: shut }, { on: unlock, to: shut }] } }";
    assert_eq!(read("state,lock,unlock\nshut,shut,shut").0, yaml(chart));

    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.merge_range(0, 0, 1, 0, "State", &Style::new()).unwrap();
    sheet.merge_range(0, 1, 0, 2, "Event", &Style::new()).unwrap();
    sheet.write_row(1, 1, ["lock", "unlock"]).unwrap().write_row(2, 0, ["shut"; 3]).unwrap();
    assert_eq!(read(workbook.save_to_buffer().unwrap()).0, yaml(chart));
}

#[test]
fn mistakes_name_their_row_and_column() {
    for (table, expected) in [
        (
            "Title\n\nstate,on,to\nidle,\"a\nb\",rush\nrush,go,idel",
            "row 5, column C: unknown state `idel`",
        ),
        ("state,evnt,to\na,b,a", "row 1, column B: unknown column `evnt`"),
        ("state,if,to\na,x <,a", "row 2, column B: the expression ends"),
        ("state,on,to\n,go,a", "row 2, column B: this row has no state"),
        ("state,if,to\na,min(x, y) > 1,a", "row 2, column D: this cell has no heading"),
        ("state;if;to\na;x > 1.500;a", "could mark thousands or decimals"),
        ("state,if,to\na,\"x > 1,500\",a", "could mark thousands or decimals"),
        ("state,on,lock\na,,1s\na,,2s", "row 3, column C: `lock` was given another value in row 2"),
        ("state,on,to\na,\"go,b\nb,back,a\n", "row 2, column B: a quote opens here"),
        ("state,after,to\na,1-3,a", "write a range as `1..3`"),
        ("state,event,where\na,go,a", "unknown column `where`"),
        ("state,on,if\na,go [x],y", "has a second `if`"),
        ("on,to\ngo,a", "no `state` column"),
        ("just words", "the table has no header"),
    ] {
        assert!(refusal(table).contains(expected), "{}", refusal(table));
    }
}

#[test]
fn awkward_text_survives_and_no_cell_becomes_a_formula() {
    let def = yaml(
        r##"
        name: "=HYPERLINK(1)"
        params: { "max hp": 1 }
        transitions: [{ on: "a, b", to: "*" }, { on: "-", to: " padded " }, { on: "[x]", do: ["@cmd", "x; y", "1,5"] }]
        states:
          "=1+1": { transitions: [{ if: "-`max hp` < 1", to: "'=q" }, { fade: 1s, to: "# note" }] }
          "*": { initial: "two\nlines", states: { "two\nlines": , "|<b>": } }
          " padded ": { clip: { blend: 1, points: { 0: "A,B" } } }
          "'=q": { enter: [] }
          "# note": { enter: "\"quoted\"" }"##,
    );
    for format in [Format::Csv, Format::Xlsx] {
        let bytes = format.write(&def).unwrap();
        assert_eq!(Source::decode("test", &bytes).unwrap().def(format).unwrap(), def);
    }
    let csv = Format::Csv.write(&def).unwrap();
    let cells = csv::Reader::from_reader(&csv[..])
        .into_records()
        .flat_map(|row| row.unwrap().iter().map(str::to_owned).collect::<Vec<_>>());
    assert!(!cells.into_iter().any(|cell| cell.starts_with(['=', '@', '+', '-'])));
    let markdown = String::from_utf8(Format::Markdown.write(&def).unwrap()).unwrap();
    assert!(
        markdown.starts_with("| state | on | if | do | to |") && markdown.contains(r"\|&lt;b>"),
        "{markdown}"
    );
}

#[test]
fn a_number_means_what_its_format_shows() {
    let shown = |number: f64, format: &str| {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().write_row(0, 0, ["state", "lock"]).unwrap();
        sheet
            .write(1, 0, "a")
            .unwrap()
            .write_with_format(1, 1, number, &Style::new().set_num_format(format))
            .unwrap();
        let def =
            Source::decode("test", &workbook.save_to_buffer().unwrap()).unwrap().def(Format::Xlsx);
        def.map_or_else(
            |error| error.diagnostics()[0].message.clone(),
            |def| def.root.states[0].lock.as_ref().unwrap().to_string(),
        )
    };
    for (number, format, expected) in [
        (0.8, "0.0%", "80%"),
        (80.0, r"0\%", "80%"),
        (250.0, r"0\ \m\s", "250ms"),
        (2500.0, "0.0,\" s\"", "2.5s"),
        (2.0, "General\" min\"", "2 * 60"),
        (1500.0, "#,##0_);[Red](#,##0)", "1500"),
        (0.25, "0.00E+00", "0.25"),
        (2.0, "0\" frames\"", "this cell shows the unit `frames`, which a chart does not have"),
    ] {
        assert_eq!(shown(number, format), expected, "{format}");
    }
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Read me").unwrap().write(0, 0, "Hello").unwrap();
    let sheet = workbook.add_worksheet().set_name("Enemy").unwrap();
    sheet.merge_range(0, 0, 0, 4, "The enemy", &Style::new()).unwrap();
    sheet
        .write_row(2, 0, ["state", "after", "to", "force", "clip", "clips", "do", "lock"])
        .unwrap();
    sheet.merge_range(3, 0, 4, 0, "idle", &Style::new()).unwrap();
    sheet.merge_range(3, 2, 4, 2, "7", &Style::new()).unwrap();
    sheet.merge_range(3, 4, 4, 4, "Idle", &Style::new()).unwrap();
    sheet.write_with_format(3, 1, 0.8, &Style::new().set_num_format("0%")).unwrap();
    sheet.write(3, 5, "Idle: { length: 1s }").unwrap();
    sheet.write(4, 1, Formula::new("=0.1+0.2").set_result("0.30000000000000004")).unwrap();
    sheet.write_with_format(5, 7, 250, &Style::new().set_num_format("0\" ms\"")).unwrap();
    sheet.write(4, 3, true).unwrap().write(5, 0, 7).unwrap();
    sheet.write(4, 6, "=shout").unwrap();
    let chart = "
        clips: { Idle: { length: 1s } }
        states:
          idle: { clip: Idle, transitions: [{ after: 80%, to: 7 }, { after: 0.3, to: 7, force: true, do: =shout }] }
          7: { lock: 250ms }";
    let warning = "the sheet `Enemy` is read, and `Read me` is not".to_owned();
    assert_eq!(read(workbook.save_to_buffer().unwrap()), (yaml(chart), vec![warning]));

    let date = ExcelDateTime::from_ymd(2026, 1, 2).unwrap();
    let sheet = workbook.worksheet_from_index(1).unwrap();
    sheet.write_with_format(5, 1, date, &Style::new().set_num_format("d-mmm")).unwrap();
    sheet.write_with_format(5, 2, "idle", &Style::new().set_font_strikethrough()).unwrap();
    sheet.write(5, 3, Formula::new("=1>0")).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    for cause in [
        "sheet `Enemy`, row 6, column B: this cell holds a date",
        "struck through",
        "never calculated",
    ] {
        assert!(refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
    assert!(refusal(&bytes[..bytes.len() / 2]).contains("cannot read the workbook"));
}
