//! `phiscope record-call`, which the hook in lit puts before each FileCheck. It keeps the call's flags and texts.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use phiscope::api::CheckArguments;

use crate::check::read_arguments;

/// The words after `record-call`.
struct Call {
    folder: PathBuf,
    /// Which of the script's commands this is in.
    command: usize,
    negated: bool,
    /// Whether to give the status that the test wants, without running FileCheck.
    is_assumed: bool,
    program: OsString,
    arguments: Vec<OsString>,
}

pub fn run(words: &[OsString]) -> crate::Outcome {
    let [folder, command, negated, mode, program, arguments @ ..] = words else {
        return Err("`record-call` is for `phiscope run` alone".into());
    };
    let call = Call {
        folder: folder.into(),
        command: command.to_string_lossy().parse()?,
        negated: negated == "true",
        is_assumed: mode == "assume",
        program: program.clone(),
        arguments: arguments.to_vec(),
    };
    // What cannot be recorded is FileCheck's to refuse.
    let parsed = read_arguments(arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect());
    let stdin = match parsed.ok().filter(|parsed| parsed.check_file != "-") {
        Some(parsed) => call.keep(parsed)?,
        None => Stdio::inherit(),
    };
    if call.is_assumed {
        return Ok(call.negated.into());
    }
    let status = Command::new(&call.program).args(&call.arguments).stdin(stdin).status();
    let status = status.map_err(|error| format!("{}: {error}", call.program.display()))?;
    Ok(super::exit_status(status))
}

impl Call {
    /// Gives what FileCheck is to have as its standard input.
    fn keep(&self, parsed: CheckArguments) -> io::Result<Stdio> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let stem = self.folder.join(format!("{:024}-{}", now.as_nanos(), std::process::id()));
        let input = stem.with_extension("input");
        // A pipe that is named as a file can be read only once, and FileCheck must have it.
        let copy = |from: &str, to| fs::metadata(from).is_ok_and(|it| it.is_file()) && fs::copy(from, to).is_ok();
        let (has_input, stdin) = match parsed.input_file.as_deref().filter(|file| *file != "-") {
            Some(file) => (copy(file, input), Stdio::inherit()),
            None => {
                io::copy(&mut io::stdin().lock(), &mut File::create(&input)?)?;
                (true, File::open(input)?.into())
            }
        };
        if has_input && copy(&parsed.check_file, stem.with_extension("checks")) {
            let flags = without_input_file(parsed.flags);
            let about = serde_json::json!({ "command": self.command, "negated": self.negated, "flags": flags });
            fs::write(stem.with_extension("json"), about.to_string())?;
        }
        Ok(stdin)
    }
}

fn without_input_file(mut flags: Vec<String>) -> Vec<String> {
    let names_input =
        |flag: &String| flag.starts_with('-') && flag.trim_start_matches('-').split('=').next() == Some("input-file");
    while let Some(at) = flags.iter().position(names_input) {
        flags.drain(at..flags.len().min(at + if flags[at].contains('=') { 1 } else { 2 }));
    }
    flags
}
