//! The two versions of each file that `git diff` would show.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files;

/// Each as its path from the top of the repository, its old text and its new.
pub fn changed_files(revision: &str, paths: &[PathBuf]) -> Result<Vec<(String, String, String)>, String> {
    if revision.starts_with('-') {
        return Err(format!("`{revision}` is not a revision"));
    }
    let words =
        ["diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--find-renames", revision, "--"].map(OsStr::new);
    let listed = git(words.into_iter().chain(paths.iter().map(|path| path.as_os_str())))?;
    let top = String::from_utf8_lossy(&git(["rev-parse", "--show-toplevel"].map(OsStr::new))?).trim_end().to_owned();
    let listed = String::from_utf8_lossy(&listed);
    let (mut fields, mut changed) = (listed.split('\0'), Vec::new());
    while let Some(&[old_mode, new_mode, old, new, status]) =
        fields.next().map(|it| it.split(' ').collect::<Vec<_>>()).as_deref()
    {
        let renamed = status.starts_with(['R', 'C']).then(|| fields.next()).flatten();
        let path = fields.next().unwrap_or_default();
        // A link or a submodule has no text. git gives no name to what is only in the work tree.
        let text = |mode: &str, object: &str| match object.bytes().all(|digit| digit == b'0') {
            _ if !mode.trim_start_matches(':').starts_with("100") => Ok(Vec::new()),
            true => files::read(&Path::new(&top).join(path)).map_err(|error| error.to_string()),
            false => git(["cat-file", "blob", object].map(OsStr::new)),
        };
        let [old, new] = [text(old_mode, old)?, text(new_mode, new)?].map(|bytes| files::decode(&bytes).into_owned());
        // lit chooses tests by their suffixes.
        match renamed.filter(|before| Path::new(before).extension() != Path::new(path).extension()) {
            Some(before) => changed.extend([(before.into(), old, String::new()), (path.into(), String::new(), new)]),
            None => changed.extend((old != new).then(|| (path.to_owned(), old, new))),
        }
    }
    let is_mistyped = |path: &&PathBuf| !path.exists() && !path.to_string_lossy().contains(['*', '?', '[', ':']);
    match paths.iter().find(is_mistyped).filter(|_| listed.is_empty()) {
        Some(path) => Err(format!("{}: there is no such file, and no change to one", path.display())),
        None => Ok(changed),
    }
}

fn git<'a>(words: impl IntoIterator<Item = &'a OsStr>) -> Result<Vec<u8>, String> {
    let output = Command::new("git").args(words).output().map_err(|error| format!("git cannot be run: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("git: {}", complaint.lines().next().unwrap_or_default()))
    }
}
