//! The flags that a suite adds to its tests' calls, read from its settings files without running them.
//!
//! As in lit, a test belongs to the nearest `lit.cfg.py` above it, and then takes each `lit.local.cfg`
//! from that folder down to its own.

mod python;
mod selection;
mod settings;
#[cfg(test)]
mod tests;

use self::python::Token;
pub use self::selection::Selection;
use self::settings::{Setting, Substitution};
use super::flags::{Environment, FlagGroup, FlagOrigin, MLIR_FLAGS, SettingsLine};
use crate::text::{SharedSort, Source};

/// The files that make their folder a suite's root. A site's file loads the other kind, so it comes first.
/// Of each pair, as of the local pair, lit takes the first that there is.
pub const ROOT_NAMES: [&str; 4] = ["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];
pub const LOCAL_NAMES: [&str; 2] = ["lit.local.cfg.py", "lit.local.cfg"];

/// No real settings file comes near this, and a larger text is not read as one.
const MAX_SETTINGS_BYTES: usize = 1 << 20;

/// What the settings say for one test. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Suite {
    pub(super) environment: Environment,
    /// In the order in which lit applies them.
    substitutions: Vec<(Substitution, SettingsLine)>,
    /// The lines that may add flags, but only running them would tell.
    pub unread: Vec<SettingsLine>,
    /// Whether the suite's own file, or the test's path, has told which suite this is.
    pub(super) is_known: bool,
}

/// Whether a file is a suite's settings. A paste, or a copy under another name, is known by its content.
pub fn is_settings(path: &str, text: &str) -> bool {
    if is_named(path, &ROOT_NAMES) || is_named(path, &LOCAL_NAMES) {
        return true;
    }
    if text.len() > MAX_SETTINGS_BYTES || !text.contains("config.") {
        return false;
    }
    let source = Source::new(text);
    let attributes = ["environment", "excludes", "substitutions", "suffixes", "test_format", "unsupported"];
    let configures = |line: &str| {
        let attribute = line.trim_ascii_start().strip_prefix("config.").unwrap_or_default();
        line.starts_with("llvm_config.") || attributes.iter().any(|known| attribute.starts_with(known))
    };
    let code = code(&source);
    // LLVM's own settings quote RUN lines in their comments, but a test starts with its own.
    code.lines().any(configures) && !code.lines().take_while(|line| !configures(line)).any(|line| line.contains("RUN:"))
}

impl Suite {
    /// `files` are paths with their texts, in any order. Those that do not lie above the test are left out,
    /// unless the test's path is a bare name. A file with a bare name lies above every test.
    pub fn read<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>, test_path: &str) -> Suite {
        let test_folder = folder(test_path);
        let mut files: Vec<SettingsFile> = files.into_iter().map(SettingsFile::new).collect();
        files.retain(|file| test_folder.is_empty() || test_folder.starts_with(&file.folder));
        let root = files.iter().filter(|file| file.is_root).map(|file| file.folder.len()).max();
        files.retain(|file| file.folder.len() >= root.unwrap_or_default() || (file.folder.is_empty() && !file.is_root));
        files.sort_stably_by(|file| (!file.is_root, file.folder.len(), !is_named(file.path, &ROOT_NAMES[..2])));

        let is_in_mlir = root.is_none() && format!("/{test_folder}").contains("/mlir/test/");
        let mut suite = Suite { is_known: root.is_some() || is_in_mlir, ..Suite::default() };
        if is_in_mlir {
            suite.environment.set(&MLIR_FLAGS.join(" "), &FlagOrigin::MlirPath);
        }
        for file in &files {
            let settings = file.code.as_deref().map_or_else(|| vec![(1, Setting::Unread)], settings::read);
            for (line, setting) in settings {
                suite.apply(setting, SettingsLine { path: file.path.into(), line });
            }
        }
        suite
    }

    /// Whether it certainly leaves every call as it is.
    pub fn adds_nothing(&self) -> bool {
        let has_flags = self.substitutions.iter().any(|(substitution, _)| !substitution.flags.is_empty());
        self.environment.groups.is_empty() && self.unread.is_empty() && !has_flags
    }

    fn apply(&mut self, setting: Setting, line: SettingsLine) {
        match setting {
            Setting::Environment(value) => self.environment.set(&value, &FlagOrigin::Settings(line)),
            Setting::Substitution(new) if new.goes_first => self.substitutions.insert(0, (new, line)),
            Setting::Substitution(new) => self.substitutions.push((new, line)),
            Setting::Unread => self.unread.push(line),
        }
    }

    /// The flags that substitutions put after `program`. Each puts its own before those of the earlier ones.
    pub(super) fn flags_after<'a>(&'a self, mut program: &'a str) -> Vec<FlagGroup> {
        let mut groups = Vec::new();
        for (substitution, line) in &self.substitutions {
            let before = program.strip_suffix(&substitution.name);
            if before.is_some_and(|before| before.is_empty() || (substitution.matches_paths && before.ends_with('/'))) {
                groups.extend(FlagGroup::new(FlagOrigin::Settings(line.clone()), substitution.flags.clone()));
                program = &substitution.program;
            }
        }
        groups.reverse();
        groups
    }
}

struct SettingsFile<'a> {
    path: &'a str,
    folder: String,
    is_root: bool,
    /// `None` where the file is too large.
    code: Option<String>,
}

impl<'a> SettingsFile<'a> {
    fn new((path, text): (&'a str, &str)) -> SettingsFile<'a> {
        let code = (text.len() <= MAX_SETTINGS_BYTES).then(|| code(&Source::new(text)));
        let names_suite =
            |code: &str| python::statements(code).iter().any(|it| it.tokens[0] == Token::Name("config.name"));
        let is_root =
            is_named(path, &ROOT_NAMES) || (!is_named(path, &LOCAL_NAMES) && code.as_deref().is_some_and(names_suite));
        SettingsFile { path, folder: folder(path), is_root, code }
    }
}

/// The text without any fence or margin, with each line on its own number.
fn code(source: &Source) -> String {
    let (mut code, mut number) = (String::new(), 1);
    for line in source.lines().iter().filter(|line| (line.number as usize) < MAX_SETTINGS_BYTES) {
        code.extend((number..line.number).map(|_| '\n'));
        code.push_str(source.slice(line.span));
        number = number.max(line.number);
    }
    code
}

fn is_named(path: &str, names: &[&str]) -> bool {
    path.rsplit(['/', '\\']).next().is_some_and(|name| names.contains(&name))
}

/// With the `/` at its end, and empty for a bare name.
fn folder(path: &str) -> String {
    let path = path.trim_start_matches("./").replace('\\', "/");
    path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
}
