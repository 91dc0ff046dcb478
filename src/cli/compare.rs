//! `phiscope compare`.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use phiscope::api::{self, CompareReport, HiddenKind, LineChange, LinePair, Subject};

use crate::terminal::visible;
use crate::{files, git};

const MORE_HELP: &str = "\
Examples:
  phiscope compare old.ll new.ll
  git show | phiscope compare -                  A diff. Its files are read too, where they are at hand
  phiscope compare change.diff old/test.ll       A diff, and either version of a file in it
  phiscope compare --git main... llvm/test       What `git diff main... llvm/test` would show
  git difftool --no-prompt --extcmd 'phiscope compare'

Exit status: 0 if nothing differs in meaning, 1 if something does or is not compared, 2 for a file that cannot be used.";

/// Say what differs in meaning between two versions, or in a diff
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The old version and the new; or a diff, and versions of its files; `-` is standard input
    #[arg(required_unless_present = "git", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Compare as `git diff REV` does. The files are then the paths to look at
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    /// Also list the lines that were only renamed or reprinted, and comments
    #[arg(long, conflicts_with_all = ["json", "markdown"])]
    hidden: bool,
    /// Print a summary to paste into a review
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let report = match &arguments.git {
        Some(revision) => {
            let changed = git::changed_files(revision, &arguments.files)?;
            api::compare_files(&changed.iter().map(|(name, old, new)| (&**name, &**old, &**new)).collect::<Vec<_>>())
        }
        None => of_files(&arguments.files)?,
    };
    if arguments.json {
        files::print_json(&report)?;
    } else if arguments.markdown {
        files::print(|out| out.write_all(files::printable(&report.markdown).as_bytes()))?;
    } else {
        files::print(|out| write_report(out, &report, arguments.hidden))?;
    }
    Ok(u8::from(!report.changes.is_empty() || report.files.iter().any(|file| file.problem.is_some())))
}

fn of_files(paths: &[PathBuf]) -> Result<CompareReport, Box<dyn std::error::Error>> {
    let read =
        |path: &Path| files::read(path).map(|bytes| (path.display().to_string(), files::decode(&bytes).into_owned()));
    let mut texts: Vec<(String, String)> = paths.iter().map(|path| read(path)).collect::<io::Result<_>>()?;
    let Some((at, named)) = texts.iter().enumerate().find_map(|(at, it)| Some((at, api::diff_paths(&it.1)?))) else {
        return match &texts[..] {
            [old, new] => Ok(api::compare(&old.1, &new.1)?),
            [(_, text)] if text.trim().is_empty() => Ok(api::compare_files(&[])),
            _ => Err("give two versions, or a unified diff without colours".into()),
        };
    };
    let diff = texts.remove(at).1;
    let is_here = |path: &&Path| path.components().all(|part| matches!(part, Component::Normal(_))) && path.is_file();
    texts.extend(named.iter().map(Path::new).filter(is_here).filter_map(|path| read(path).ok()));
    Ok(api::compare_diff(&diff, &texts.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())?)
}

fn title(subject: Subject) -> &'static str {
    match subject {
        Subject::Commands => "RUN lines",
        Subject::Checks => "Expectations",
        _ => "Code",
    }
}

fn write_report(out: &mut impl Write, report: &CompareReport, shows_hidden: bool) -> io::Result<()> {
    report.summary.iter().try_for_each(|sentence| writeln!(out, "{}", visible(sentence)))?;
    let place = |file: usize, function: &Option<String>| {
        let name = Some(report.files[file].name.clone()).filter(|name| !name.is_empty());
        visible(
            &name
                .into_iter()
                .chain(function.iter().map(|name| format!("@{name}")))
                .map(|it| format!(", {it}"))
                .collect::<String>(),
        )
    };
    for file in &report.files {
        file.problem.iter().try_for_each(|problem| writeln!(out, "  {}: {}", visible(&file.name), visible(problem)))?;
    }
    if !report.weakenings.is_empty() {
        writeln!(out, "\nWeaker")?;
    }
    for it in &report.weakenings {
        let line = it
            .lines
            .new
            .map_or_else(|| format!("old line {}", it.lines.old.unwrap_or_default()), |line| format!("line {line}"));
        writeln!(out, "  {} ({line}{})", visible(&it.message), place(it.lines.file, &it.function))?;
    }
    for causes in report.causes.chunk_by(|one, next| one.subject == next.subject) {
        writeln!(out, "\n{}", title(causes[0].subject))?;
        causes.iter().try_for_each(|cause| writeln!(out, "  {}: {}", visible(&cause.title), visible(&cause.extent)))?;
    }
    for changes in report.changes.chunk_by(|one, next| {
        (one.lines.file, one.subject, &one.function) == (next.lines.file, next.subject, &next.function)
    }) {
        writeln!(out, "\n=== {}{}", title(changes[0].subject), place(changes[0].lines.file, &changes[0].function))?;
        for change in changes {
            write_lines(out, &change.lines, if change.kind == LineChange::Moved { " (moved)" } else { "" })?;
        }
    }
    for hidden in report.hidden.chunk_by(|one, next| one.lines.file == next.lines.file).filter(|_| shows_hidden) {
        writeln!(out, "\n=== Hidden{}", place(hidden[0].lines.file, &None))?;
        for it in hidden {
            write_lines(out, &it.lines, if it.kind == HiddenKind::Reprinted { " (reprinted)" } else { "" })?;
        }
    }
    Ok(())
}

fn write_lines(out: &mut impl Write, lines: &LinePair, remark: &str) -> io::Result<()> {
    if let Some((number, text)) = lines.old.zip(lines.old_text.as_ref()) {
        writeln!(out, "{number:6} - {}", visible(text))?;
    }
    lines
        .new
        .zip(lines.new_text.as_ref())
        .map_or(Ok(()), |(number, text)| writeln!(out, "{number:6} + {}{remark}", visible(text)))
}
