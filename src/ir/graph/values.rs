//! Ties each use of a value to its definition.
//!
//! One table holds the value that each name stands for, and a log undoes a region's definitions when
//! it closes, so the work is linear however deep regions nest. A use may come before its definition,
//! as in a phi: it makes a value without one, which a definition in the same region then completes.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::ir::input::{Name, Program};
use crate::ir::{Value, ValueId};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Definition,
    Use,
    /// A definition unless the name has one: a register outside SSA form, or a region's argument in
    /// a syntax that we do not know.
    FirstDefinition,
    /// A use if the name is a value's at all: a FileCheck variable without a sigil.
    PossibleUse,
    /// A scope opens.
    Open,
    Close,
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub role: Role,
    pub span: Span,
}

/// The value of each name in a unit.
pub struct Scopes {
    /// Where each starts, ascending.
    found: Vec<(u32, ValueId)>,
}

impl Scopes {
    /// Adds the unit's values to `values`.
    pub fn resolve(occurrences: &[Occurrence], program: &Program, values: &mut IndexVec<ValueId, Value>) -> Scopes {
        let mut visible: FxHashMap<Name, ValueId> = FxHashMap::default();
        visible.reserve(occurrences.len().min(1 << 12) / 2);
        let mut shadowed: Vec<(Span, Option<ValueId>)> = Vec::new();
        // For each open scope: the length of the log, and its first value.
        let mut scopes: Vec<(usize, ValueId)> = Vec::new();
        let mut found = Vec::with_capacity(occurrences.len());
        let mut possible = Vec::new();
        for &Occurrence { role, span } in occurrences {
            if role == Role::Open {
                scopes.push((shadowed.len(), values.next_idx()));
                continue;
            }
            if role == Role::Close {
                let closed = scopes.pop().filter(|_| !scopes.is_empty());
                let kept = closed.map_or(shadowed.len(), |(length, _)| length);
                for (span, before) in shadowed.drain(kept..).rev() {
                    match before {
                        Some(value) => visible.insert(program.name(span), value),
                        None => visible.remove(&program.name(span)),
                    };
                }
                // Two functions of a file that use a name without defining it do not mean the same value.
                if let Some((_, first)) = closed.filter(|_| scopes.len() == 1 && program.is_whole()) {
                    for value in values[first..].iter().filter(|value| value.definition.is_none()) {
                        visible.remove(&program.name(value.uses[0]));
                    }
                }
                continue;
            }
            let name = program.name(span);
            let is_vague = program.is_patterns() && name.is_vague();
            let known = if is_vague { None } else { visible.get(&name).copied() };
            let is_defined = known.is_some_and(|value| values[value].definition.is_some());
            let defines = role == Role::Definition || role == Role::FirstDefinition && !is_defined;
            if !defines && known.is_none() && (is_vague || role == Role::PossibleUse) {
                possible.push(span);
                continue;
            }
            let first_in_scope = scopes.last().map_or(ValueId::new(0), |&(_, first)| first);
            let reused = known.filter(|&value| !defines || !is_defined && value >= first_in_scope);
            let value = reused.unwrap_or_else(|| {
                visible.insert(name, values.next_idx());
                values.push(Value { definition: None, uses: Vec::new() })
            });
            if defines {
                values[value].definition = Some(span);
                shadowed.push((span, known.filter(|_| reused.is_none())));
            } else {
                values[value].uses.push(span);
            }
            found.push((span.start, value));
        }
        for span in possible {
            let name = program.name(span);
            if let Some(&value) = visible.get(&name).filter(|_| !name.is_vague()) {
                values[value].uses.push(span);
                found.push((span.start, value));
            }
        }
        found.sort_unstable();
        Scopes { found }
    }

    /// The value that `written` names, flags such as `killed` aside.
    pub fn value_in(&self, written: Span) -> Option<ValueId> {
        let &(start, value) = self.found.get(self.found.partition_point(|&(start, _)| start < written.start))?;
        written.contains(start).then_some(value)
    }
}
