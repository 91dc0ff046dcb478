//! Format version 1. Frozen: postcard writes no names, so these fields, in this order, are the format.

use serde::Deserialize;

use super::bytes::bounded_list;
use super::version_2;

#[derive(Deserialize)]
pub struct Work {
    #[serde(deserialize_with = "bounded_list")]
    files: Vec<File>,
    log: Option<Log>,
    query: String,
    searched: Pane,
    run: u32,
    #[serde(deserialize_with = "bounded_list")]
    runs: Vec<Run>,
    graph: Option<GraphKey>,
    beside: Option<Version>,
    #[serde(deserialize_with = "bounded_list")]
    folded: Vec<String>,
    around: Option<String>,
    selection: Option<String>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
    #[serde(with = "serde_bytes")]
    bytes: Option<Vec<u8>>,
}

#[derive(Deserialize)]
struct Log {
    text: String,
    chosen: u32,
    #[serde(deserialize_with = "bounded_list")]
    tests: Vec<File>,
}

#[derive(Deserialize)]
struct Run {
    output: u32,
    flags: Option<String>,
}

// Later versions that keep these three as they are use them from here.

#[derive(serde::Serialize, Deserialize)]
pub enum Pane {
    Test,
    Output,
}

#[derive(Deserialize)]
pub struct GraphKey {
    pub name: String,
    pub occurrence: u32,
    pub region: u32,
    pub version: Version,
}

#[derive(Deserialize)]
pub enum Version {
    Input,
    Expected(String),
    Actual,
}

impl From<Work> for version_2::Work<'static> {
    fn from(old: Work) -> Self {
        // With a log open, the flags were the log's own and not the user's.
        let is_logged = old.log.is_some();
        let slot = |run: Run| version_2::Slot {
            output: run.output,
            flags: run.flags.filter(|_| !is_logged),
            ..version_2::Slot::default()
        };
        version_2::Work {
            files: old.files.into_iter().map(Into::into).collect(),
            suite: Vec::new(),
            log: old.log.map(|log| version_2::Log {
                text: log.text.into(),
                chosen: log.chosen,
                tests: log.tests.into_iter().map(|test| (test.into(), None)).collect(),
                has_whole_output: false,
            }),
            call_count: old.runs.len() as u32,
            chosen_slot: old.run,
            slots: old.runs.into_iter().map(slot).collect(),
            query: old.query,
            searched: old.searched,
            graph: old.graph.map(|GraphKey { name, occurrence, region, version }| version_2::GraphKey {
                name,
                occurrence,
                region,
                version: version.into(),
            }),
            beside: old.beside.map(Into::into),
            folded: old.folded,
            around: old.around,
            pinned: old.selection.map(version_2::Pinned::Spelled),
            layout: None,
            last_edit: None,
            collection: None,
            is_verbatim: false,
        }
    }
}

impl From<File> for version_2::File<'static> {
    fn from(File { name, text, bytes }: File) -> Self {
        version_2::File { name, text: text.into(), bytes: bytes.map(Into::into), is_excerpt: false }
    }
}

impl From<Version> for version_2::Version {
    fn from(old: Version) -> Self {
        match old {
            Version::Input => Self::Input,
            Version::Expected(prefix) => Self::Expected(prefix),
            Version::Actual => Self::Actual,
        }
    }
}
