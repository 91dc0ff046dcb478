//! `phiscope draft` and `phiscope tighten`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use phiscope::api::{self, DraftReport};

use crate::check::{FLAGS_HELP, take_switch};
use crate::excerpt::{Texts, visible};
use crate::strength::read_texts;
use crate::{files, patch};

const DRAFT_HELP: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope draft test.ll --write       Each function that has no checks
  phiscope draft test.ll --input-file test.out --lines 12-15,20      Those lines of test.out";

const TIGHTEN_HELP: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope tighten test.ll             Tie branch targets to their blocks
  phiscope tighten test.ll --input-file test.out --lines 12 --write  Notice changes on that line of test.out";

const STATUS_HELP: &str =
    "Exit status: 0 if all was written, 1 if a line is left to a person, 2 if the test fails or cannot be used.";

/// Write checks, with captures, for functions that have none or for chosen lines of the output
#[derive(clap::Args)]
#[command(
    override_usage = "phiscope draft TEST [FileCheck's flags] [--function NAME] [--lines A-B,C] [--write]",
    after_help = format!("{FLAGS_HELP}\n\n{DRAFT_HELP}\n\n{STATUS_HELP}")
)]
pub struct DraftArguments {
    /// Check all of this function, even if it has some checks; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// Print only the new lines, not a diff
    #[arg(long)]
    directives: bool,
    #[command(flatten)]
    shared: Shared,
}

/// Add what a passing test needs to notice changes on chosen lines, or tie its branch targets to their blocks
#[derive(clap::Args)]
#[command(
    override_usage = "phiscope tighten TEST [FileCheck's flags] [--lines A-B,C] [--write]",
    after_help = format!("{FLAGS_HELP}\n\n{TIGHTEN_HELP}\n\n{STATUS_HELP}")
)]
pub struct TightenArguments {
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    /// Lines of the output, counted from 1
    #[arg(long, value_name = "A-B,C")]
    lines: Vec<String>,
    /// Change the test, and print no diff
    #[arg(long)]
    write: bool,
    /// Print the edits as JSON, not a diff
    #[arg(long)]
    json: bool,
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn draft(arguments: DraftArguments) -> crate::Outcome {
    let DraftArguments { mut functions, directives, mut shared } = arguments;
    functions.extend(take_values(&mut shared.words, "--function")?);
    let directives = take_switch(&mut shared.words, "--directives") || directives;
    let lines = shared.take_own_words()?;
    let (texts, flags) = read_texts(std::mem::take(&mut shared.words))?;
    let report = api::draft(&texts.test.bytes, &texts.input.bytes, &flags, &functions, &lines)?;
    shared.deliver(&texts, &report, directives)
}

pub fn tighten(TightenArguments { mut shared }: TightenArguments) -> crate::Outcome {
    let lines = shared.take_own_words()?;
    let (texts, flags) = read_texts(std::mem::take(&mut shared.words))?;
    let report = api::tighten(&texts.test.bytes, &texts.input.bytes, &flags, &lines)?;
    shared.deliver(&texts, &report, false)
}

impl Shared {
    /// Leaves only FileCheck's words, and gives the chosen lines.
    fn take_own_words(&mut self) -> Result<Vec<RangeInclusive<u32>>, String> {
        self.write |= take_switch(&mut self.words, "--write");
        self.json |= take_switch(&mut self.words, "--json");
        self.lines.extend(take_values(&mut self.words, "--lines")?);
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
            range.filter(|range| !range.is_empty()).ok_or(format!("`--lines` takes `12` or `12-15`, not `{text}`"))
        };
        self.lines.iter().flat_map(|list| list.split(',')).map(range).collect()
    }

    fn deliver(&self, texts: &Texts, report: &DraftReport, only_directives: bool) -> crate::Outcome {
        let (path, old) = (Path::new(&texts.test.name), &texts.test.bytes);
        let new = patch::applied(old, &report.edits);
        if self.write {
            patch::write(path, old, &new)?;
        }
        if self.json {
            files::print_json(report)?;
        } else if only_directives {
            let lines = new_lines(report, &new).replace("\r\n", "\n");
            files::print(|out| out.write_all(files::printable(&lines).as_bytes()))?;
        } else if !self.write {
            patch::print_diff(path, old, &new)?;
        }
        if !self.json {
            for note in &report.notes {
                let place = note.location.map(|it| format!("{}:{}: ", texts.get(it.text).name, it.span.line));
                eprintln!("{}note: {}", visible(&place.unwrap_or_default()), visible(&note.message));
            }
            if report.edits.is_empty() && report.left.is_empty() {
                eprintln!("phiscope: note: there is nothing to add");
            }
        }
        Ok(u8::from(!report.left.is_empty()))
    }
}

/// The whole lines of the edited test that the edits wrote.
fn new_lines(report: &DraftReport, new: &[u8]) -> String {
    let (mut lines, mut shift) = (Vec::new(), 0);
    for edit in &report.edits {
        let start = (edit.span.start as usize).wrapping_add(shift);
        let text = edit.text.trim_ascii_end();
        let from = memchr::memrchr(b'\n', &new[..=start]).map_or(0, |at| at + 1);
        let end = memchr::memchr(b'\n', &new[start + text.len()..]).map_or(new.len(), |at| start + text.len() + at);
        lines.extend([&new[from..end], b"\n"].concat());
        shift = shift.wrapping_add(edit.text.len()).wrapping_sub(edit.span.range().len());
    }
    String::from_utf8_lossy(&lines).into_owned()
}

/// Takes each `--option VALUE` and `--option=VALUE` from among FileCheck's words.
pub fn take_values(words: &mut Vec<String>, option: &str) -> Result<Vec<String>, String> {
    let mut values = Vec::new();
    while let Some(at) = words.iter().position(|word| word.split('=').next() == Some(option)) {
        values.push(match words.remove(at).split_once('=') {
            Some((_, value)) => value.into(),
            None if at < words.len() => words.remove(at),
            None => return Err(format!("`{option}` needs a value")),
        });
    }
    Ok(values)
}
