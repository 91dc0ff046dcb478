//! The settings of the lit suite around a test.

use std::path::Path;

use crate::lit::{self, LOCAL_NAMES, ROOT_NAMES};

/// What a suite's `lit.cfg.py` and `lit.local.cfg` files add to the FileCheck calls of the tests in one
/// folder. The default adds nothing.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub(super) read: lit::Suite,
    /// Each file's path from the suite's root, and its text.
    files: Vec<(String, String)>,
    /// The folder from `mlir/test` on, where that is all that shows the suite. Otherwise empty.
    folder_in_mlir: String,
    selection: lit::Selection,
    /// The folder from the suite's root on, with its last `/`.
    folder: String,
}

impl Suite {
    /// Looks for settings as lit does, from `folder` upwards, and reads them without running them.
    /// `read` gives a file's text if there is such a file. Only the folders that `folder` spells out are
    /// tried, so a path on a disk should be absolute.
    ///
    /// ```
    /// use phiscope::api::{Suite, lint_in};
    ///
    /// let settings = "config.environment['FILECHECK_OPTS'] = '--allow-unused-prefixes'";
    /// let suite = Suite::find("/src/test".as_ref(), |path| path.ends_with("lit.cfg.py").then(|| settings.into()));
    /// let test = "; RUN: opt %s | FileCheck %s --check-prefixes=A,B\n; A: ret";
    /// assert!(lint_in(&suite, test, "a.ll", &[])?.findings.is_empty());
    /// # Ok::<(), phiscope::api::Error>(())
    /// ```
    pub fn find(folder: &Path, read: impl Fn(&Path) -> Option<String>) -> Suite {
        let (mut found, mut top, mut has_root) = (Vec::new(), folder, false);
        for above in folder.ancestors() {
            let first = |names: &[&str]| {
                names.iter().map(|name| above.join(name)).find_map(|path| read(&path).map(|text| (path, text)))
            };
            let roots: Vec<_> = ROOT_NAMES.chunks(2).filter_map(first).collect();
            has_root = !roots.is_empty();
            let before = found.len();
            found.extend(roots.into_iter().chain(first(&LOCAL_NAMES)));
            if found.len() > before {
                top = above;
            }
            if has_root {
                break;
            }
        }
        let mlir = folder.ancestors().find(|above| !has_root && above.ends_with("mlir/test"));
        let top = mlir.and_then(|tests| tests.parent()?.parent()).unwrap_or(top);
        let from_top = |path: &Path| Some(path.strip_prefix(top).ok()?.to_string_lossy().replace('\\', "/"));
        let files: Vec<_> = found.into_iter().filter_map(|(path, text)| Some((from_top(&path)?, text))).collect();
        let folder_in_mlir = mlir.and_then(|_| from_top(folder)).map(|path| path + "/").unwrap_or_default();
        let mut from_root: Vec<_> = files.iter().collect();
        from_root.sort_by_key(|(path, _)| (path.matches('/').count(), path.contains("lit.local")));
        let selection = lit::Selection::read(from_root.into_iter().map(|(_, text)| text.as_str()));
        let folder = from_top(folder).unwrap_or_default() + "/";
        Suite { read: read_all(&files, &folder_in_mlir), selection, folder, files, folder_in_mlir }
    }

    /// Whether the suite's suffixes and exclusions let lit take a file of this name in the folder.
    pub fn takes(&self, name: &str) -> bool {
        self.selection.takes(&format!("{}{name}", self.folder))
    }

    /// The paths and texts that a link must hold. A link may be passed on, and a site's settings are full of
    /// its paths, so a text that makes no difference is left out. A root's name stays: it tells the suite.
    pub(super) fn shared_files(&self) -> Vec<(String, String)> {
        let mut files = self.files.clone();
        for index in 0..files.len() {
            let text = std::mem::take(&mut files[index].1);
            if !self.read.adds_nothing() && read_all(&files, &self.folder_in_mlir) != self.read {
                files[index].1 = text;
            }
        }
        files.retain(|(path, text)| !text.is_empty() || ROOT_NAMES.contains(&path.as_str()));
        files
    }

    /// What a link calls the test with this bare name, so that the page finds the same suite.
    pub(super) fn shared_name(&self, name: &str) -> String {
        format!("{}{name}", self.folder_in_mlir)
    }
}

fn read_all(files: &[(String, String)], test_path: &str) -> lit::Suite {
    lit::Suite::read(files.iter().map(|(path, text)| (path.as_str(), text.as_str())), test_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCOPED: &str = "config.environment['FILECHECK_OPTS'] = '-enable-var-scope'";

    fn find(folder: &str, files: &[(&str, &str)]) -> Suite {
        Suite::find(folder.as_ref(), |path| files.iter().find(|it| path == Path::new(it.0)).map(|it| it.1.into()))
    }

    #[test]
    fn a_link_gets_only_the_texts_that_matter_and_no_folder_above_the_suite() {
        let files = [
            ("/me/lit.local.cfg", SCOPED),
            ("/me/t/lit.site.cfg.py", "config.obj_root = '/me/build'"),
            ("/me/t/x/lit.local.cfg", "config.unsupported = True"),
            ("/me/t/x/y/lit.local.cfg", SCOPED),
        ];
        let suite = find("/me/t/x/y", &files);
        let shared = suite.shared_files();
        assert_eq!(shared, [("x/y/lit.local.cfg".into(), SCOPED.into()), ("lit.site.cfg.py".into(), String::new())]);
        assert_eq!(read_all(&shared, &suite.shared_name("a.ll")), suite.read);
    }

    #[test]
    fn a_link_keeps_a_path_under_mlir_test_where_nothing_else_shows_the_suite() {
        let suite = find("/me/mlir/test/IR", &[("/me/mlir/test/IR/lit.local.cfg", SCOPED)]);
        assert_eq!(suite.shared_name("a.mlir"), "mlir/test/IR/a.mlir");
        assert_eq!(read_all(&suite.shared_files(), "mlir/test/IR/a.mlir"), suite.read);
        assert!(!find("mlir/test", &[]).read.adds_nothing());
        assert_eq!(find("/me/mlir/test/IR", &[("/me/mlir/test/lit.cfg.py", "")]).shared_name("a.mlir"), "a.mlir");
    }
}
