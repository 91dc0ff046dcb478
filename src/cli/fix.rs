//! `phiscope fix`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use phiscope::api::{self, Accept, Evidence, FixReport, Grade};

use crate::check::{FLAGS_HELP, take_switch};
use crate::draft::take_values;
use crate::excerpt::visible;
use crate::strength::read_texts;
use crate::suite::Suites;
use crate::{files, fix_run, patch};

const MORE_HELP: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope fix test.ll             Print a diff, and grade each repair
  phiscope fix test.ll --input-file test.out --cosmetic --write  Take those that change nothing tested
  phiscope fix test.ll --log ci.log
  phiscope fix --run upgrade.run --cause 1 --write               Repair one cause across a suite
  phiscope fix test.ll --output 1=sse.s --output 2=avx.s         Split a prefix on which they disagree

Exit status: 0 if the repaired test passes, 1 if something is left to a person, 2 if a file or a flag cannot be used.";

/// How many repairs of each grade are listed.
const REPAIRS_SHOWN: usize = 40;

/// Repair a failing test from a tool's output or from a log, and grade each edit
#[derive(clap::Args)]
#[command(
    override_usage = "phiscope fix TEST [FileCheck's flags] [--cosmetic | --cause N] [--write] [--json]",
    after_help = format!("{FLAGS_HELP}\n\n{MORE_HELP}")
)]
pub struct Arguments {
    /// Change the test, and print no diff
    #[arg(long)]
    write: bool,
    /// Take only the repairs that do not change what is tested
    #[arg(long)]
    cosmetic: bool,
    /// Take only the repairs for the cause with this number; may be repeated
    #[arg(long = "cause", value_name = "N")]
    causes: Vec<String>,
    /// Repair what this log shows of the output, with the flags that it records; `-` is standard input
    #[arg(long, value_name = "LOG")]
    log: Option<String>,
    /// The output of the test's Nth call, with the flags that `phiscope calls` lists; may be repeated
    #[arg(long = "output", value_name = "N=FILE")]
    outputs: Vec<String>,
    /// Repair this recording's tests, under the current folder or the one named; may be repeated
    #[arg(long = "run", value_name = "RECORDING")]
    runs: Vec<String>,
    #[command(flatten)]
    suites: Suites,
    /// Print the repairs and the edits as JSON, not a diff
    #[arg(long)]
    json: bool,
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    arguments.take_own_words()?;
    let accept = arguments.accept()?;
    if !arguments.runs.is_empty() {
        return fix_run::run(&arguments.of_runs(accept)?);
    }
    let (name, old, report) = arguments.ask(&accept)?;
    let new = patch::applied(&old, &report.edits);
    if arguments.write {
        patch::write(Path::new(&name), &old, &new)?;
    }
    if arguments.json {
        files::print_json(&report)?;
    } else {
        if !arguments.write {
            patch::print_diff(Path::new(&name), &old, &new)?;
        }
        let mut out = BufWriter::new(io::stderr().lock());
        // The exit status must stand, even if nobody reads the notes.
        _ = write_notes(&mut out, &visible(&name), &report).and_then(|()| out.flush());
    }
    Ok(u8::from(!report.passes))
}

impl Arguments {
    /// Leaves only the test and FileCheck's flags.
    fn take_own_words(&mut self) -> Result<(), String> {
        self.write |= take_switch(&mut self.words, "--write");
        self.cosmetic |= take_switch(&mut self.words, "--cosmetic");
        self.json |= take_switch(&mut self.words, "--json");
        self.suites.no_suite |= take_switch(&mut self.words, "--no-suite");
        self.causes.extend(take_values(&mut self.words, "--cause")?);
        self.runs.extend(take_values(&mut self.words, "--run")?);
        self.outputs.extend(take_values(&mut self.words, "--output")?);
        self.log = take_values(&mut self.words, "--log")?.pop().or(self.log.take());
        Ok(())
    }

    fn accept(&self) -> Result<Accept, String> {
        let causes = self.causes.iter().flat_map(|list| list.split(',')).map(|number| index_of("--cause", number));
        match (self.cosmetic, causes.collect::<Result<Vec<_>, _>>()?) {
            (false, causes) if causes.is_empty() => Ok(Accept::All),
            (false, causes) => Ok(Accept::Causes(causes)),
            (true, causes) if causes.is_empty() => Ok(Accept::Cosmetic),
            _ => Err("give `--cosmetic` or `--cause`, not both".into()),
        }
    }

