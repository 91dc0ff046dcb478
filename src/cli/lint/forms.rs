//! Findings for a terminal, for GitHub, and as SARIF.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use phiscope::api::{self, Finding, Severity};
use serde_json::{Value, json};

use super::Found;
use crate::excerpt::{Marked, visible};
use crate::files::Output;
use crate::table::annotation;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn level(finding: &Finding) -> &'static str {
    if finding.severity == Severity::Note { "note" } else { "warning" }
}

pub fn write_finding(
    out: &mut BufWriter<Output>,
    Found { finding, excerpt: Marked { line: text, carets }, .. }: &Found,
) -> io::Result<()> {
    let Finding { file, line, column, rule, message, .. } = finding;
    writeln!(
        out,
        "{}:{line}:{column}: {}: {} [{rule}]\n{text}\n{carets}",
        visible(file),
        level(finding),
        visible(message)
    )
}

pub fn write_annotation(out: &mut BufWriter<Output>, Found { finding, .. }: &Found) -> io::Result<()> {
    let kind = if finding.severity == Severity::Note { "notice" } else { "warning" };
    out.write_all(
        annotation(kind, finding.file.trim_start_matches("./"), Some(finding.line), &finding.rule, &finding.message)
            .as_bytes(),
    )
}

/// `known` findings are in the baseline.
pub fn write_counts(out: &mut impl Write, all: &[Found], tests: usize, known: usize) -> io::Result<()> {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    all.iter().for_each(|it| *counts.entry((level(&it.finding), &it.finding.rule)).or_default() += 1);
    let known = if known > 0 { format!(" In the baseline: {known}.") } else { String::new() };
    writeln!(out, "{}Tests: {tests}. Findings: {}.{known}", if all.is_empty() { "" } else { "\n" }, all.len())?;
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&((level, _), count)| (level == "note", usize::MAX - count));
    counts.into_iter().try_for_each(|((level, rule), count)| writeln!(out, "{count:7}  {level:7}  {rule}"))
}

pub fn sarif(all: &[Found]) -> Value {
    let result = |Found { finding, text, .. }: &Found| {
        let path = utf8_percent_encode(finding.file.replace('\\', "/").trim_start_matches("./"), IN_URI).to_string();
        let uri = if path.starts_with('/') { format!("file://{path}") } else { path };
        let region = json!({ "startLine": finding.line, "snippet": { "text": text } });
        let location = json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } });
        // In a message, brackets make a link and braces a placeholder.
        let message = finding.message.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
        json!({ "ruleId": finding.rule, "level": level(finding), "message": { "text": message }, "locations": [location] })
    };
    let rules: Vec<Value> = api::lint_rules().into_iter().chain(["limit"]).map(|id| json!({ "id": id })).collect();
    let tool = json!({ "driver": { "name": "Phiscope", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    json!({ "version": "2.1.0", "runs": [{ "tool": tool, "results": all.iter().map(result).collect::<Vec<_>>() }] })
}
