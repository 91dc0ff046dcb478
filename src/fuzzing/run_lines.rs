//! RUN lines, and the warnings that are built on them.

use super::assert_within;
use crate::diagnose;
use crate::lit::{self, CheckFile};
use crate::test_file::TestFile;

pub fn run_lines(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let test = TestFile::new("dir/it's.ll", &*text);
    let (source, script) = (&test.source, test.script());
    script.problems.iter().for_each(|problem| assert_within(&text, problem.span()));
    for call in &script.calls {
        assert!(["RUN:", "//@"].iter().any(|start| source.slice(call.span).starts_with(start)));
        assert_eq!(lit::split_words(&lit::join_words(&call.flags)).as_ref(), Ok(&call.flags));
        if let CheckFile::Part { body, .. } = call.check_file {
            assert_within(&text, body);
        }
    }
    for finding in diagnose::lint(&test, None) {
        assert_within(source.text(), finding.span());
        let edits = finding.fix.map(|fix| fix.edits).unwrap_or_default();
        edits.iter().for_each(|edit| assert_within(&text, edit.span));
        assert!(edits.is_sorted_by(|left, right| left.span.end <= right.span.start));
    }
}

#[test]
fn mutated_tests_keep_the_invariants() {
    let samples = [
        "; DEFINE: %{go} = opt %s -o %t 2>&1 \\\n; DEFINE: | not FileCheck \"%s\" -DL=%(line+1)\n\
         ; RUN: (cd %T; %{go}) %if x %{ && { a; } |& FileCheck %s < %t %} %else %{ '-v' %}\n; END.",
        "# RUN: split-file %s %t && FileCheck %t/a --check-prefixes=A,B --input-file=%t/b\n#--- a\n\
         # A-LABEL: @f\n# A: br %c, label [[X:%\\d+]], label %[[Y:[[:alpha:]\\w]]]\n# A-NXET: a\n# A NEXT: b\n\
         # A-LABEL: @g\n# A-NOT [[X]]\n# C-DAG: c\n#--- b\n",
        "define void @f() {\na: ; preds = %b, %c\n  %p = phi i1 [ 0, %a ]\n  br label %a ; CHECK : x\n}\n",
    ];
    super::try_mutations(run_lines, &samples, 500);
}
