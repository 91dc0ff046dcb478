//! Which files a suite takes for tests, as far as its settings plainly say.

use super::python::{self, Token};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// `None` where any ending may be a test's.
    suffixes: Option<Vec<String>>,
    /// The names of files and folders.
    excludes: Vec<String>,
}

impl Selection {
    /// `settings` are texts, from the suite's root down.
    pub fn read<'a>(settings: impl IntoIterator<Item = &'a str>) -> Selection {
        let mut selection = Selection::default();
        for statement in settings.into_iter().flat_map(python::statements) {
            let [Token::Name(name), rest @ ..] = &statement.tokens[..] else { continue };
            let texts =
                rest.iter().filter_map(|token| if let Token::Text(text) = token { Some(text.clone()) } else { None });
            let is_computed = rest.iter().any(|token| matches!(token, Token::Name(name) if *name != "set"));
            let (is_plain, is_assigned) = (statement.indentation == 0, rest.first() == Some(&Token::Sign('=')));
            match name.strip_prefix("config.").map(|it| it.split_once('.').unwrap_or((it, ""))) {
                Some(("suffixes", "remove" | "discard")) => {}
                Some(("suffixes", _)) if is_computed => selection.suffixes = None,
                Some(("suffixes", _)) if is_plain && is_assigned => selection.suffixes = Some(texts.collect()),
                Some(("suffixes", _)) => selection.suffixes.get_or_insert_default().extend(texts),
                Some(("excludes", "" | "add" | "append" | "extend" | "update")) if is_plain => {
                    selection.excludes.extend(texts)
                }
                _ => {}
            }
        }
        selection
    }

    /// `path` is from the suite's root.
    pub fn takes(&self, path: &str) -> bool {
        let is_excluded =
            |name: &str| name == "Inputs" || name == "Output" || self.excludes.iter().any(|it| it == name);
        !path.split('/').any(is_excluded)
            && self.suffixes.as_ref().is_none_or(|all| all.iter().any(|suffix| path.ends_with(suffix)))
    }
}

#[test]
fn a_folder_narrows_or_widens_what_its_suite_takes() {
    let root = "config.suffixes = ['.ll', '.c']\nconfig.excludes = ['README.txt', 'old']\n";
    let wider = Selection::read([root, "if x:\n  config.suffixes.add('.s')\n"]);
    assert_eq!(
        ["a.ll", "a.s", "a.txt", "old/a.ll", "Inputs/a.ll"].map(|path| wider.takes(path)),
        [true, true, false, false, false]
    );
    assert!(!Selection::read([root, "config.suffixes = ['.s']"]).takes("a.ll"));
    assert!(Selection::read([root, "config.suffixes = other"]).takes("a.txt"));
}
