//! A function's whole text after a pass, from what a dump shows of it and what it was before.

use super::dump::{Section, Shown, signed};

/// `None` if it is gone. `before` is empty where nothing is known yet.
pub fn snapshot(dump: &str, section: &Section, shown: Shown, name: &str, before: &str) -> Option<String> {
    let text = match shown {
        Shown::Absent => return None,
        Shown::Unchanged => return Some(before.to_owned()),
        Shown::Whole(span) => {
            let body = &dump[span.range()];
            let margin = &body[..body.len() - body.trim_ascii_start().len()];
            let is_used = |alias: &&str| alias.split(' ').next().is_some_and(|name| body.contains(name));
            let aliases = section.aliases.iter().map(|span| &dump[span.range()]).filter(is_used);
            joined(aliases.chain(body.lines().map(|line| line.strip_prefix(margin).unwrap_or(line))))
        }
        Shown::Diff(span) => {
            let kept = dump[span.range()].lines().map(signed).filter(|line| line.0 != b'-').map(|line| line.1);
            let body = joined(kept);
            let header =
                before.split_once(" {\n").map_or_else(|| format!("define void @\"{name}\"()"), |it| it.0.to_owned());
            if body.starts_with("# Machine code") {
                body
            } else {
                format!("{header} {{\n{}\n}}\n", body.trim_matches('\n'))
            }
        }
        Shown::Loop(span) => spliced(before, &dump[span.range()]),
    };
    Some(text)
}

fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Each with its label, which is empty for an entry that has none.
fn blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut blocks: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with(';')) {
        let label = (!line.starts_with(' ')).then(|| line.split(':').next().unwrap_or_default());
        blocks.extend(label.or(blocks.is_empty().then_some("")).map(|label| (label, Vec::new())));
        blocks.last_mut().expect("one was added").1.push(line);
    }
    blocks
}

/// The function with a loop's blocks in the place of those that have their labels.
fn spliced(function: &str, shown: &str) -> String {
    let Some((header, body)) = function.split_once(" {\n") else { return function.to_owned() };
    let mut all = blocks(body.lines().filter(|line| *line != "}"));
    let (mut next, mut is_changed) = (all.len(), false);
    for block in blocks(shown.lines()) {
        let place = all.iter().position(|known| known.0 == block.0);
        is_changed |= place.is_none_or(|at| all[at] != block);
        next = place.unwrap_or(next);
        all.splice(next..next + usize::from(place.is_some()), [block]);
        next += 1;
    }
    let blocks: Vec<String> = all.into_iter().map(|block| joined(block.1.into_iter())).collect();
    if is_changed { format!("{header} {{\n{}}}\n", blocks.join("\n")) } else { function.to_owned() }
}
