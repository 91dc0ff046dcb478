//! The findings that a project has chosen to live with. Each is known by its file, its rule and its line's text, so
//! it stays known when lines move. A path is from the baseline's own folder, wherever `lint` is run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Found;
use crate::files;

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Known {
    file: String,
    rule: String,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    phiscope_baseline: u32,
    /// One for each finding, so like ones stand several times.
    findings: Vec<Known>,
}

pub struct Baseline {
    folder: PathBuf,
    counts: BTreeMap<Known, usize>,
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path).parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
}

fn known(folder: &Path, found: &Found) -> Known {
    let given = Path::new(&found.finding.file);
    let path = folder_of(given).join(given.file_name().unwrap_or_default());
    let shared = folder.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    Known {
        file: parts.join("/"),
        rule: found.finding.rule.clone(),
        text: found.text.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

pub fn write(path: &Path, all: &[Found]) -> Result<(), String> {
    let folder = folder_of(path);
    let mut findings: Vec<Known> = all.iter().map(|found| known(&folder, found)).collect();
    findings.sort();
    let json = serde_json::to_string_pretty(&Stored { phiscope_baseline: VERSION, findings })
        .expect("plain data always serialises");
    std::fs::write(path, json + "\n").map_err(|error| format!("{}: {error}", path.display()))
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Baseline, String> {
        let bytes = files::read(path).map_err(|error| error.to_string())?;
        let stored = serde_json::from_str::<Stored>(files::decode(&bytes).trim_start_matches('\u{feff}'));
        let stored = stored
            .map_err(|error| format!("{} is no baseline that --write-baseline wrote: {error}", path.display()))?;
        if stored.phiscope_baseline > VERSION {
            return Err(format!("{} needs a later Phiscope", path.display()));
        }
        let mut counts = BTreeMap::new();
        stored.findings.into_iter().for_each(|known| *counts.entry(known).or_default() += 1);
        Ok(Baseline { folder: folder_of(path), counts })
    }

    /// Tells how many it took out.
    pub fn leave_new(mut self, all: &mut Vec<Found>) -> usize {
        let is_known = |found: &mut Found| {
            self.counts.get_mut(&known(&self.folder, found)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        all.extract_if(.., is_known).count()
    }
}
