//! The frozen forms here are in people's bug reports and browsers. Never change one: add another.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::bytes::MAX_LIST_LENGTH;
use super::*;
use crate::analysis::{File, GraphKey, Pane, Version};
use crate::text::MAX_BYTES;

pub const STORED_VERSION_1: &str = "\x01\
    \x02\x04t.ll\x0c; A: é ret\n\x01\x0d; A: é ret\r\n\x03out\x03ret\x00\
    \x01\x03log\x02\x01\x04u.ll\x01u\x00\
    \x08refs:ret\x01\x01\x02\x02\x00\x01\x01\x05-DX=1\
    \x01\x01f\x03\x04\x01\x01A\x01\x02\x01\x04loop\x01\x04body\x01\x02%x";

const LINK_VERSION_1: &str = "work=\
    eNpjZGIp0cvJ4bFWcLRSOLxSoSi1hIuRF4nHy8WcX1rCDGQxMDLn5KczMbKUAjUwljJwFK\
    WmFVsBJRgZmZgYGBlZdV0ibA0ZGdOYWRgZHRmBCnPy8wsYWZLyUyoZmVQrAIneGIY";

pub const STORED_VERSION_2: &str = "\x02\
    \x02\x04t.ll\x0c; A: é ret\n\x01\x0d; A: é ret\r\n\x00\x03out\x03ret\x00\x01\
    \x01\x07lit.cfg\x01c\x00\x00\
    \x01\x03log\x02\x01\x04u.ll\x01u\x00\x00\x01\x04u.ll\x01v\x00\x00\x01\
    \x02\x02\x00\x00\x00\x00\x00\x01\x01\x05-DX=1\x01\x03opt\x01\x02-v\x01\x03llc\x01\x01\x02\x01\
    \x08refs:ret\x01\x01\x01f\x03\x04\x01\x01A\x01\x02\x01\x04loop\x01\x04body\
    \x01\x05\x01f\x03\x04\x01\x01A\x01\x02\x03\
    \x01\x05graph\x07listing\x01\x05\x06\x01\x01\x07\
    \x01\x01\x06d.diff\x01d\x00\x00\x01\x04e.ll\x01e\x00\x00\x01\x02\x01\x03\x01\x04\x01";

fn file(name: &str, text: &str) -> File {
    File::new(name, text.into(), None)
}

fn graph() -> GraphKey {
    GraphKey { name: "f".into(), occurrence: 3, region: 4, version: Version::Expected("A".into()) }
}

/// What has a value other than the default in every field of version 1.
fn full_work() -> Work {
    let (folded, around) = (vec!["loop".into()], Some("body".into()));
    let tests = vec![LoggedTest { brought: file("u.ll", "u"), edited: None }];
    Work {
        files: vec![file("t.ll", "; A: é ret\r\n"), file("out", "ret")].into(),
        log: Some(Log { text: "log".into(), chosen: 2, tests, has_whole_output: false }),
        settings: Settings {
            calls: Calls {
                slots: [2, 1].map(|id| Slot::new(FileId::new(id))).into_iter().collect(),
                count: 2,
                chosen: SlotId::new(1),
            },
            query: "refs:ret".into(),
            searched: Pane::Output,
            graphs: GraphChoice {
                graph: Some(graph()),
                beside: Some(Version::Actual),
                folded,
                around,
                is_verbatim: false,
            },
            pinned: Some(Pinned::Spelled("%x".into())),
            listed: ListChoice::default(),
        },
        ..Work::default()
    }
}

/// The same for version 2.
fn fuller_work() -> Work {
    let mut work = full_work();
    let (log, command) = (work.log.as_mut().unwrap(), Command { producer: "opt".into(), flags: vec!["-v".into()] });
    (log.tests[0].edited, log.has_whole_output, work.files[FIRST_OUTPUT].is_excerpt) =
        (Some(file("u.ll", "v")), true, true);
    let (flags, made_by) = (Some("-DX=1".into()), Some(Making { producer: "llc".into(), code: None }));
    work.settings.calls.slots[1] =
        Slot { output: FIRST_OUTPUT, flags, command: Some(command), made_by, is_guess: true, ignores_suite: true };
    work.settings.pinned = Some(Pinned::Element(graph(), PinnedElement::Incoming { block: 1, phi: 2, operand: 3 }));
    let layout = Layout { current: "graph".into(), results: "listing".into(), alone: true, scrolled: [5, 6] };
    work.collection = Some(Collection { files: vec![file("d.diff", "d").into()], edited: vec![file("e.ll", "e")] });
    work.settings.graphs.is_verbatim = true;
    work.settings.listed = ListChoice { item: 1, function: 2, base: Some(3), accepted: vec![4] };
    Work { suite: vec![file("lit.cfg", "c")], layout: Some(layout), last_edit: Some((FIRST_OUTPUT, 7)), ..work }
}

