//! Finds the passes in what `-print-after-all` and its kin print, and where each function stands in each.
//!
//! This is one pass over the lines, and reads no IR: a dump is large, and most of it is never looked at.

use rustc_hash::FxHashMap;

use crate::cfg::key;
use crate::text::Span;

/// How many lines may come before a dump's first banner.
const LEADING_LINES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Start,
    Before,
    After,
}

/// A banner, and what follows it.
#[derive(Clone, Debug)]
pub struct Section {
    pub pass: String,
    pub when: When,
    /// Of the banner, from 1.
    pub line: u32,
    /// The MLIR aliases that it defines.
    pub aliases: Vec<Span>,
}

/// What a section shows of a function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    Whole(Span),
    /// Its blocks, each line after a diff's sign.
    Diff(Span),
    /// A loop's blocks, with its preheader and its exits.
    Loop(Span),
    Unchanged,
    Absent,
}

#[derive(Debug, Default)]
pub struct Dump {
    pub sections: Vec<Section>,
    /// In the order in which they first appear, each with the sections that name it.
    pub functions: Vec<(String, Vec<(usize, Shown)>)>,
    /// The sections about every function, with what each says of one that it does not show.
    pub of_module: Vec<(usize, Shown)>,
}

struct Banner<'a> {
    when: When,
    pass: &'a str,
    /// What the pass ran on, if that is said.
    unit: &'a str,
    fate: Option<Shown>,
}

/// A test may check for a banner, but its RUN line comes first.
pub fn is_dump(text: &str) -> bool {
    text.lines().take(LEADING_LINES).take_while(|line| !line.contains("RUN:")).any(|line| banner(line).is_some())
}

fn banner(line: &str) -> Option<Banner<'_>> {
    let line = line
        .trim_start_matches(['\u{feff}', ' ', ';', '#', '/', '-'])
        .trim_end_matches(['\r', ' ', ':', '*', '/', '-']);
    let rest = line.strip_prefix("*** IR ").or(line.strip_prefix("IR ").filter(|rest| rest.starts_with("Dump ")))?;
    let openings = [
        ("Dump At Start", When::Start),
        ("Dump Before ", When::Before),
        ("Dump After ", When::After),
        ("Deleted After ", When::After),
    ];
    let (when, title) = openings.iter().find_map(|&(opening, when)| Some((when, rest.strip_prefix(opening)?)))?;
    let unchanged = title.strip_suffix(" omitted because no change");
    let fate = if rest.starts_with("Deleted") { Some(Shown::Absent) } else { unchanged.map(|_| Shown::Unchanged) };
    let title = unchanged.unwrap_or(title);
    let (pass, unit) =
        title.rsplit_once(" on ").or(title.split_once(" ('").map(|it| (it.0, ""))).unwrap_or((title, ""));
    Some(Banner { when, pass, unit, fate })
}

/// The function in `loop %a in function f`, `(f)` or `f`.
fn function_in(unit: &str) -> Option<&str> {
    let name = unit.rsplit_once(" in function ").map_or(unit, |it| it.1).trim_matches(['(', ')']);
    (!name.is_empty() && name != "[module]" && !name.contains(' ')).then_some(name)
}

/// The name that a line opens the body of.
fn opened(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("# Machine code for function ") {
        return Some(rest.split_once(": ").map_or(rest.trim_end_matches(':'), |it| it.0));
    }
    let first = line.ends_with('{').then(|| line.trim_ascii_start().split([' ', '(']).next())??;
    let after = match first.trim_matches('"') {
        "define" => line.split_once('@')?.1,
        operation if operation.ends_with("func") => line.split_once("sym_name = ").or(line.split_once('@'))?.1,
        _ => return None,
    };
    after.strip_prefix('"').map_or(after.split('(').next(), |quoted| quoted.split('"').next())
}

/// A line of `-print-changed=diff` or `=cdiff` as its sign and its text.
pub fn signed(line: &str) -> (u8, &str) {
    let line = line.strip_prefix('\x1b').and_then(|rest| Some(rest.split_once('m')?.1)).unwrap_or(line);
    (line.bytes().next().unwrap_or(b' '), line.get(1..).unwrap_or_default().trim_end_matches("\x1b[0m"))
}

/// The same for the same lines of a body in any order, whatever their comments.
fn digest<'a>(lines: impl Iterator<Item = &'a str>) -> u64 {
    let code = lines.filter(|line| line.starts_with(' ')).map(|line| line.trim_ascii());
    code.filter(|line| !line.is_empty()).fold(0, |sum, line| sum.wrapping_add(key(&line)))
}