    fn of_runs(self, accept: Accept) -> Result<fix_run::Request, String> {
        let folder = match &self.words[..] {
            _ if self.log.is_some() || !self.outputs.is_empty() => {
                return Err("`--run` takes no `--log` or `--output`".into());
            }
            [] => ".",
            [folder] if Path::new(folder).is_dir() => folder,
            _ => return Err("`--run` takes one folder at most, and no test or flags".into()),
        };
        let recordings = self.runs.iter().map(Into::into).collect();
        Ok(fix_run::Request { recordings, folder: folder.into(), accept, write: self.write, json: self.json })
    }

    /// The test's name and bytes, and their report.
    fn ask(&mut self, accept: &Accept) -> Result<(String, Vec<u8>, FixReport), Box<dyn std::error::Error>> {
        let words = std::mem::take(&mut self.words);
        if self.log.is_none() && self.outputs.is_empty() {
            let (texts, flags) = read_texts(words)?;
            let evidence = Evidence::Output(&texts.input.bytes, &flags);
            let report = api::fix(&texts.test.bytes, &texts.test.name, evidence, accept)?;
            return Ok((texts.test.name, texts.test.bytes, report));
        }
        let [name] = <[String; 1]>::try_from(words)
            .map_err(|_| "with `--log` or `--output`, name the test to repair, and give none of FileCheck's flags")?;
        let test = files::read(Path::new(&name))?;
        let report = match &self.log {
            Some(_) if !self.outputs.is_empty() => return Err("give `--log` or `--output`, not both".into()),
            Some(log) => api::fix(&test, &name, Evidence::Log(&files::decode(&files::read(Path::new(log))?)), accept)?,
            None => {
                let mut outputs = Vec::new();
                for given in &self.outputs {
                    let (number, path) =
                        given.split_once('=').ok_or("`--output` takes a call's number, `=` and a file")?;
                    let call = index_of("--output", number)?;
                    outputs.resize(outputs.len().max(call + 1), None);
                    outputs[call] = Some(files::read(Path::new(path))?);
                }
                let outputs: Vec<Option<&[u8]>> = outputs.iter().map(Option::as_deref).collect();
                api::fix(&test, &name, Evidence::Calls(self.suites.of(Path::new(&name)), &outputs), accept)?
            }
        };
        Ok((name, test, report))
    }
}

fn index_of(option: &str, number: &str) -> Result<usize, String> {
    let index = number.parse::<u16>().ok().and_then(|number| usize::from(number).checked_sub(1));
    index.ok_or(format!("`{option}` takes a number from 1, not `{number}`"))
}

fn write_notes(out: &mut impl Write, name: &str, report: &FixReport) -> io::Result<()> {
    let mut shown_causes = std::collections::BTreeSet::new();
    for repairs in report.repairs.chunk_by(|one, next| one.grade == next.grade) {
        let (count, grade) = (repairs.len(), repairs[0].grade);
        let advice = if grade == Grade::Cosmetic { "" } else { "; see that each is no bug of the compiler's" };
        writeln!(out, "{count} {} ({grade}){advice}:", if count == 1 { "repair" } else { "repairs" })?;
        for repair in repairs.iter().take(REPAIRS_SHOWN) {
            let taken = if repair.accepted { "" } else { " (not taken)" };
            writeln!(out, "  {name}:{}: {}{taken}", repair.spans[0].line, visible(&repair.title))?;
        }
        if count > REPAIRS_SHOWN {
            writeln!(out, "  and {} more, which `--json` lists", count - REPAIRS_SHOWN)?;
        }
        shown_causes.extend(repairs.iter().flat_map(|repair| repair.causes.iter().copied()));
    }
    if shown_causes.len() > 1 && report.repairs.len() > 1 {
        writeln!(out, "To take those of one cause:")?;
        for cause in shown_causes.into_iter().take(REPAIRS_SHOWN) {
            writeln!(out, "  --cause {}  {}", cause + 1, visible(&report.causes[cause]))?;
        }
    }
    for left in &report.left {
        let line = left.span.map(|span| format!(":{}", span.line)).unwrap_or_default();
        writeln!(out, "{name}{line}: left to you: {}", left.message)?;
    }
    for call in &report.unchecked_calls {
        writeln!(out, "{name}:{}: note: this RUN line reads the repaired checks too, and is unchecked", call.line)?;
    }
    if let Some(command) = report.regenerate.as_ref().filter(|_| !report.repairs.is_empty() || !report.passes) {
        writeln!(out, "A script wrote these checks. To write them afresh: {}", visible(command))?;
    }
    let is_complete = report.left.is_empty() && report.repairs.iter().all(|repair| repair.accepted);
    match (report.passes, report.edits.is_empty()) {
        (true, true) => writeln!(out, "{name} passes as it is."),
        (true, false) => writeln!(out, "With these repairs {name} passes."),
        _ if is_complete => {
            writeln!(out, "The log shows only parts of the output, so run {name} again: more may fail.")
        }
        _ => writeln!(out, "{name} still fails."),
    }
}
