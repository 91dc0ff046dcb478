//! The wasm module behind the npm package's functions. Like the command, it uses `phiscope::api` alone,
//! and each result is the object that `--json` prints. `www/index.ts` has checked the arguments.

#![cfg(target_arch = "wasm32")]

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use phiscope::api::{self, Accept, Evidence};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsError>;

fn answer(report: &impl Serialize) -> Answer {
    Ok(report.serialize(&Serializer::json_compatible())?)
}

#[wasm_bindgen]
pub fn check(test: &[u8], input: &[u8], flags: Vec<String>) -> Answer {
    answer(&api::check(test, input, &flags))
}

#[wasm_bindgen]
pub fn explain(test: &[u8], input: &[u8], flags: Vec<String>) -> Answer {
    answer(&api::explain(test, input, &flags))
}

#[wasm_bindgen]
pub fn fix(
    test: &[u8],
    output: &[u8],
    flags: Vec<String>,
    file: &str,
    cosmetic: bool,
    causes: Option<Vec<u32>>,
) -> Answer {
    answer(&api::fix(test, file, Evidence::Output(output, &flags), &accept(cosmetic, causes))?)
}

#[wasm_bindgen(js_name = fixFromLog)]
pub fn fix_from_log(test: &[u8], log: &str, file: &str, cosmetic: bool, causes: Option<Vec<u32>>) -> Answer {
    answer(&api::fix(test, file, Evidence::Log(log), &accept(cosmetic, causes))?)
}

/// `outputs` has a `Uint8Array` or `null` for each call.
#[wasm_bindgen(js_name = fixCalls)]
pub fn fix_calls(
    test: &[u8],
    outputs: Vec<JsValue>,
    settings: Vec<String>,
    file: &str,
    cosmetic: bool,
    causes: Option<Vec<u32>>,
) -> Answer {
    let bytes = |output: &JsValue| (!output.is_null()).then(|| js_sys::Uint8Array::new(output).to_vec());
    let outputs: Vec<Option<Vec<u8>>> = outputs.iter().map(bytes).collect();
    let outputs: Vec<Option<&[u8]>> = outputs.iter().map(Option::as_deref).collect();
    answer(&api::fix(test, file, Evidence::Calls(&suite(file, &settings), &outputs), &accept(cosmetic, causes))?)
}

fn accept(cosmetic: bool, causes: Option<Vec<u32>>) -> Accept {
    match causes {
        Some(causes) => Accept::Causes(causes.into_iter().map(|cause| cause as usize).collect()),
        None if cosmetic => Accept::Cosmetic,
        None => Accept::All,
    }
}

#[wasm_bindgen]
pub fn strength(test: &[u8], output: &[u8], flags: Vec<String>) -> Answer {
    answer(&api::strength(test, output, &flags)?)
}

#[wasm_bindgen]
pub fn tighten(test: &[u8], output: &[u8], flags: Vec<String>, lines: &[u32]) -> Answer {
    answer(&api::tighten(test, output, &flags, &ranges(lines))?)
}

#[wasm_bindgen]
pub fn draft(test: &[u8], output: &[u8], flags: Vec<String>, functions: Vec<String>, lines: &[u32]) -> Answer {
    answer(&api::draft(test, output, &flags, &functions, &ranges(lines))?)
}

/// `ends` has the first and the last line of each range.
fn ranges(ends: &[u32]) -> Vec<RangeInclusive<u32>> {
    ends.chunks_exact(2).map(|ends| ends[0]..=ends[1]).collect()
}

// As `log`, it would take the symbol of the logarithm.
#[wasm_bindgen(js_name = readLog)]
pub fn read_log(text: &str, file: &str, test: &str) -> Answer {
    answer(&api::log_with_test(text, file, test)?)
}

#[wasm_bindgen]
pub fn cfg(text: &str) -> Answer {
    answer(&api::cfg(text)?)
}

#[wasm_bindgen]
pub fn search(query: &str, text: &str) -> Answer {
    answer(&api::search(query, text)?)
}

#[wasm_bindgen]
pub fn lint(text: &str, file: &str, prefixes: Vec<String>, settings: Vec<String>) -> Answer {
    answer(&api::lint_in(&suite(file, &settings), text, file, &prefixes)?)
}

#[wasm_bindgen]
pub fn calls(text: &str, file: &str, settings: Vec<String>) -> Answer {
    answer(&api::calls(&suite(file, &settings), text, file)?)
}

/// `settings` has each file's path, and then its text.
fn suite(file: &str, settings: &[String]) -> api::Suite {
    let path = |name: &str| PathBuf::from(name.replace('\\', "/").trim_start_matches("./"));
    let read = |wanted: &Path| settings.chunks_exact(2).find(|it| path(&it[0]) == wanted).map(|it| it[1].clone());
    path(file).parent().map(|folder| api::Suite::find(folder, read)).unwrap_or_default()
}

#[wasm_bindgen]
pub fn compare(old: &str, new: &str) -> Answer {
    answer(&api::compare(old, new)?)
}

/// `versions` has each file's path, and then its text.
#[wasm_bindgen(js_name = compareDiff)]
pub fn compare_diff(diff: &str, versions: Vec<String>) -> Answer {
    answer(&api::compare_diff(diff, &versions.chunks_exact(2).map(|it| (&*it[0], &*it[1])).collect::<Vec<_>>())?)
}

#[wasm_bindgen]
pub fn passes(dump: &str, name: Option<String>, follow: Option<String>, test: Option<String>) -> Answer {
    let mut request = api::PassesRequest::default();
    (request.function, request.follow, request.test) = (name.as_deref(), follow.as_deref(), test.as_deref());
    answer(&api::passes(dump, &request)?)
}

#[wasm_bindgen]
pub fn triage(recording: &[u8]) -> Answer {
    answer(&api::triage(api::Recording::read(recording)?.tests.iter().map(api::RecordedTest::diagnose).collect()))
}
