//! The table of modules in `docs/architecture.md` holds: a module uses only those in the rows above its own.
//!
//! Code that is compiled only for tests may use anything. A folder with no `mod.rs`, such as `cli`, is a crate of
//! its own, which the compiler keeps to `api`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each module in the first column of the first table, with its row.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module ")).take_while(|line| line.starts_with('|'));
    let cells = table.map(|line| line.split('|').nth(1).unwrap()).enumerate();
    cells.flat_map(|(row, cell)| cell.split('`').skip(1).step_by(2).map(move |name| (name.into(), row))).collect()
}

/// The names that paths reach at the crate's root, each with a file that has such a path.
#[derive(Default)]
struct Uses(BTreeMap<String, PathBuf>);

impl Uses {
    /// `depth` is how many `super`s lead from the file to the root.
    fn read_file(&mut self, file: &Path, depth: usize) {
        let folder = if file.ends_with("mod.rs") { file.parent().unwrap().into() } else { file.with_extension("") };
        self.read(fs::read_to_string(file).unwrap().parse().unwrap(), file, &folder, depth);
    }

    fn read(&mut self, stream: TokenStream, file: &Path, folder: &Path, depth: usize) {
        let tokens = without_test_items(stream);
        let word = |at: usize| {
            if let Some(TokenTree::Ident(word)) = tokens.get(at) { word.to_string() } else { String::new() }
        };
        let (mut at, is_colon) = (0, |at: usize| tokens.get(at).is_some_and(|token| is_punct(token, ':')));
        while let Some(token) = tokens.get(at) {
            let supers = (at..).step_by(3).take_while(|&at| word(at) == "super" && is_colon(at + 1)).count();
            let to_root =
                if word(at) == "crate" && is_colon(at + 1) { 1 } else { usize::from(supers == depth) * supers };
            match (token, tokens.get(at + 2)) {
                _ if to_root > 0 => {
                    self.0.extend(first_names(&tokens[at + 3 * to_root]).map(|name| (name, file.into())))
                }
                (_, Some(TokenTree::Group(body))) if word(at) == "mod" => {
                    self.read(body.stream(), file, &folder.join(word(at + 1)), depth + 1);
                    at += 2;
                }
                _ if word(at) == "mod" => self.read_file(&module_file(folder, &word(at + 1)), depth + 1),
                (TokenTree::Group(group), _) => self.read(group.stream(), file, folder, depth),
                _ => {}
            }
            at += (3 * supers).max(1);
        }
    }
}

fn module_file(folder: &Path, name: &str) -> PathBuf {
    let file = folder.join(name).with_extension("rs");
    if file.exists() { file } else { folder.join(name).join("mod.rs") }
}

fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// `a` of `a`, and `a` and `c` of `{a::b, c}`.
fn first_names(token: &TokenTree) -> impl Iterator<Item = String> {
    let tokens: Vec<TokenTree> = match token {
        TokenTree::Group(list) => list.stream().into_iter().collect(),
        name => vec![name.clone()],
    };
    let firsts = tokens.split(|token| is_punct(token, ',')).filter_map(<[_]>::first);
    firsts.map(TokenTree::to_string).collect::<Vec<_>>().into_iter()
}

fn without_test_items(stream: TokenStream) -> Vec<TokenTree> {
    let (mut kept, mut tokens) = (Vec::new(), stream.into_iter());
    while let Some(token) = tokens.next() {
        let is_attribute = kept.last().is_some_and(|last| is_punct(last, '#'));
        if is_attribute && ["[cfg(test)]", "[test]"].contains(&&*token.to_string().replace(' ', "")) {
            let is_body =
                |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
            tokens.find(|token| is_punct(token, ';') || is_body(token));
        } else {
            kept.push(token);
        }
    }
    kept
}

#[test]
fn the_table_lists_every_module() {
    let entries = fs::read_dir(in_project("src")).unwrap().map(|entry| entry.unwrap().path());
    let names = entries.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned());
    assert_eq!(rows().into_keys().collect::<BTreeSet<_>>(), names.filter(|name| name != "lib").collect());
}

#[test]
fn a_module_uses_only_those_above_it() {
    let (rows, mut faults) = (rows(), Vec::new());
    for (module, row) in &rows {
        let (mut uses, file) = (Uses::default(), module_file(&in_project("src"), module));
        if file.exists() {
            uses.read_file(&file, 1);
        }
        let is_against = |used: &String| used != module && rows.get(used).is_none_or(|other| other >= row);
        let against = uses.0.iter().filter(|(used, _)| is_against(used));
        faults.extend(against.map(|(used, file)| format!("`{module}` uses `{used}`, in {}", file.display())));
    }
    assert!(faults.is_empty(), "against the table in docs/architecture.md:\n{}", faults.join("\n"));
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let code = "use crate::{a::{x, y}, b}; pub(crate) fn f() { m!(super::super::c::g()); super::near(); }
        mod inner { use super::super::super::d; use super::super::near; }
        #[cfg(test)] use crate::only_in_tests; // crate::comment
        const S: &str = \"crate::string\";";
    let mut uses = Uses::default();
    uses.read(code.parse().unwrap(), Path::new(""), Path::new(""), 2);
    assert_eq!(uses.0.into_keys().collect::<Vec<_>>(), ["a", "b", "c", "d"]);
}
