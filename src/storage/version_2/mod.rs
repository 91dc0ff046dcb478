//! Format version 2. Frozen: postcard writes no names, so these fields, in this order, are the format.
//! The texts are borrowed for writing, since they may be large.

mod conversion;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::bytes::bounded_list;
use super::version_1::Pane;

#[derive(Serialize, Deserialize)]
pub struct Work<'a> {
    #[serde(borrow, deserialize_with = "bounded_list")]
    pub files: Vec<File<'a>>,
    #[serde(deserialize_with = "bounded_list")]
    pub suite: Vec<File<'a>>,
    pub log: Option<Log<'a>>,
    #[serde(deserialize_with = "bounded_list")]
    pub slots: Vec<Slot>,
    pub call_count: u32,
    pub chosen_slot: u32,
    pub query: String,
    pub searched: Pane,
    pub graph: Option<GraphKey>,
    pub beside: Option<Version>,
    #[serde(deserialize_with = "bounded_list")]
    pub folded: Vec<String>,
    pub around: Option<String>,
    pub pinned: Option<Pinned>,
    pub layout: Option<Layout>,
    /// A file and a line.
    pub last_edit: Option<(u32, u32)>,
    pub collection: Option<Collection<'a>>,
    pub is_verbatim: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Collection<'a> {
    #[serde(borrow, deserialize_with = "bounded_list")]
    pub files: Vec<File<'a>>,
    #[serde(deserialize_with = "bounded_list")]
    pub edited: Vec<File<'a>>,
    pub item: u32,
    pub function: u32,
    pub base: Option<u32>,
    #[serde(deserialize_with = "bounded_list")]
    pub accepted: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct File<'a> {
    pub name: String,
    pub text: Cow<'a, str>,
    #[serde(borrow, with = "serde_bytes")]
    pub bytes: Option<Cow<'a, [u8]>>,
    pub is_excerpt: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Log<'a> {
    pub text: Cow<'a, str>,
    pub chosen: u32,
    /// Each as it was brought, and as it was edited.
    #[serde(borrow, deserialize_with = "bounded_list")]
    pub tests: Vec<(File<'a>, Option<File<'a>>)>,
    pub has_whole_output: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Slot {
    pub output: u32,
    pub flags: Option<String>,
    pub command: Option<Command>,
    /// The producer. After it may come a NUL and the digest of the code, in hexadecimal.
    pub made_by: Option<String>,
    pub is_guess: bool,
    pub ignores_suite: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Command {
    pub producer: String,
    #[serde(deserialize_with = "bounded_list")]
    pub flags: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Pinned {
    Spelled(String),
    Text(Pane, u32),
    Block(GraphKey, u32),
    Edge(GraphKey, u32),
    Instruction(GraphKey, u32, u32),
    Incoming(GraphKey, u32, u32, u32),
}

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub current: String,
    pub results: String,
    pub alone: bool,
    pub scrolled: [u32; 2],
}

#[derive(Serialize, Deserialize)]
pub struct GraphKey {
    pub name: String,
    pub occurrence: u32,
    pub region: u32,
    pub version: Version,
}

#[derive(Serialize, Deserialize)]
pub enum Version {
    Input,
    Expected(String),
    Actual,
    Revised(String),
}
