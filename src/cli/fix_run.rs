//! `phiscope fix --run`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use phiscope::api::{Accept, Cause, Grade, RecordedFix, RecordedTest};
use rayon::prelude::*;

use crate::recordings::Recordings;
use crate::terminal::visible;
use crate::{files, patch, triage};

/// How many tests are named for each outcome.
const TESTS_NAMED: usize = 40;

pub struct Request {
    pub recordings: Vec<PathBuf>,
    /// Nothing outside it is read or written.
    pub folder: PathBuf,
    pub accept: Accept,
    pub write: bool,
    pub json: bool,
}

/// A test that is as it was recorded, and its repair.
struct Repaired {
    path: PathBuf,
    text: Vec<u8>,
    fix: RecordedFix,
}

pub fn run(request: &Request) -> crate::Outcome {
    let folder = fs::canonicalize(&request.folder).map_err(|error| format!("{}: {error}", request.folder.display()))?;
    let recordings = Recordings::read(&request.recordings)?;
    let all = recordings.open()?.tests;
    let (causes, chosen) = choose(&all, &request.accept)?;
    let repair = |test: &&RecordedTest| {
        let (path, text) = find(&folder, test)?;
        Ok(Repaired { path, text, fix: test.fix(&request.accept, &causes).map_err(|error| error.to_string())? })
    };
    let mut outcomes: Vec<Result<Repaired, String>> = chosen.par_iter().map(repair).collect();
    for outcome in &mut outcomes {
        let Ok(Repaired { path, text, fix }) = outcome else { continue };
        let new = patch::applied(text, &fix.edits);
        if request.write {
            if let Err(error) = patch::write(path, text, &new) {
                *outcome = Err(error.to_string());
            }
        } else if !request.json {
            patch::print_diff(path, text, &new)?;
        }
    }
    if request.json {
        let entry = |(test, outcome): (&&RecordedTest, &Result<Repaired, String>)| {
            let fix = outcome.as_ref().ok().map(|repaired| &repaired.fix);
            serde_json::json!({ "name": test.name(), "path": test.path(), "fix": fix, "skipped": outcome.as_ref().err() })
        };
        files::print_json(
            &serde_json::json!({ "tests": chosen.iter().zip(&outcomes).map(entry).collect::<Vec<_>>() }),
        )?;
    } else {
        write_notes(&chosen, &outcomes);
    }
    Ok(u8::from(!outcomes.iter().all(passes)))
}

/// The causes, if any are chosen, and the tests to repair.
fn choose<'a>(all: &'a [RecordedTest], accept: &Accept) -> Result<(Vec<Cause>, Vec<&'a RecordedTest<'a>>), String> {
    let Accept::Causes(numbers) = accept else {
        return Ok((Vec::new(), all.iter().filter(|test| test.has_failed()).collect()));
    };
    let causes = triage::diagnose(all).causes;
    let mut chosen = BTreeSet::<usize>::new();
    for &number in numbers {
        chosen.extend(&causes.get(number).ok_or(format!("there is no such cause among the {}", causes.len()))?.tests);
    }
    Ok((causes, chosen.into_iter().map(|at| &all[at]).collect()))
}

/// The file under `folder` that has the longest end of the recorded path, and its text, which must be the recorded one.
fn find(folder: &Path, test: &RecordedTest) -> Result<(PathBuf, Vec<u8>), String> {
    let names: Vec<_> = Path::new(test.path()).components().filter(|it| matches!(it, Component::Normal(_))).collect();
    let ends = (0..names.len()).map(|start| folder.join(names[start..].iter().collect::<PathBuf>()));
    let path = ends.filter_map(|path| fs::canonicalize(path).ok()).find(|it| it.starts_with(folder) && it.is_file());
    let path = path.ok_or_else(|| format!("it is not under {}", folder.display()))?;
    let recorded = test.text().ok_or("the recording does not have its text")?;
    let text = files::read(&path).map_err(|error| error.to_string())?;
    if text == recorded { Ok((path, text)) } else { Err("it has changed since it was recorded".into()) }
}

fn passes(outcome: &Result<Repaired, String>) -> bool {
    outcome.as_ref().is_ok_and(|repaired| repaired.fix.left.is_empty())
}

fn write_notes(tests: &[&RecordedTest], outcomes: &[Result<Repaired, String>]) {
    let (mut substantive, mut cosmetic, mut left, mut skipped) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (test, outcome) in tests.iter().zip(outcomes) {
        let path = test.path();
        match outcome {
            Ok(Repaired { fix, .. }) => {
                let graded = if fix.grade == Some(Grade::Cosmetic) { &mut cosmetic } else { &mut substantive };
                graded.extend(fix.grade.map(|_| path.to_owned()));
                left.extend(fix.left.first().map(|_| format!("{path}: {}", fix.left.join("; "))));
            }
            Err(why) => skipped.push(format!("{path}: {why}")),
        }
    }
    let lists = [
        ("Repairs change what is tested; see that none hides a bug of the compiler's", substantive),
        ("Repairs are cosmetic", cosmetic),
        ("Left to you", left),
        ("Skipped", skipped),
    ];
    for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
        files::warn(format_args!("{heading} ({}):", lines.len()));
        lines.iter().take(TESTS_NAMED).for_each(|line| files::warn(format_args!("  {}", visible(line))));
        if lines.len() > TESTS_NAMED {
            files::warn(format_args!("  and {} more, which `--json` lists", lines.len() - TESTS_NAMED));
        }
    }
    let passing = outcomes.iter().filter(|outcome| passes(outcome)).count();
    files::warn(format_args!("With these repairs {passing} of {} tests pass on their recorded outputs.", tests.len()));
}
