//! Links and saved work. A checksum stands before a link's contents, so the data is also tried as those.

use crate::storage;
use crate::viewer::Viewer;
use crate::viewer::action::Action;

pub fn links(data: &[u8]) {
    let linked = storage::from_link(&format!("#work={}", String::from_utf8_lossy(data))).expect("the key is ours");
    for work in [linked, storage::from_bytes(data)].into_iter().flatten() {
        let fragment = storage::to_fragment(&work).expect("what was read is within the limit");
        assert_eq!(storage::from_link(&format!("#{fragment}")), Some(Ok(work.clone())));
        // Anyone can make a link, so its parts need not agree with each other.
        Viewer::default().serve(vec![Action::Load(work.into(), false)], &mut |_, _| {});
    }
}

#[test]
fn mutated_work_opens_or_is_refused() {
    let stored = storage::tests::STORED_VERSION_1;
    let fragment = storage::to_fragment(&storage::from_bytes(stored.as_bytes()).unwrap()).unwrap();
    super::try_mutations(links, &[stored, storage::tests::STORED_VERSION_2, &fragment["work=".len()..]], 2000);
}

#[test]
fn parts_that_disagree_do_no_harm() {
    let texts = ["", "; CHECK: é\n; CHECK-NEXT: b\n", "é\r\n\r\nb", "define void @f() {\nloop:\n  br label %loop\n}"];
    let file = |pick: usize| crate::analysis::File {
        name: String::new(),
        text: texts[pick % 4].into(),
        bytes: texts.get(pick / 4).map(|&other| other.into()),
        is_excerpt: false,
    };
    let mut work = storage::from_bytes(storage::tests::STORED_VERSION_1.as_bytes()).unwrap();
    for pick in 0..400 {
        work.files = vec![file(pick % 20), file(pick / 20), file(pick / 20)].into();
        links(&storage::to_bytes(&work));
        links(&storage::to_bytes(&storage::Work { log: None, ..work.clone() }));
    }
}
