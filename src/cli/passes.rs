//! `phiscope passes`.

use std::io::{self, Write};
use std::path::PathBuf;

use phiscope::api::{self, FunctionPasses, LineChange, Pass, PassEffect, PassesRequest};

use crate::files;
use crate::terminal::visible;

const MORE_HELP: &str = "\
Examples:
  opt -O2 -disable-output -print-after-all a.ll 2>&1 | phiscope passes -
  phiscope passes a.dump --function sum --follow %total     Which pass made it, changed it and removed it
  phiscope passes a.dump --test a.ll                        After which pass each failing directive stopped matching

Exit status: 0, or 2 for a file that cannot be used or a name that is not in it.";

/// List what each pass did, in a dump of passes
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// What -print-after-all, -print-changed or their like printed; `-` is standard input
    dump: PathBuf,
    /// Only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Give the history of this value or block, such as %x, or of the line that holds this text
    #[arg(long, value_name = "TEXT")]
    follow: Option<String>,
    /// Trace this test's failing directives to their passes
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Also list the passes that changed nothing
    #[arg(long)]
    all: bool,
    /// Print every pass as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let (dump, test) = (files::read_or_map(&arguments.dump)?, arguments.test.as_deref().map(files::read).transpose()?);
    let (test, mut request) = (test.as_deref().map(files::decode), PassesRequest::default());
    (request.function, request.follow, request.test) =
        (arguments.function.as_deref(), arguments.follow.as_deref(), test.as_deref());
    let report = api::passes(&files::decode((*dump).as_ref()), &request)?;
    if let Some(text) = request.follow.filter(|_| report.functions.iter().all(|it| it.history.is_empty())) {
        return Err(format!("no function has `{text}`").into());
    }
    if arguments.json {
        return Ok(files::print_json(&report).map(|()| 0)?);
    }
    let shown = report.functions.iter().filter(|it| request.follow.is_none() || !it.history.is_empty());
    files::print(|out| shown.into_iter().try_for_each(|function| write_function(out, function, &arguments)))?;
    Ok(0)
}

fn write_function(out: &mut impl Write, function: &FunctionPasses, arguments: &Arguments) -> io::Result<()> {
    let is_change =
        |pass: &&Pass| !matches!(pass.effect, PassEffect::Unchanged | PassEffect::Renamed | PassEffect::First);
    let (passes, changing) = (&function.passes, function.passes.iter().filter(is_change).count());
    let named = |at: usize| format!("{} (line {})", visible(&passes[at].name), passes[at].line);
    writeln!(out, "@{}: {changing} of {} passes changed it", visible(&function.name), passes.len())?;
    for event in &function.history {
        let verb = match event.kind {
            LineChange::Added if passes[event.pass].effect == PassEffect::First => "First seen at",
            LineChange::Added => "Made by",
            LineChange::Removed => "Removed by",
            LineChange::Moved => "Moved by",
            _ => "Changed by",
        };
        writeln!(
            out,
            "  {verb} {}{}",
            named(event.pass),
            event.text.as_ref().map(|it| format!(": {}", visible(it))).unwrap_or_default()
        )?;
    }
    for directive in function.failing.iter().flatten() {
        let fate = directive
            .pass
            .map_or("is not known to have matched".into(), |at| format!("stopped matching after {}", named(at)));
        writeln!(out, "  Line {} {fate}: {}", directive.line, visible(&directive.text))?;
    }
    match &function.failing {
        Some(failing) if failing.is_empty() => writeln!(out, "  Its directives match its last state.")?,
        None if arguments.test.is_some() => {
            writeln!(out, "  The test has no directives that can be tried on its last state.")?
        }
        _ => {}
    }
    let is_listed =
        |pass: &&Pass| arguments.all || arguments.follow.is_none() && arguments.test.is_none() && is_change(pass);
    for pass in passes.iter().filter(is_listed) {
        writeln!(out, "{:8}  {:22}  {}", pass.line, effect(pass), visible(&pass.name))?;
    }
    if passes.iter().filter(is_listed).any(|pass| pass.is_unsure) {
        writeln!(
            out,
            "  ? The loop passes before may have made these changes. With -print-loop-func-scope, the dump tells."
        )?;
    }
    writeln!(out)
}

fn effect(pass: &Pass) -> String {
    let lines = format!(
        "{} line{}{}",
        pass.changes,
        if pass.changes == 1 { "" } else { "s" },
        if pass.is_unsure { "?" } else { "" }
    );
    match pass.effect {
        PassEffect::First => "first seen".into(),
        PassEffect::Code => lines,
        PassEffect::Graph => format!("{lines}, the graph"),
        PassEffect::Lowered => "lowered".into(),
        PassEffect::Deleted => "deleted".into(),
        PassEffect::Renamed => "only renamed".into(),
        _ => "nothing".into(),
    }
}
