//! Links and saved work. A checksum stands before a link's contents, so the data is also tried as those.

use crate::viewer::Viewer;
use crate::viewer::action::Action;
use crate::work;

pub fn links(data: &[u8]) {
    let linked = work::from_fragment(&format!("work={}", String::from_utf8_lossy(data))).expect("the key is ours");
    for work in [linked, work::from_bytes(data)].into_iter().flatten() {
        let fragment = work::to_fragment(&work).expect("what was read is within the limit");
        assert_eq!(work::from_fragment(&fragment), Some(Ok(work.clone())));
        // Anyone can make a link, so its parts need not agree with each other.
        let mut viewer = Viewer::default();
        viewer.apply(Action::Load(work.into()));
        viewer.refresh();
    }
}

#[test]
fn mutated_work_opens_or_is_refused() {
    let stored = work::tests::STORED_VERSION_1;
    let fragment = work::to_fragment(&work::from_bytes(stored.as_bytes()).unwrap()).unwrap();
    super::try_mutations(links, &[stored, &fragment["work=".len()..]], 2000);
}

#[test]
fn parts_that_disagree_do_no_harm() {
    let texts = ["", "; CHECK: é\n; CHECK-NEXT: b\n", "é\r\n\r\nb", "define void @f() {\nloop:\n  br label %loop\n}"];
    let file = |pick: usize| work::File {
        name: String::new(),
        text: texts[pick % 4].into(),
        bytes: texts.get(pick / 4).map(|&other| other.into()),
    };
    let mut work = work::from_bytes(work::tests::STORED_VERSION_1.as_bytes()).unwrap();
    for pick in 0..400 {
        work.files = vec![file(pick % 20), file(pick / 20), file(pick / 20)];
        links(&work::to_bytes(&work));
        links(&work::to_bytes(&work::Work { log: None, ..work.clone() }));
    }
}
