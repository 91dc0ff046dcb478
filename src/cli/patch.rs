//! A change to a test: printed as a diff that `git apply` takes, or written in the file's place.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Component, Path};

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use phiscope::api::Edit;

use crate::files;

/// How many unchanged lines stand around a change.
const CONTEXT: u32 = 3;

/// `text` after `edits`, which are in order and apart, as reports give them.
pub fn applied(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut edited, mut at) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend_from_slice(&text[at..edit.span.start as usize]);
        edited.extend_from_slice(edit.text.as_bytes());
        at = edit.span.end as usize;
    }
    edited.extend_from_slice(&text[at..]);
    edited
}

/// Prints the diff of one file, or nothing if it is unchanged. Only a terminal gets control characters spelled out.
pub fn print_diff(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut diff = Vec::new();
    write_diff(&mut diff, path, old, new)?;
    if io::stdout().is_terminal() {
        diff = files::printable(&String::from_utf8_lossy(&diff).replace("\r\n", "\n")).as_bytes().into();
    }
    files::print(|out| out.write_all(&diff))
}

/// `imara-diff` has a printer too, but for UTF-8 alone, and it does not mark a missing last line end.
fn write_diff(out: &mut impl Write, path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let hunks: Vec<Hunk> = diff.hunks().collect();
    if !hunks.is_empty() {
        writeln!(out, "--- {}\n+++ {}", header_name('a', path), header_name('b', path))?;
    }
    for group in hunks.chunk_by(|one, next| next.before.start - one.before.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT);
        let trail = (input.before.len() as u32 - last.before.end).min(CONTEXT);
        let before = first.before.start - lead..last.before.end + trail;
        let after = first.after.start - lead..last.after.end + trail;
        let place = |lines: &Range<u32>| format!("{},{}", lines.start + u32::from(!lines.is_empty()), lines.len());
        writeln!(out, "@@ -{} +{} @@", place(&before), place(&after))?;
        let mut write_lines = |sign: u8, lines: Range<u32>| {
            let side = if sign == b'+' { &input.after } else { &input.before };
            side[lines.start as usize..lines.end as usize].iter().try_for_each(|&token| {
                let line = input.interner[token];
                let end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
                out.write_all(&[&[sign], line, end].concat())
            })
        };
        let mut at = before.start;
        for hunk in group {
            write_lines(b' ', at..hunk.before.start)?;
            write_lines(b'-', hunk.before.clone())?;
            write_lines(b'+', hunk.after.clone())?;
            at = hunk.before.end;
        }
        write_lines(b' ', at..before.end)?;
    }
    Ok(())
}

/// The path as git wants it: from the current folder where it is under that, with no `./`, and quoted if it is odd.
fn header_name(side: char, path: &Path) -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(folder).unwrap_or(path).components();
    let parts = parts.filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    let name = parts.fold(side.to_string(), |name, part| format!("{name}/{}", part.as_os_str().display()));
    if !name.contains(|c: char| c.is_control() || "\"\\ ".contains(c)) {
        return name;
    }
    let spelled = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.bytes().map(spelled).collect::<String>())
}

/// Replaces the file at once, with its mode kept, unless it no longer holds `old`. A link's target is what changes.
pub fn write(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    replace(path, old, new).map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    if old == new {
        return Ok(());
    }
    if !path.is_file() {
        return Err(io::Error::other("only a regular file can be written"));
    }
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only, so nothing was written"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(new)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    if fs::read(&path)? != old {
        return Err(io::Error::other("it has changed since it was read, so nothing was written"));
    }
    Ok(file.persist(path).map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(path: &str, old: &str, new: &str) -> String {
        let mut out = Vec::new();
        write_diff(&mut out, Path::new(path), old.as_bytes(), new.as_bytes()).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_diff_keeps_line_ends_and_marks_a_missing_one() {
        let hunk = "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+c\r\n";
        assert_eq!(diff("./d/t.ll", "a\r\nb", "a\r\nc\r\n"), format!("--- a/d/t.ll\n+++ b/d/t.ll\n{hunk}"));
        assert_eq!(diff("a b", "", "x\n"), "--- \"a/a b\"\n+++ \"b/a b\"\n@@ -0,0 +1,1 @@\n+x\n");
        assert_eq!(diff("t.ll", "a\n", "a\n"), "");
    }

    #[test]
    fn changes_far_apart_have_hunks_of_their_own() {
        let diff = diff("t", "a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\nc\n");
        assert!(diff.ends_with("@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n+c\n"), "{diff}");
    }

    #[test]
    #[cfg(unix)]
    fn writing_keeps_the_mode_and_a_link_and_refuses_a_changed_file() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("t.ll"), folder.path().join("link.ll"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, b"old", b"new").unwrap();
        assert!(link.is_symlink() && fs::metadata(&file).unwrap().permissions().mode() & 0o777 == 0o751);
        assert!(write(&file, b"old", b"newer").unwrap_err().to_string().contains("has changed"));
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
