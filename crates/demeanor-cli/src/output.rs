//! `demeanor convert` and `demeanor draw`.

use std::path::{Path, PathBuf};

use demeanor::Diagnostic;
use demeanor_formats::{FileError, Format};
use demeanor_tools::Diagram;

use crate::{console, input::Reader};

#[derive(clap::Args)]
pub struct Convert {
    /// The chart file
    chart: PathBuf,
    /// A .yaml, .json, .csv, .xlsx or .md file to write
    #[arg(short, long, value_name = "FILE", value_parser = ending_in(&["yaml", "yml", "json", "csv", "xlsx", "md"]))]
    output: PathBuf,
    #[command(flatten)]
    reader: Reader,
}

#[derive(clap::Args)]
pub struct Draw {
    /// The chart file
    chart: PathBuf,
    /// An .svg, .mmd or .dot file to write
    #[arg(short, long, value_name = "FILE", value_parser = ending_in(&["svg", "mmd", "dot"]))]
    output: PathBuf,
    #[command(flatten)]
    reader: Reader,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn ending_in(known: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |path| match known.contains(&extension(path.as_ref()).as_str()) {
        true => Ok(path.into()),
        false => Err(format!("the name has to end in one of .{}", known.join(", ."))),
    }
}

pub fn convert(Convert { chart, output, reader }: &Convert) -> Result<(), FileError> {
    let input = reader.read(chart)?;
    input.chart()?;
    let [from, to] = [chart, output].map(|path| path.canonicalize().ok());
    if from == to {
        let problem = Diagnostic::new("this would overwrite the chart, and lose its comments");
        return Err(FileError::about(output, problem.help("write another file")));
    }
    demeanor_formats::write(output, &input.def)?;

    let has_comments = matches!(Format::of(chart)?, Format::Yaml)
        && input
            .source
            .text()
            .lines()
            .any(|line| line.trim_start().starts_with('#') || line.contains("  # "));
    let has_moved = || {
        output.canonicalize().ok().as_deref().and_then(Path::parent)
            != from.as_deref().and_then(Path::parent)
    };
    let losses = [
        (has_comments, "comments are not carried over"),
        (
            !matches!(Format::of(output)?, Format::Yaml | Format::Json)
                && !input.def.templates.is_empty(),
            "a table has the templates written out in the states that use them",
        ),
        (
            input.def.models().is_ok_and(|it| !it.is_empty()) && has_moved(),
            "models are found beside the chart, so copy them too",
        ),
    ];
    for (_, loss) in losses.into_iter().filter(|(applies, _)| *applies) {
        console::report(&FileError::about(output, Diagnostic::new(loss).warning()).render(true));
    }
    Ok(())
}

pub fn draw(Draw { chart, output, reader }: &Draw) -> Result<(), FileError> {
    let input = reader.read(chart)?;
    let diagram = Diagram::of(&*input.chart()?);
    let text = match extension(output).as_str() {
        "mmd" => diagram.mermaid(),
        "dot" => diagram.dot(),
        _ => diagram.svg().map_err(|error| input.source.refusal(&error))?,
    };
    demeanor_formats::write_atomically(output, text)
}
