//! Every graph of the test and its output, under a name that survives edits.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, Function, FunctionId, Language, Module, Origin};
use crate::viewer::counted;
use crate::work::{GraphKey, Pane, Version};

/// Which function of which pane's module.
pub type Address = (Pane, FunctionId);

#[derive(Debug)]
pub struct Entry {
    pub key: GraphKey,
    pub address: Address,
    blocks: usize,
    /// Whether the picker lists it. A region with one block is reached from the operation that holds it.
    listed: bool,
    sigil: &'static str,
}

#[derive(Debug, Default)]
pub struct Catalog {
    entries: Vec<Entry>,
    /// The picker's rows: for each function, the entry of its largest version.
    rows: Vec<usize>,
    first: Option<Address>,
}

fn same_function(one: &GraphKey, other: &GraphKey) -> bool {
    (one.occurrence, one.region, &one.name) == (other.occurrence, other.region, &other.name)
}

impl Catalog {
    pub fn new(test: &Module, output: &Module) -> Catalog {
        let inputs = test.functions.iter().filter(|function| function.origin == Origin::Code);
        let inputs: FxHashSet<&str> = inputs.map(|function| function.name.as_str()).collect();
        let first = |pane, module| ir::first_shown(module).map(|function| (pane, function));
        let first = first(Pane::Test, test).or(first(Pane::Output, output));
        let mut catalog = Catalog { first, ..Catalog::default() };
        catalog.add(Pane::Test, test, &inputs);
        catalog.add(Pane::Output, output, &inputs);

        let mut row_of: FxHashMap<(&str, u32, u32), usize> = FxHashMap::default();
        let mut rows: Vec<usize> = Vec::new();
        for (index, entry) in catalog.entries.iter().enumerate().filter(|(_, entry)| entry.listed) {
            let row = *row_of.entry((&entry.key.name, entry.key.occurrence, entry.key.region)).or_insert(rows.len());
            match rows.get_mut(row) {
                Some(largest) if catalog.entries[*largest].blocks < entry.blocks => *largest = index,
                Some(_) => {}
                None => rows.push(index),
            }
        }
        Catalog { rows, ..catalog }
    }

    fn add(&mut self, pane: Pane, module: &Module, inputs: &FxHashSet<&str>) {
        let base = self.entries.len();
        let mut occurrences: FxHashMap<(&str, Version), u32> = FxHashMap::default();
        // For each function, the body that it is nested in; and for each body, its regions so far.
        let (mut body_of, mut regions) = (Vec::new(), vec![0; module.functions.len()]);
        for (id, function) in module.functions.iter().enumerate() {
            let version = match (pane, &function.origin) {
                (Pane::Output, _) => Version::Actual,
                (Pane::Test, Origin::Code) => Version::Input,
                (Pane::Test, Origin::Checks { prefix }) => Version::Expected(prefix.clone()),
            };
            let outer = function.parent.map(|parent| parent.function);
            let outer = outer.filter(|&outer| outer < id && module.functions[outer].name == function.name);
            body_of.push(outer.map_or(id, |outer| body_of[outer]));
            let key = if outer.is_some() {
                regions[body_of[id]] += 1;
                GraphKey { region: regions[body_of[id]], ..self.entries[base + body_of[id]].key.clone() }
            } else {
                let name = source_name(function, inputs);
                let seen = occurrences.entry((name, version.clone())).or_default();
                *seen += 1;
                GraphKey { name: name.to_owned(), occurrence: *seen - 1, region: 0, version }
            };
            let blocks = function.blocks.len();
            let is_module = function.language == Language::Mlir && function.name.is_empty();
            let listed = blocks > 1 || (outer.is_none() && !is_module) || self.first == Some((pane, id));
            let sigil = if function.language == Language::Assembly { "" } else { "@" };
            self.entries.push(Entry { key, address: (pane, id), blocks, listed, sigil });
        }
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

    /// The picker's row for a function or else, for a region that is not listed, that of its body.
    pub fn row_of(&self, key: &GraphKey) -> Option<usize> {
        let find = |key: &GraphKey| self.rows.iter().position(|&index| same_function(&self.entries[index].key, key));
        find(key).or_else(|| find(&GraphKey { region: 0, ..key.clone() }))
    }

    pub fn row_named(&self, name: &str) -> Option<usize> {
        self.rows.iter().position(|&index| self.entries[index].key.name == name)
    }

    pub fn labels(&self) -> Vec<String> {
        let label = |entry: &Entry| format!("{} · {}", entry.title(), counted(entry.blocks, "block"));
        self.rows.iter().map(|&index| label(&self.entries[index])).collect()
    }
}

impl Entry {
    pub fn title(&self) -> String {
        let GraphKey { name, occurrence, region, .. } = &self.key;
        let mut title = match (name.is_empty(), occurrence) {
            (true, _) => format!("Unnamed {}", occurrence + 1),
            (false, 0) => format!("{}{name}", self.sigil),
            (false, _) => format!("{}{name} ({})", self.sigil, occurrence + 1),
        };
        if *region > 0 {
            title += &format!(", region {region}");
        }
        title
    }
}

/// Darwin's and Windows' assemblers put `_` before the name that the IR has.
fn source_name<'a>(function: &'a Function, inputs: &FxHashSet<&str>) -> &'a str {
    let name = function.name.as_str();
    let is_decorated = |bare: &&str| function.language == Language::Assembly && inputs.contains(bare);
    name.strip_prefix('_').filter(is_decorated).unwrap_or(name)
}
