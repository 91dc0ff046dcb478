//! The failed tests of an xunit report, as `lit --xunit-xml-output` writes it and CI services write it again.

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::harness::lit_name;
use super::reason::FailureKind;
use super::results::FailedTest;

/// `None` if the text is no such report. One that is cut or damaged gives the tests before the damage, the
/// one in which it lies, and all that follows as that test's output.
pub fn failed_tests(text: &str) -> Option<Vec<FailedTest>> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if !text.starts_with("<?xml") && !text.starts_with("<testsuite") {
        return None;
    }
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut tests, mut name, mut is_in_failure) = (Vec::<FailedTest>::new(), None, false);
    loop {
        let start = reader.buffer_position() as usize;
        let Ok(event) = reader.read_event() else {
            let rest = text.get(start..).unwrap_or_default().trim_start_matches("<![CDATA[");
            tests.last_mut().filter(|_| is_in_failure).into_iter().for_each(|test| test.output += rest);
            return Some(tests).filter(|tests| !tests.is_empty());
        };
        match (&event, tests.last_mut().filter(|_| is_in_failure)) {
            (Event::Eof, _) => return Some(tests),
            (Event::Start(tag) | Event::Empty(tag), _) => match tag.name().as_ref() {
                "testcase" => name = Some(lit_name(&attribute(tag, "classname"), &attribute(tag, "name"))),
                "failure" | "error" if name.is_some() => {
                    is_in_failure = matches!(event, Event::Start(_));
                    let output = if is_in_failure { String::new() } else { attribute(tag, "message") };
                    tests.extend(name.take().map(|name| FailedTest { name, result: FailureKind::Unknown, output }));
                }
                _ => {}
            },
            (Event::End(_), _) => is_in_failure = false,
            (Event::Text(text), Some(test)) => test.output += text,
            (Event::CData(text), Some(test)) => test.output += text,
            (Event::GeneralRef(name), Some(test)) => {
                let reference = format!("&{};", &**name);
                test.output += &unescape(&reference).unwrap_or(reference.as_str().into());
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.and_then(|it| it.normalized_value(XmlVersion::Implicit1_0).ok()).unwrap_or_default().into_owned()
}