fn from_fragment(fragment: &str) -> Option<Result<Work, Unreadable>> {
    from_link(&format!("https://example.org/#{}", fragment.trim_start_matches('#')))
}

fn fragment_of(bytes: &[u8]) -> String {
    format!("work={}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1)))
}

#[test]
fn version_1_still_opens() {
    assert_eq!(from_bytes(STORED_VERSION_1.as_bytes()), Ok(full_work()));
    assert_eq!(from_fragment(LINK_VERSION_1), Some(Ok(full_work())));
}

#[test]
fn version_1_keeps_the_flags_that_were_typed() {
    let without_log = STORED_VERSION_1.replace("\x01\x03log\x02\x01\x04u.ll\x01u\x00", "\x00");
    assert_eq!(from_bytes(without_log.as_bytes()).unwrap().settings.calls.slots[1].flags.as_deref(), Some("-DX=1"));
}

#[test]
fn version_2_is_written_and_still_opens() {
    assert_eq!(to_bytes(&fuller_work()), STORED_VERSION_2.as_bytes());
    assert_eq!(from_bytes(STORED_VERSION_2.as_bytes()), Ok(fuller_work()));
}

#[test]
fn a_link_opens_again_and_never_ends_in_punctuation() {
    for number in 0..600 {
        let mut work = Work::default();
        work.settings.query = format!("{number}{}", "q".repeat(number % 7));
        let fragment = to_fragment(&work).unwrap();
        assert!(fragment.ends_with(char::is_alphanumeric), "{fragment}");
        assert_eq!(from_fragment(&fragment), Some(Ok(work)));
    }
}

#[test]
fn a_link_survives_a_sentence_and_a_mail() {
    let (start, end) = LINK_VERSION_1.split_at(40);
    for quoted in [
        format!("#{start}{end})."),
        format!("{start}{end}!"),
        format!("{start}\r\n  {end}>"),
        format!("{start}%20{end}%3E"),
    ] {
        assert_eq!(from_fragment(&quoted), Some(Ok(full_work())), "{quoted}");
    }
}

#[test]
fn other_fragments_are_not_ours() {
    assert_eq!([from_fragment(""), from_fragment("#usage")], [None, None]);
}

#[test]
fn whatever_is_cut_off_is_damaged() {
    for length in "work=".len()..LINK_VERSION_1.len() {
        assert_eq!(from_fragment(&LINK_VERSION_1[..length]), Some(Err(Unreadable::Damaged)), "{length}");
    }
    for length in 0..STORED_VERSION_1.len() {
        assert_eq!(from_bytes(&STORED_VERSION_1.as_bytes()[..length]), Err(Unreadable::Damaged), "{length}");
    }
}

#[test]
fn a_changed_character_never_gives_other_work() {
    for at in "work=".len()..LINK_VERSION_1.len() {
        for other in ["A", "z", "_", "%", "é"] {
            let opened = from_fragment(&[&LINK_VERSION_1[..at], other, &LINK_VERSION_1[at + 1..]].concat()).unwrap();
            assert!(opened == Err(Unreadable::Damaged) || opened == Ok(full_work()), "{other} at {at}");
        }
    }
}

#[test]
fn a_later_version_is_told_from_damage() {
    assert_eq!(from_fragment(&fragment_of(b"\x03anything")), Some(Err(Unreadable::Newer)));
}

#[test]
fn the_size_limit_holds_in_both_directions() {
    let work = Work { files: vec![File::new("", "a".repeat(MAX_BYTES), None)].into(), ..Work::default() };
    assert_eq!(to_fragment(&work), Err(Unreadable::TooLarge));
    assert_eq!(from_fragment(&fragment_of(&to_bytes(&work))), Some(Err(Unreadable::TooLarge)));
}

#[test]
fn nothing_small_can_size_a_huge_list() {
    const TOO_MANY: usize = 2 * MAX_LIST_LENGTH;
    let changes: [fn(&mut Work); 6] = [
        |work| work.files.resize(TOO_MANY, File::default()),
        |work| work.log.as_mut().unwrap().tests.resize(TOO_MANY, LoggedTest::default()),
        |work| work.settings.calls.slots.resize(TOO_MANY, Slot::new(FIRST_OUTPUT)),
        |work| work.settings.graphs.folded.resize(TOO_MANY, String::new()),
        |work| work.settings.calls.slots[0].output = TOO_MANY.into(),
        |work| work.settings.calls.slots[0].output = TEST,
    ];
    for change in changes {
        let mut work = full_work();
        change(&mut work);
        assert_eq!(from_bytes(&to_bytes(&work)).err(), Some(Unreadable::Damaged));
    }
}
