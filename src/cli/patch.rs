//! A change to a test: printed as a diff that `git apply` takes, or written in the file's place.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use phiscope::api::{self, Edit};

use crate::files;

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
    let path = path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path);
    let mut diff = api::write_diff(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), old, new);
    if io::stdout().is_terminal() {
        diff = files::printable(&String::from_utf8_lossy(&diff).replace("\r\n", "\n")).as_bytes().into();
    }
    files::print(|out| out.write_all(&diff))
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
