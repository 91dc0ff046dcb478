//! What the page and the exports rely on in a picture's markup.

use super::*;
use crate::cfg::{Analysis, FunctionView};
use crate::ir;
use crate::text::{Source, Span};

const NEST: &str = "define void @nest(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %j, 1
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %done
done:
  ret void
dead:
  br label %done
}";

fn with_picture<T>(text: &str, focus: Focus, run: impl FnOnce(&Picture, FunctionView) -> T) -> T {
    let source = Source::new(text);
    let module = ir::tests::read(&source);
    let view = FunctionView { source: &source, module: &module, function: 0.into() };
    run(&Picture::new(view, &Analysis::new(view.graph()), &focus).unwrap(), view)
}

fn items(text: &str, focus: Focus) -> Vec<String> {
    with_picture(text, focus, |picture, view| picture.items(view, Marks::default(), None, false))
}

fn values_of(attribute: &str, items: &[String]) -> Vec<String> {
    let opening = format!(" {attribute}=\"");
    let all = items.iter().flat_map(|item| item.split(&opening).skip(1));
    all.map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

fn span_of(text: &str, part: &str) -> Span {
    let start = text.find(part).unwrap();
    Span::new(start, start + part.len())
}

#[test]
fn blocks_edges_and_operands_say_what_they_are() {
    let items = items(NEST, Focus::default());
    assert_eq!(values_of("data-incoming", &items), ["%j outer", "%j inner"]);
    let names = values_of("aria-label", &items);
    for name in [
        "Block inner, header, latch",
        "Block latch, exit, latch",
        "Block dead, unreachable",
        "Back edge from latch to outer, T",
        "%j is %next from inner",
    ] {
        assert!(names.contains(&name.to_owned()), "{name} is not in {names:?}");
    }
}

#[test]
fn a_collapsed_loop_stands_for_all_that_it_holds() {
    let focus = Focus { folded: vec![1.into()], ..Focus::default() };
    assert_eq!(
        values_of("data-edge", &items(NEST, focus.clone())),
        ["entry -> outer", "latch -> done", "dead -> done"]
    );
    with_picture(NEST, focus, |picture, view| {
        for part in [Part::Block(2.into()), Part::Row(2.into(), 1), Part::Edge(2.into())] {
            assert_eq!(picture.bounds(part), picture.bounds(Part::Block(1.into())));
        }
        let marks = Marks { hits: &[span_of(NEST, "add")], ..Marks::default() };
        assert!(picture.items(view, marks, None, false).concat().contains("Block outer, found, loop"));
    });
}

#[test]
fn a_neighbourhood_counts_the_edges_that_it_leaves_out() {
    let items = items(NEST, Focus { around: Some(4.into()), ..Focus::default() });
    assert_eq!(values_of("data-block", &items), ["latch", "done", "dead"]);
    assert!(items.concat().contains("+2 edges"));
}

#[test]
fn an_edit_changes_the_markup_of_its_own_block_alone() {
    let (before, after) = (items(NEST, Focus::default()), items(&NEST.replace("%j, 1", "%j, 100"), Focus::default()));
    let changed: Vec<_> = after.into_iter().filter(|item| !before.contains(item)).collect();
    assert_eq!(values_of("data-block", &changed), ["inner"]);
    assert_eq!(changed.len(), 1);
}

#[test]
fn a_name_leads_to_its_token_and_back() {
    with_picture(NEST, Focus::default(), |picture, _| {
        let name = Span::new(NEST.find("%next =").unwrap(), NEST.find(" = add").unwrap());
        let [token] = picture.token_parts(name)[..] else { panic!("not one token") };
        assert_eq!(picture.token_span(token), Some(name));
        assert!(picture.bounds(token).unwrap().overlaps(picture.bounds(Part::Row(2.into(), 1)).unwrap()));
    });
}

#[test]
fn only_what_is_near_the_window_is_painted() {
    with_picture(NEST, Focus::default(), |picture, view| {
        let window = Rect { x: 0, y: -60, width: picture.size().0, height: 10 };
        assert_eq!(values_of("data-block", &picture.items(view, Marks::default(), Some(window), true)), ["entry"]);
    });
}

#[test]
fn a_long_block_keeps_its_phis_and_its_terminator() {
    let phis: String = (0..40).map(|at| format!("  %p{at} = phi i8 [ 0, %entry ]\n")).collect();
    let stores = "  store i8 0, ptr null\n".repeat(100);
    let text = format!("define void @f() {{\nentry:\n  br label %long\nlong:\n{phis}{stores}  ret void\n}}");
    let items = items(&text, Focus::default());
    assert_eq!(values_of("data-incoming", &items).len(), 40);
    assert!(items.concat().contains("… 89 more instructions") && items.concat().contains(">ret<"));
    with_picture(&text, Focus::default(), |picture, _| {
        assert_eq!(picture.bounds(Part::Row(1.into(), 90)), picture.bounds(Part::Row(1.into(), 40)));
    });
}

#[test]
fn wide_characters_and_long_words_stay_in_their_box() {
    let text = format!("define void @f() {{\n\tcall\tvoid @\"{}\"()\n\tret void\n}}", "漢😀x".repeat(200));
    let widths = values_of("textLength", &items(&text, Focus::default()));
    let block = with_picture(&text, Focus::default(), |picture, _| picture.bounds(Part::Block(0.into())).unwrap());
    assert_eq!(widths.len(), 5, "a title, three lines of the call, and the return");
    assert!(block.width < 500 && widths.iter().all(|width| width.parse::<i32>().unwrap() < block.width));
}

#[test]
fn an_operation_with_a_region_has_a_button() {
    let text = "func.func @f(%c: i1) {\n  scf.if %c {\n    test.a\n  } else {\n    test.b\n  }\n  return\n}";
    with_picture(text, Focus::default(), |picture, _| {
        let row = picture.bounds(Part::Row(0.into(), 0)).unwrap();
        assert!([1, 2].iter().all(|&region| picture.bounds(Part::Region(region.into())).unwrap().overlaps(row)));
    });
}

#[test]
fn annotations_are_folded_and_names_demangled_unless_verbatim() {
    let text = "define void @f() {\n  #dbg_value(i8 0, !1, !DIExpression(), !2)\n  \
        call void @_ZN5shape4drawEv(ptr noundef %p) #1, !dbg !2\n  br label %_ZN5shape4fillEv.exit\n\
        _ZN5shape4fillEv.exit:\n  ret void\n}\n";
    let drawn = |is_verbatim| items(text, Focus { is_verbatim, ..Focus::default() }).concat();
    let shown = |markup: &str, word: &str| {
        markup.split("<text").skip(1).any(|text| text.split("</text>").next().unwrap().contains(word))
    };
    for word in ["dbg_value", "noundef", "_ZN5shape", "!dbg"] {
        assert!(shown(&drawn(true), word) && !shown(&drawn(false), word), "{word}");
    }
    assert!(shown(&drawn(false), "@shape::draw") && shown(&drawn(false), "%shape::fill.exit"));
}

#[test]
fn a_wide_switch_is_wrapped_with_its_first_cases_first() {
    let cases: String = (0..64).map(|at| format!("i8 {at}, label %c{at}\n")).collect();
    let blocks: String = (0..64).map(|at| format!("c{at}:\n  br label %end\n")).collect();
    let text =
        format!("define void @f(i8 %x) {{\n  switch i8 %x, label %end [\n{cases}]\n{blocks}end:\n  ret void\n}}\n");
    with_picture(&text, Focus::default(), |picture, _| {
        let [first, last] = [1, 64].map(|block| picture.bounds(Part::Block(block.into())).unwrap());
        assert!(first.y < last.y && picture.size().0 < 32 * first.width, "{:?}", picture.size());
    });
}

#[test]
fn from_afar_a_name_fits_its_block_and_a_loop_shows_its_header() {
    let text = "define void @f() {\n  br label %a.very.long.name.of.a.header\n\
        a.very.long.name.of.a.header:\n  br label %a.very.long.name.of.a.header\n}\n";
    with_picture(text, Focus::default(), |picture, view| {
        let items = picture.items(view, Marks::default(), None, true);
        let block = items.iter().find(|item| item.contains("data-block=\"a.very")).unwrap();
        let size: i32 = values_of("font-size", std::slice::from_ref(block))[0].parse().unwrap();
        let name = block.rsplit_once("</text>").unwrap().0.rsplit('>').next().unwrap();
        let width = picture.bounds(Part::Block(1.into())).unwrap().width;
        assert!(name.contains('…') && name.chars().count() as i32 * size * 5 / 8 <= width, "{name}");
        assert!(items.last().unwrap().contains("↻ a.very"));
    });
}

#[test]
fn of_a_tall_block_only_the_lines_in_view_are_painted() {
    let phis: String = (0..500).map(|at| format!("  %v{at} = phi i8 [ 0, %a ]\n")).collect();
    let text = format!("define void @f() {{\na:\n  br label %b\nb:\n{phis}  ret void\n}}\n");
    with_picture(&text, Focus::default(), |picture, view| {
        let window = picture.bounds(Part::Row(1.into(), 300)).unwrap().grown(40);
        let drawn = picture.items(view, Marks::default(), Some(window), false);
        assert!(values_of("data-incoming", &drawn).contains(&"%v300 a".to_owned()));
        assert!(drawn.concat().contains(">%v300<") && drawn.concat().matches("<text").count() < 12);
    });
}

#[test]
fn of_many_edges_on_one_wire_a_few_are_painted_and_stand_for_the_rest() {
    let cases: String = (0..500).map(|at| format!("i16 {at}, label %b\n")).collect();
    let text = format!("define void @f(i16 %x) {{\n  switch i16 %x, label %b [\n{cases}]\nb:\n  ret void\n}}\n");
    with_picture(&text, Focus::default(), |picture, view| {
        let parts = values_of("data-part", &picture.items(view, Marks::default(), None, false));
        let drawn = |edge: usize| parts.contains(&Part::Edge(edge.into()).to_string());
        assert!(drawn(0) && !drawn(400));
        assert!(parts.contains(&picture.stand_in(Part::Edge(400.into())).to_string()));
        assert_eq!(picture.svg(view, Marks::default(), None).matches("data-edge=").count(), 501);
    });
}
