//! Queries. The first line is the query, and the rest is the text that is searched.

use super::assert_within;
use crate::search::{self, Query};
use crate::test_file::TestFile;

pub fn queries(data: &[u8]) {
    let data = String::from_utf8_lossy(data);
    let (written, text) = data.split_once('\n').unwrap_or((&data, &data));
    let query = match Query::parse(written) {
        Ok(query) => query,
        Err(problem) => return assert_within(written, problem.span()),
    };
    let test = TestFile::new("", text);
    let lines = search::search(&query, &test);
    let mut all = test.source.lines().iter();
    assert!(lines.iter().all(|line| all.any(|known| known == line)), "{lines:?} are not lines of {text:?}");
    let marks = search::marks(&query, &test, &lines);
    assert!(marks.is_sorted_by(|left, right| left.end <= right.start));
    for mark in marks {
        assert_within(test.source.text(), mark);
        assert!(lines.iter().any(|line| line.span.covers(mark)));
    }
}

#[test]
fn mutated_queries_keep_the_invariants() {
    let text = "define void @f(i8* %a) {\n\"b c\":\n  br label %\"b c\" ; CHECK: [[É:.*]]\r\n}";
    let queries = [
        r#"(br OR refs:"b c") AND NOT -x* +la?el i8\*"#,
        r"defs:(%a || [[É]] || /b.*/ || f~1) OR line:/^.{3}\S/ OR line:b*c",
        "@f(i8* %a) viod~",
    ];
    let samples = queries.map(|query| format!("{query}\n{text}"));
    super::try_mutations(self::queries, &samples.each_ref().map(String::as_str), 500);
}
