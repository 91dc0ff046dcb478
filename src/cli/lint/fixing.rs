//! `lint --fix`. A fix that wakes a dead directive may fail its test, so each of those is named, or tried with lit.

use std::path::Path;
use std::process::{Command, Stdio};

use phiscope::api::{Edit, Fix};

use super::Found;
use crate::terminal::visible;
use crate::{files, patch};

/// Gives the findings that are left.
pub fn fix(all: Vec<Found>, lit: Option<&Path>) -> Result<Vec<Found>, Box<dyn std::error::Error>> {
    let mut is_fixed = Vec::new();
    for own in all.chunk_by(|one, next| one.finding.file == next.finding.file) {
        is_fixed.extend(fix_file(Path::new(&own[0].finding.file), own, lit).unwrap_or_else(|error| {
            files::warn(format_args!("phiscope: warning: {error}"));
            vec![false; own.len()]
        }));
    }
    files::warn(format_args!("Findings fixed: {}.", is_fixed.iter().filter(|it| **it).count()));
    Ok(all.into_iter().zip(is_fixed).filter(|(_, is_fixed)| !is_fixed).map(|(found, _)| found).collect())
}

/// Tells of each finding whether it is fixed.
fn fix_file(path: &Path, found: &[Found], lit: Option<&Path>) -> Result<Vec<bool>, Box<dyn std::error::Error>> {
    let fixes: Vec<Option<&Fix>> = found.iter().map(|it| it.finding.fix.as_ref()).collect();
    let mut taken = vec![false; found.len()];
    if fixes.iter().all(Option::is_none) {
        return Ok(taken);
    }
    let old =
        if path == Path::new("-") { return Err("standard input cannot be fixed".into()) } else { files::read(path)? };
    if std::str::from_utf8(&old).is_err() {
        return Err(format!("{} is not UTF-8, so it is not fixed", path.display()).into());
    }
    let mut current = old.clone();
    // Tells whether the fixes are apart, so that they could be written.
    let mut write = |taken: &[bool]| -> std::io::Result<bool> {
        let mut edits: Vec<Edit> = fixes
            .iter()
            .zip(taken)
            .filter(|it| *it.1)
            .flat_map(|it| it.0.iter().flat_map(|fix| fix.edits.clone()))
            .collect();
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        if !edits.is_sorted_by(|one, next| one.span.end <= next.span.start)
            || edits.last().is_some_and(|it| it.span.end as usize > old.len())
        {
            return Ok(false);
        }
        let new = patch::applied(&old, &edits);
        patch::write(path, &current, &new)?;
        current = new;
        Ok(true)
    };
    let is_risky = fixes.iter().flatten().any(|fix| fix.may_fail_test);
    let judge = match lit.filter(|_| is_risky) {
        Some(lit) if !passes(lit, path)? => {
            files::warn(format_args!(
                "{}: lit does not pass it as it is, so its fixes cannot be checked",
                path.display()
            ));
            None
        }
        lit => lit,
    };
    for (at, fix) in fixes.iter().enumerate().filter_map(|(at, fix)| Some((at, (*fix)?))) {
        let say = |what: &str| {
            files::warn(format_args!("{}:{}: {}: {what}", path.display(), found[at].finding.line, visible(&fix.title)))
        };
        taken[at] = true;
        taken[at] = write(&taken)?;
        match judge.filter(|_| taken[at] && fix.may_fail_test) {
            Some(lit) if !passes(lit, path)? => {
                taken[at] = false;
                write(&taken)?;
                say("not done, since the test then fails");
            }
            None if taken[at] && fix.may_fail_test => {
                say("done; it wakes or tightens a check, which may fail the test")
            }
            _ => {}
        }
    }
    Ok(taken)
}

/// A test that is not supported here does not pass: it would say nothing of a fix.
fn passes(lit: &Path, test: &Path) -> Result<bool, String> {
    let output = Command::new(lit).arg("--show-pass").arg(Path::new(".").join(test)).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("{} cannot be run: {error}", lit.display()))?;
    Ok(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("Passed Tests"))
}
