//! Reading the user's files and writing to standard output.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, StdoutLock, Write};
use std::path::Path;

use phiscope::api::MAX_BYTES;

const MIN_MAPPED_BYTES: u64 = 4 << 20;

/// Reads a file, or standard input for `-`. One past the size limit is refused before it is read whole.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = if path == Path::new("-") {
        read_within_limit(io::stdin().lock(), 0)
    } else {
        File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len()))
    };
    bytes.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// As [`read`], but maps a large file into memory: copying one takes longer than searching it.
pub fn read_or_map(path: &Path) -> io::Result<Box<dyn AsRef<[u8]>>> {
    let is_large = path.metadata().is_ok_and(|about| (MIN_MAPPED_BYTES..=MAX_BYTES as u64).contains(&about.len()));
    // SAFETY: the map is only read. As in ripgrep, no other program may change the file meanwhile.
    let mapped = is_large.then(|| File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) }));
    Ok(match mapped {
        Some(Ok(map)) => Box::new(map),
        _ => Box::new(read(path)?),
    })
}

fn read_within_limit(reader: impl Read, stated_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_BYTES as u64;
    let mut bytes = Vec::new();
    if stated_size <= limit {
        bytes.reserve_exact(stated_size as usize);
        if reader.take(limit + 1).read_to_end(&mut bytes)? <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {} MiB", limit >> 20)))
}

/// UTF-8, or whatever a byte-order mark says. The mark is kept, so that spans of UTF-8 are offsets in the file.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    encoding.decode_without_bom_handling(bytes).0
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Spells out each control character but tabs and line feeds, so that no text can drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Has no early exit, so that it compiles to vector code. The controls past ASCII start with 0xc2.
    let is_suspect = |byte: u8| (byte < b' ' && byte != b'\t' && byte != b'\n') | (byte == 0x7f) | (byte == 0xc2);
    if !text.bytes().fold(false, |any, byte| any | is_suspect(byte)) {
        return text.into();
    }
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\t' | '\n') {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable.into()
}