impl Dump {
    pub fn read(text: &str) -> Dump {
        let has_nameless = memchr::memmem::find(text.as_bytes(), b"*** IR for function ").is_some();
        let mut reader = Reader {
            text,
            dump: Dump::default(),
            places: FxHashMap::default(),
            last: None,
            digests: has_nameless.then(FxHashMap::default),
        };
        let (mut open, mut lines): (Option<Banner>, Vec<&str>) = (None, Vec::new());
        for (line, number) in text.lines().zip(1..) {
            let may_be_banner = matches!(line.as_bytes().first(), Some(b'*' | b';' | b'#' | b'/')) || number == 1;
            if !may_be_banner || !line.contains("IR ") {
                lines.push(line);
                continue;
            }
            let next = banner(line).filter(|it| !it.unit.ends_with(" filtered out"));
            if next.is_none() && !line.contains("*** IR ") {
                lines.push(line);
                continue;
            }
            open.iter().for_each(|banner| reader.add(banner, &lines));
            lines.clear();
            let part = line.strip_prefix("*** IR for function ").map(|unit| unit.trim_end_matches([' ', '*']));
            reader.dump.sections.extend(next.iter().map(|it| Section {
                pass: it.pass.into(),
                when: it.when,
                line: number,
                aliases: Vec::new(),
            }));
            open = next.or(open.zip(part).map(|(banner, unit)| Banner { unit, ..banner }));
        }
        open.iter().for_each(|banner| reader.add(banner, &lines));
        reader.dump
    }
}

struct Reader<'a> {
    text: &'a str,
    dump: Dump,
    places: FxHashMap<&'a str, usize>,
    /// The function that was shown last, to which the legacy pass manager's nameless loops belong.
    last: Option<&'a str>,
    /// A module's diff does not name its functions, so each is known by what it held before.
    digests: Option<FxHashMap<&'a str, u64>>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, banner: &Banner<'a>, lines: &[&'a str]) {
        let (section, named) = (self.dump.sections.len() - 1, function_in(banner.unit));
        let Some(first) = lines.iter().position(|line| !line.is_empty()).filter(|_| banner.fate.is_none()) else {
            let fate = banner.fate.unwrap_or(Shown::Unchanged);
            match named {
                Some(name) => self.note(name, if banner.unit.starts_with("loop ") { Shown::Unchanged } else { fate }),
                None if banner.unit == "[module]" => self.dump.of_module.push((section, Shown::Unchanged)),
                None => {}
            }
            return;
        };
        let (lines, all) = (&lines[first..], self.span(&lines[first..]));
        if lines[0].starts_with([' ', '+', '-', '\x1b']) {
            let side =
                |gone: u8| digest(lines.iter().map(|line| signed(line)).filter(|it| it.0 != gone).map(|it| it.1));
            let known = || Some(*self.digests.as_ref()?.iter().find(|it| *it.1 == side(b'+'))?.0);
            if let Some(name) = named.or_else(known) {
                self.digests.iter_mut().for_each(|digests| _ = digests.insert(name, side(b'-')));
                self.note(name, if side(b'-') == 0 { Shown::Absent } else { Shown::Diff(all) });
            }
        } else if lines[0].starts_with("; Preheader:")
            || lines[0].starts_with("; Loop:")
            || banner.unit.starts_with("loop ") && !lines.iter().any(|it| it.starts_with("define "))
        {
            named.or(self.last).into_iter().for_each(|name| self.note(name, Shown::Loop(all)));
        } else {
            self.add_functions(lines);
            let is_module = lines.iter().take(2).any(|line| line.starts_with("; ModuleID"))
                || lines.iter().any(|line| line.starts_with("module "));
            self.dump.of_module.extend(is_module.then_some((section, Shown::Absent)));
        }
    }

    fn add_functions(&mut self, lines: &[&'a str]) {
        let mut at = 0;
        while let Some(&line) = lines.get(at) {
            at += 1;
            let Some(name) = opened(line) else {
                let is_alias = line.starts_with(['#', '!'])
                    && line[1..].starts_with(char::is_alphabetic)
                    && line.contains(" = ")
                    && !line.contains("= !{");
                self.dump
                    .sections
                    .last_mut()
                    .expect("a banner came first")
                    .aliases
                    .extend(is_alias.then(|| Span::of(line, self.text)));
                continue;
            };
            let margin = &line[..line.len() - line.trim_ascii_start().len()];
            let closes = |line: &&str| {
                line.strip_prefix(margin).is_some_and(|it| it.starts_with('}') || it.starts_with("# End machine code"))
            };
            let start = at - 1 - usize::from(at > 1 && lines[at - 2].starts_with("; Function Attrs:"));
            at = lines[at..].iter().position(closes).map_or(lines.len(), |length| at + length + 1);
            self.digests
                .iter_mut()
                .for_each(|digests| _ = digests.insert(name, digest(lines[start..at].iter().copied())));
            self.note(name, Shown::Whole(self.span(&lines[start..at])));
        }
    }

    fn span(&self, lines: &[&str]) -> Span {
        Span::of(lines[0], self.text).join(Span::of(lines[lines.len() - 1], self.text))
    }

    fn note(&mut self, name: &'a str, shown: Shown) {
        let functions = &mut self.dump.functions;
        if matches!(shown, Shown::Whole(_) | Shown::Diff(_)) && !self.places.contains_key(name) {
            self.places.insert(name, functions.len());
            functions.push((name.to_owned(), Vec::new()));
        }
        self.places
            .get(name)
            .into_iter()
            .for_each(|&place| functions[place].1.push((self.dump.sections.len() - 1, shown)));
        self.last = Some(name);
    }
}
