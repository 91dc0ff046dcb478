//! Reading the user's files and writing to standard output and error.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, StdoutLock, Write};
use std::path::Path;

use phiscope::api::MAX_BYTES;

use crate::terminal::PrintableJson;
pub use crate::terminal::printable;

const MIN_MAPPED_BYTES: u64 = 4 << 20;

/// Reads a file, or standard input for `-`. One past the size limit is refused before it is read whole.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_into(path, &mut bytes).map(|()| bytes)
}

/// As [`read`], into memory that has served before.
pub fn read_into(path: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    bytes.clear();
    let read = if path == Path::new("-") {
        read_within_limit(io::stdin().lock(), 0, bytes)
    } else {
        File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len(), bytes))
    };
    read.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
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

fn read_within_limit(reader: impl Read, stated_size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    let limit = MAX_BYTES as u64;
    if stated_size <= limit {
        bytes.reserve_exact(stated_size as usize);
        if reader.take(limit + 1).read_to_end(bytes)? <= MAX_BYTES {
            return Ok(());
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
/// Whatever is written, a terminal gets it [`printable`].
pub fn print(write: impl FnOnce(&mut BufWriter<Output>) -> io::Result<()>) -> io::Result<()> {
    let stdout = io::stdout().lock();
    let mut out = BufWriter::with_capacity(1 << 16, Output { is_terminal: stdout.is_terminal(), stdout });
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print(|out| {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, PrintableJson))?;
        writeln!(out)
    })
}

/// Writes a line to standard error.
pub fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub struct Output {
    stdout: StdoutLock<'static>,
    is_terminal: bool,
}

impl Write for Output {
    /// A `BufWriter` never splits what it was given in one piece, so no character is split either.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.stdout.write(bytes);
        }
        self.stdout.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
