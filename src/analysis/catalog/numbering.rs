//! Tells functions of one name apart, so that the versions of each get the same number.
//!
//! They count in the text's order. A version that has fewer of them than the test's IR has starts
//! where its directives stand, and the IR that is embedded beside MIR is counted apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Check, GraphKey, Pane, Version};
use crate::ir::{Function, FunctionId, Language, Module, Origin};

/// Embedded IR is numbered from here, which no text has the functions to reach.
pub const EMBEDDED: u32 = 1 << 24;

/// The function that a region is nested in, unless that is a module or another symbol.
pub fn outer(module: &Module, id: FunctionId) -> Option<FunctionId> {
    let function = &module.functions[id];
    let outer = function.parent?.function;
    (outer < id && module.functions[outer].name == function.name).then_some(outer)
}

/// A function that is not a nested region.
struct Body<'a> {
    function: &'a Function,
    key: GraphKey,
}

/// The key of each function of the test, then of the output, that is not a nested region.
pub fn keys(test: &Module, output: &Module, check: &Check, is_pair: bool) -> Vec<GraphKey> {
    let inputs = test.functions.iter().filter(|function| function.origin == Origin::Code);
    let inputs: FxHashSet<&str> = inputs.map(|function| function.name.as_str()).collect();
    let mut bodies = Vec::new();
    let mut namesakes: Vec<Vec<usize>> = Vec::new();
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    for (pane, module) in [(Pane::Test, test), (Pane::Output, output)] {
        for (_, function) in module.functions.iter_enumerated().filter(|&(id, _)| outer(module, id).is_none()) {
            let version = match (pane, &function.origin) {
                (Pane::Output, Origin::Checks { prefix }) if is_pair => Version::Revised(prefix.clone()),
                (Pane::Output, _) => Version::Actual,
                (Pane::Test, Origin::Code) => Version::Input,
                (Pane::Test, Origin::Checks { prefix }) => Version::Expected(prefix.clone()),
            };
            let name = source_name(function, &inputs);
            let place = *places.entry(name).or_insert(namesakes.len());
            namesakes.resize_with(namesakes.len().max(place + 1), Vec::new);
            namesakes[place].push(bodies.len());
            bodies.push(Body { function, key: GraphKey { name: name.to_owned(), occurrence: 0, region: 0, version } });
        }
    }
    for mut namesakes in namesakes.into_iter().filter(|namesakes| namesakes.len() > 1) {
        let embedded = take_embedded(&bodies, &mut namesakes);
        number(&mut bodies, &namesakes, 0, check);
        number(&mut bodies, &embedded, EMBEDDED, check);
    }
    bodies.into_iter().map(|body| body.key).collect()
}

/// Darwin's and Windows' assemblers put `_` before the name that the IR has.
fn source_name<'a>(function: &'a Function, inputs: &FxHashSet<&str>) -> &'a str {
    let name = function.name.as_str();
    let is_decorated = |bare: &&str| function.language == Language::Assembly && inputs.contains(bare);
    name.strip_prefix('_').filter(is_decorated).unwrap_or(name)
}

/// Where the test has MIR, that is the function: IR beside it, or in a MIR test, only declares it.
fn take_embedded(bodies: &[Body], namesakes: &mut Vec<usize>) -> Vec<usize> {
    let machine = versions(bodies, namesakes.iter().filter(|&&at| bodies[at].function.language == Language::Mir));
    let is_tested = machine.iter().any(|version| *version != Version::Actual);
    let is_embedded = |at: &mut usize| {
        let Body { function, key } = &bodies[*at];
        let has_mir = machine.contains(&Version::Input) || machine.contains(&key.version);
        is_tested && function.language == Language::Llvm && has_mir
    };
    namesakes.extract_if(.., is_embedded).collect()
}

/// Each once, in order of appearance.
fn versions<'a>(bodies: &[Body], members: impl Iterator<Item = &'a usize>) -> Vec<Version> {
    let mut versions = Vec::new();
    for version in members.map(|&at| &bodies[at].key.version) {
        if !versions.contains(version) {
            versions.push(version.clone());
        }
    }
    versions
}

fn number(bodies: &mut [Body], namesakes: &[usize], first: u32, check: &Check) {
    let of = |bodies: &[Body], version: &Version| -> Vec<usize> {
        namesakes.iter().copied().filter(|&at| bodies[at].key.version == *version).collect()
    };
    let inputs = of(bodies, &Version::Input);
    let mut total = 0;
    for version in versions(bodies, namesakes.iter()) {
        let members = of(bodies, &version);
        let mut next = 0;
        if version == Version::Actual {
            // The output's come last, and start at the first one that the chosen call checks.
            let is_checked = |body: &&Body| body.key.version != Version::Actual && check.singles_out(body.function);
            let checked = namesakes.iter().map(|&at| &bodies[at]).find(is_checked);
            next = checked.map_or(0, |body| (body.key.occurrence - first) as usize);
            next = next.min(total.max(members.len()) - members.len());
        }
        for (done, &at) in members.iter().enumerate() {
            // Directives belong to the function that they stand in or before, if enough are left for the rest.
            while matches!(version, Version::Expected(_))
                && next + members.len() - done < inputs.len()
                && bodies[inputs[next]].function.span.end < bodies[at].function.span.start
            {
                next += 1;
            }
            bodies[at].key.occurrence = first + next as u32;
            next += 1;
        }
        total = total.max(next);
    }
}
