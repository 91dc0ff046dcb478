//! Every graph of the test and its output, under a name that survives edits.

mod numbering;

use index_vec::index_vec;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Address, Check, Pane};
use crate::ir::{self, Language, Module};
use crate::text::counted;
use numbering::EMBEDDED;

/// Names a graph in a way that survives edits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GraphKey {
    pub name: String,
    /// Which of the functions of this name it is. The versions of one function have the same number.
    pub occurrence: u32,
    /// 0 for the function's body, then its nested regions in the text's order.
    pub region: u32,
    pub version: Version,
}

/// A function exists up to three times.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Version {
    /// The test's own IR.
    Input,
    /// What the directives of one prefix spell out.
    Expected(String),
    /// The tool's output.
    Actual,
    /// What the directives of one prefix spell out in the later of two versions of a test. Its code is `Actual`.
    Revised(String),
}

#[derive(Debug)]
pub struct Entry {
    pub key: GraphKey,
    pub address: Address,
    /// Whether it is spelled by directives that the chosen call does not read.
    pub is_ignored: bool,
    blocks: usize,
    /// Whether the picker lists it. A region with one block is reached from the operation that holds it.
    listed: bool,
    /// The picker's row for its function.
    row: Option<usize>,
    language: Language,
}

#[derive(Debug, Default)]
pub struct Catalog {
    entries: Vec<Entry>,
    /// The picker's rows: for each function, the entry of its largest version that the call does not ignore.
    rows: Vec<usize>,
    first: Option<Address>,
}

fn function_of(key: &GraphKey) -> (&str, u32, u32) {
    (&key.name, key.occurrence, key.region)
}

fn same_function(one: &GraphKey, other: &GraphKey) -> bool {
    function_of(one) == function_of(other)
}

impl Catalog {
    pub fn new(test: &Module, output: &Module, check: &Check, is_pair: bool) -> Catalog {
        let first = |pane, module| ir::first_shown(module).map(|function| (pane, function));
        let first = first(Pane::Test, test).or(first(Pane::Output, output));
        let mut catalog = Catalog { first, ..Catalog::default() };
        let mut keys = numbering::keys(test, output, check, is_pair).into_iter();
        catalog.add(Pane::Test, test, &mut keys, check);
        catalog.add(Pane::Output, output, &mut keys, check);
        catalog.entries.iter_mut().for_each(|entry| entry.is_ignored &= !is_pair);
        catalog.list();
        catalog
    }

    fn add(&mut self, pane: Pane, module: &Module, keys: &mut dyn Iterator<Item = GraphKey>, check: &Check) {
        let base = self.entries.len();
        // For each function, the body that it is nested in; and for each body, its regions so far.
        let (mut body_of, mut regions) = (index_vec![], index_vec![0; module.functions.len()]);
        for (id, function) in module.functions.iter_enumerated() {
            let outer = numbering::outer(module, id);
            body_of.push(outer.map_or(id, |outer| body_of[outer]));
            let key = if outer.is_some() {
                regions[body_of[id]] += 1;
                GraphKey { region: regions[body_of[id]], ..self.entries[base + body_of[id].index()].key.clone() }
            } else {
                keys.next().expect("each body has a key")
            };
            let (blocks, language) = (function.blocks.len(), function.language);
            let is_module = language == Language::Mlir && function.name.is_empty();
            let listed = blocks > 1 || (outer.is_none() && !is_module) || self.first == Some((pane, id));
            let is_ignored = pane == Pane::Test && check.ignores(function);
            self.entries.push(Entry { key, address: (pane, id), is_ignored, blocks, listed, row: None, language });
        }
    }

    fn list(&mut self) {
        let mut row_of: FxHashMap<(&str, u32, u32), usize> = FxHashMap::default();
        let rank = |entry: &Entry| (!entry.is_ignored, entry.blocks);
        for (index, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.listed) {
            let row = *row_of.entry(function_of(&entry.key)).or_insert(self.rows.len());
            match self.rows.get_mut(row) {
                Some(best) if rank(&self.entries[*best]) < rank(entry) => *best = index,
                Some(_) => {}
                None => self.rows.push(index),
            }
        }
        let rows: Vec<_> = self.entries.iter().map(|entry| row_of.get(&function_of(&entry.key)).copied()).collect();
        self.entries.iter_mut().zip(rows).for_each(|(entry, row)| entry.row = row);
    }

    pub fn at(&self, address: Address) -> Option<&Entry> {
        self.entries.binary_search_by_key(&address, |entry| entry.address).ok().map(|index| &self.entries[index])
    }

    pub fn first(&self) -> Option<&Entry> {
        self.at(self.first?)
    }

    pub fn versions<'a>(&'a self, key: &GraphKey) -> Vec<&'a Entry> {
        self.entries.iter().filter(|entry| same_function(&entry.key, key)).collect()
    }

    pub fn version(&self, key: &GraphKey, version: &Version) -> Option<&Entry> {
        self.entries.iter().find(|entry| same_function(&entry.key, key) && entry.key.version == *version)
    }

    pub fn row(&self, row: usize) -> Option<&Entry> {
        self.rows.get(row).map(|&index| &self.entries[index])
    }

    /// A function's body and its regions, in one version.
    pub fn regions<'a>(&'a self, key: &GraphKey) -> Vec<&'a Entry> {
        let is_kin =
            |it: &GraphKey| (it.occurrence, &it.version, &it.name) == (key.occurrence, &key.version, &key.name);
        self.entries.iter().filter(|entry| is_kin(&entry.key)).collect()
    }

    /// The picker's row for a function or else, for a region that is not listed, that of its body.
    pub fn row_of(&self, key: &GraphKey) -> Option<usize> {
        let find = |key: &GraphKey| self.rows.iter().position(|&index| same_function(&self.entries[index].key, key));
        find(key).or_else(|| find(&GraphKey { region: 0, ..key.clone() }))
    }

    pub fn row_named(&self, name: &str) -> Option<usize> {
        let is_named = |key: &GraphKey| key.name == name && key.occurrence < EMBEDDED;
        self.rows.iter().position(|&index| is_named(&self.entries[index].key))
    }

    /// Each row describes the graph that choosing it would show while `version` is shown.
    pub fn labels(&self, version: &Version) -> Vec<String> {
        let mut rows = self.rows.clone();
        for (index, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.key.version == *version) {
            entry.row.into_iter().for_each(|row| rows[row] = index);
        }
        let label = |entry: &Entry| format!("{} · {}", entry.title(), counted(entry.blocks, "block"));
        rows.iter().map(|&index| label(&self.entries[index])).collect()
    }
}

impl Entry {
    pub fn title(&self) -> String {
        let GraphKey { name, occurrence, region, .. } = &self.key;
        let sigil = if self.language == Language::Assembly { "" } else { "@" };
        let name =
            ir::symbols::demangled(name).map_or_else(|| name.clone(), |it| ir::symbols::without_arguments(&it, 60));
        let mut title = match (name.is_empty(), occurrence % EMBEDDED) {
            (true, before) => format!("Unnamed {}", before + 1),
            (false, 0) => format!("{sigil}{name}"),
            (false, before) => format!("{sigil}{name} ({})", before + 1),
        };
        if *occurrence >= EMBEDDED {
            title += ", embedded IR";
        } else if self.language == Language::Mir {
            title += ", MIR";
        } else if *region > 0 {
            title += &format!(", region {region}");
        }
        title
    }
}
