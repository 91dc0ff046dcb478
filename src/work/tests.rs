//! The frozen forms here are in people's bug reports and browsers. Never change one: add another.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::stored::MAX_LIST_LENGTH;
use super::*;
use crate::text::MAX_BYTES;

pub const STORED_VERSION_1: &str = "\x01\
    \x02\x04t.ll\x0c; A: é ret\n\x01\x0d; A: é ret\r\n\x03out\x03ret\x00\
    \x01\x03log\x02\x01\x04u.ll\x01u\x00\
    \x08refs:ret\x01\x01\x02\x02\x00\x01\x01\x05-DX=1\
    \x01\x01f\x03\x04\x01\x01A\x01\x02\x01\x04loop\x01\x04body\x01\x02%x";

const LINK_VERSION_1: &str = "work=\
    eNpjZGIp0cvJ4bFWcLRSOLxSoSi1hIuRF4nHy8WcX1rCDGQxMDLn5KczMbKUAjUwljJwFK\
    WmFVsBJRgZmZgYGBlZdV0ibA0ZGdOYWRgZHRmBCnPy8wsYWZLyUyoZmVQrAIneGIY";

/// Has a value other than the default in every field.
fn full_work() -> Work {
    let file = |name, text: &str| File::new(name, text.into(), None);
    let graph = GraphKey { name: "f".into(), occurrence: 3, region: 4, version: Version::Expected("A".into()) };
    Work {
        files: vec![file("t.ll", "; A: é ret\r\n"), file("out", "ret")],
        log: Some(Log { text: "log".into(), chosen: 2, tests: vec![file("u.ll", "u")] }),
        settings: Settings {
            query: "refs:ret".into(),
            searched: Pane::Output,
            run: 1,
            runs: vec![Run { output: 2, flags: None }, Run { output: 1, flags: Some("-DX=1".into()) }],
            graph: Some(graph),
            beside: Some(Version::Actual),
            folded: vec!["loop".into()],
            around: Some("body".into()),
            selection: Some("%x".into()),
        },
    }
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
fn what_is_written_is_version_1() {
    assert_eq!(to_bytes(&full_work()), STORED_VERSION_1.as_bytes());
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
    for quoted in [format!("#{start}{end})."), format!("{start}{end}!"), format!("{start}\r\n  {end}>")] {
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
    assert_eq!(from_fragment(&fragment_of(b"\x02anything")), Some(Err(Unreadable::Newer)));
}

#[test]
fn the_size_limit_holds_in_both_directions() {
    let work = Work { files: vec![File::new("", "a".repeat(MAX_BYTES), None)], ..Work::default() };
    assert_eq!(to_fragment(&work), Err(Unreadable::TooLarge));
    assert_eq!(from_fragment(&fragment_of(&to_bytes(&work))), Some(Err(Unreadable::TooLarge)));
}

#[test]
fn nothing_small_can_size_a_huge_list() {
    const TOO_MANY: usize = 2 * MAX_LIST_LENGTH;
    let changes: [fn(&mut Work); 6] = [
        |work| work.files.resize(TOO_MANY, File::default()),
        |work| work.log.as_mut().unwrap().tests.resize(TOO_MANY, File::default()),
        |work| work.settings.runs.resize(TOO_MANY, Run { output: 1, flags: None }),
        |work| work.settings.folded.resize(TOO_MANY, String::new()),
        |work| work.settings.runs[0].output = TOO_MANY,
        |work| work.settings.runs[0].output = TEST,
    ];
    for change in changes {
        let mut work = full_work();
        change(&mut work);
        assert_eq!(from_bytes(&to_bytes(&work)).err(), Some(Unreadable::Damaged));
    }
}
