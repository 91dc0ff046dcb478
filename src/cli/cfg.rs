//! `phiscope cfg`.

use std::io::{self, Write};
use std::path::PathBuf;

use phiscope::api::{self, Graph, GraphChoice};

use crate::files;

const MORE_HELP: &str = "\
Examples:
  phiscope cfg test.ll
  phiscope cfg test.ll --svg --function main > main.svg
  phiscope cfg test.ll --dot --check-prefix CHECK | dot -Tpdf > expected.pdf

Exit status: 0, or 2 if the file cannot be read or lacks the graph that is asked for.";

/// Print or draw the control-flow graphs of a file's code and of its directives
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// LLVM IR, MLIR, MIR, assembly, a test or a listing; `-` reads standard input
    file: PathBuf,
    /// Print the graphs as JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Draw one graph as SVG: the first with several blocks, else the first
    #[arg(long, group = "format")]
    svg: bool,
    /// Print that graph in Graphviz's DOT
    #[arg(long, group = "format")]
    dot: bool,
    /// Draw debug records, metadata, attributes and mangled names as they are written
    #[arg(long)]
    verbatim: bool,
    /// Only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Only what the directives with this prefix spell out
    #[arg(long, value_name = "PREFIX")]
    check_prefix: Option<String>,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let bytes = files::read_or_map(&arguments.file)?;
    let text = files::decode((*bytes).as_ref());
    let mut choice = GraphChoice::default();
    choice.function = arguments.function.map(|name| name.strip_prefix('@').unwrap_or(&name).to_owned());
    (choice.prefix, choice.verbatim) = (arguments.check_prefix, arguments.verbatim);
    if arguments.svg || arguments.dot {
        let drawing = if arguments.svg { api::svg(&text, &choice) } else { api::dot(&text, &choice) }?;
        files::print(|out| out.write_all(drawing.as_bytes()))?;
        return Ok(0);
    }
    let mut found = api::cfg(&text)?;
    if let Some(prefix) = &choice.prefix {
        found.graphs.retain(|graph| graph.prefix == choice.prefix);
        if found.graphs.is_empty() {
            return Err(format!("the `{}` directives spell out no function", prefix.escape_debug()).into());
        }
    }
    if let Some(name) = &choice.function {
        found.graphs.retain(|graph| graph.name == *name);
        if found.graphs.is_empty() {
            return Err(format!("no function is named `{}`", name.escape_debug()).into());
        }
    }
    if arguments.json {
        files::print_json(&found)?;
        // The process is about to end, and freeing a large module's graphs would only delay that.
        std::mem::forget(found);
        return Ok(0);
    }
    files::print(|out| found.graphs.iter().try_for_each(|graph| describe(out, graph)))?;
    for problem in &found.problems {
        files::warn(format_args!("{}:{}: warning: {}", arguments.file.display(), problem.line, problem.message));
    }
    if found.graphs.is_empty() {
        files::warn(format_args!("phiscope: {} has no function with a body", arguments.file.display()));
    }
    Ok(0)
}

/// A line for the graph, then one for each block with its successors.
fn describe(out: &mut impl Write, graph: &Graph) -> io::Result<()> {
    let origin = graph.prefix.as_deref().unwrap_or("code");
    writeln!(out, "@{} ({origin}, line {})", graph.name.escape_debug(), graph.line)?;
    let name = |index: usize| match &graph.blocks[index] {
        block if block.name.is_empty() => format!("(line {})", block.line),
        block => block.name.escape_debug().to_string(),
    };
    for (index, block) in graph.blocks.iter().enumerate() {
        let successors: Vec<_> = block.successors.iter().map(|&to| name(to)).collect();
        let arrow = if successors.is_empty() { "" } else { " -> " };
        writeln!(out, "  {}{arrow}{}", name(index), successors.join(", "))?;
    }
    Ok(())
}
