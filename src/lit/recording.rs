//! The recording of a lit run, which `docs/running.md` describes: JSON lines, whose texts are each packed alone.
//!
//! So recordings can be joined end to end, damage costs only the lines that it touches, and a text takes its
//! full size only while it is in use.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::log::{Failure, FailureKind, failed_result, read_output};
use crate::text::MAX_BYTES;

const VERSION: u32 = 1;
const OPENING: &[u8] = br#"{"phiscope_recording":"#;

#[derive(Clone, Debug, Default)]
pub struct Recording<'a> {
    /// In the order of their names. Of two with one name, the later is kept.
    pub tests: Vec<RecordedTest<'a>>,
    /// What is lost, in words for the user.
    pub problems: Vec<String>,
}

/// Only a test that failed has more than a name, a result and a path.
#[derive(Clone, Debug, Deserialize)]
pub struct RecordedTest<'a> {
    pub name: String,
    /// lit's code, such as `FAIL`.
    pub result: String,
    /// From the folder in which lit was run, if the test lies under that.
    pub path: String,
    #[serde(borrow)]
    pub text: Option<Packed<'a>>,
    /// What lit prints of it with `-v`.
    #[serde(borrow)]
    pub log: Option<Packed<'a>>,
    #[serde(borrow, default)]
    pub calls: Vec<RecordedCall<'a>>,
    /// Whether a command failed after FileCheck's first failure, so that later calls are missing.
    #[serde(default)]
    pub stopped: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RecordedCall<'a> {
    /// Of its RUN line.
    pub line: Option<u32>,
    /// Those of `FILECHECK_OPTS`, and then its arguments, without the two files.
    pub flags: Vec<String>,
    /// Whether `not` stands before it.
    pub negated: bool,
    /// `None` where it is the test itself.
    #[serde(borrow)]
    pub check_file: Option<Packed<'a>>,
    #[serde(borrow)]
    pub input: Packed<'a>,
}

/// Bytes in zlib's format, in Base64.
#[derive(Clone, Debug, Deserialize)]
pub struct Packed<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Opening {
    phiscope_recording: u32,
}

#[derive(Deserialize)]
struct Closing {
    /// Whether lit was interrupted.
    interrupted: bool,
}

/// Whether a file starts as a recording does.
pub fn is_recording(bytes: &[u8]) -> bool {
    bytes.starts_with(OPENING)
}

impl<'a> Recording<'a> {
    /// Reads one recording, or several end to end. The error is in words for the user.
    pub fn read(bytes: &'a [u8]) -> Result<Recording<'a>, String> {
        if !is_recording(bytes) {
            return Err("this is not a recording; `phiscope run` makes one".into());
        }
        let mut tests: FxHashMap<String, RecordedTest> = FxHashMap::default();
        let (mut unclosed, mut damaged, mut is_interrupted) = (0_usize, 0, false);
        for line in bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
            if let Ok(test) = serde_json::from_slice::<RecordedTest>(line) {
                tests.insert(test.name.clone(), test);
            } else if let Ok(Opening { phiscope_recording: version }) = serde_json::from_slice(line) {
                if version > VERSION {
                    return Err(format!("this recording is of version {version}, and needs a later Phiscope"));
                }
                unclosed += 1;
            } else if let Ok(Closing { interrupted }) = serde_json::from_slice(line) {
                (unclosed, is_interrupted) = (unclosed.saturating_sub(1), is_interrupted || interrupted);
            } else {
                damaged += 1;
            }
        }
        let problems = [
            (unclosed > 0).then(|| "the recording is cut off, so tests may be missing".into()),
            (damaged > 0).then(|| format!("{damaged} of the recording's lines cannot be read, each of one test")),
            is_interrupted.then(|| "the run was interrupted, so tests may be missing".into()),
        ];
        let mut tests: Vec<RecordedTest> = tests.into_values().collect();
        tests.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(Recording { tests, problems: problems.into_iter().flatten().collect() })
    }
}

impl RecordedTest<'_> {
    /// Whether lit's result is a failure of any kind.
    pub fn has_failed(&self) -> bool {
        failed_result(&self.result).is_some()
    }

    pub fn into_owned(self) -> RecordedTest<'static> {
        let owned = |packed: Packed| Packed(packed.0.into_owned().into());
        let call = |RecordedCall { line, flags, negated, check_file, input }| RecordedCall {
            line,
            flags,
            negated,
            check_file: check_file.map(owned),
            input: owned(input),
        };
        let RecordedTest { name, result, path, text, log, calls, stopped } = self;
        RecordedTest {
            name,
            result,
            path,
            text: text.map(owned),
            log: log.map(owned),
            calls: calls.into_iter().map(call).collect(),
            stopped,
        }
    }

    /// As lit prints it with `-v`.
    pub fn as_log(&self) -> String {
        let (RecordedTest { name, result, .. }, stars) = (self, "*".repeat(20));
        let log = self.log.as_ref().and_then(Packed::unpack).unwrap_or_default();
        format!(
            "{result}: {name} (1 of 1)\n{stars} TEST '{name}' FAILED {stars}\n{}\n{stars}\n",
            String::from_utf8_lossy(&log)
        )
    }

    /// What its log says. `None` unless it failed.
    pub fn failure(&self) -> Option<Failure> {
        let result: FailureKind = failed_result(&self.result)?;
        let log = self.log.as_ref().and_then(Packed::unpack).unwrap_or_default();
        read_output(&self.name, result, &String::from_utf8_lossy(&log))
    }
}

impl Packed<'_> {
    /// `None` if it is damaged, or past the limit on a file's size.
    pub fn unpack(&self) -> Option<Vec<u8>> {
        miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&STANDARD.decode(&*self.0).ok()?, MAX_BYTES).ok()
    }
}
