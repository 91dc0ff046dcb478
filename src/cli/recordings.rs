//! Reads recordings, several as one.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use phiscope::api::Recording;

use crate::files;

/// Their texts stay packed, so this is about all the memory that they take.
const MAX_BYTES: usize = 512 << 20;

pub struct Recordings {
    pub paths: Vec<PathBuf>,
    pub bytes: Vec<u8>,
}

impl Recordings {
    pub fn read(paths: &[PathBuf]) -> Result<Recordings, String> {
        let mut bytes = Vec::new();
        for path in paths {
            let (start, fault) = (bytes.len(), |error: &dyn std::fmt::Display| format!("{}: {error}", path.display()));
            let room = (MAX_BYTES + 1).saturating_sub(start) as u64;
            File::open(path).and_then(|file| file.take(room).read_to_end(&mut bytes)).map_err(|error| fault(&error))?;
            if bytes.len() > MAX_BYTES {
                return Err(fault(&format!("the recordings are past the limit of {} MiB", MAX_BYTES >> 20)));
            }
            let opening = bytes[start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            Recording::read(opening).map_err(|error| fault(&error))?;
            bytes.push(b'\n');
        }
        Ok(Recordings { paths: paths.to_vec(), bytes })
    }

    /// Warns of what is lost.
    pub fn open(&self) -> Result<Recording<'_>, phiscope::api::Error> {
        let recording = Recording::read(&self.bytes)?;
        recording.problems.iter().for_each(|problem| files::warn(format_args!("phiscope: warning: {problem}")));
        Ok(recording)
    }
}
