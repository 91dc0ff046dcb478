//! What must hold of every picture, checked in the slow and obvious way, on random graphs and on a corpus.

use super::markup::pill_width;
use super::{Focus, Picture, Rect};
use crate::cfg::random::{Random, function_of};
use crate::cfg::{Analysis, FunctionView};
use crate::ir::{self, Coverage, Function, Module};
use crate::text::Source;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn covers(outer: Rect, inner: Rect) -> bool {
    outer.join(inner) == outer
}

fn check(view: FunctionView, focus: &Focus) -> Result<(), String> {
    let analysis = Analysis::new(view.graph());
    let picture = Picture::new(view, &analysis, focus)?;
    check_blocks(&picture)?;
    check_wires(&picture)?;
    check_pairs_of_wires(&picture)?;
    if focus.around.is_some() {
        return Ok(());
    }
    for wire in &picture.graph.wires {
        let edge = &view.graph().edges[wire.edges[0]];
        let cycle = analysis.irreducible_cycle(edge.from);
        let is_on_cycle = cycle.is_some() && cycle == analysis.irreducible_cycle(edge.to);
        let may_rise = analysis.is_back_edge(edge) || is_on_cycle || !analysis.is_reachable(edge.to);
        ensure(may_rise || !wire.upward, || format!("the forward edge {edge:?} points up"))?;
        ensure(wire.upward || !analysis.is_back_edge(edge), || format!("the back edge {edge:?} points down"))?;
    }
    Ok(())
}

fn whole(picture: &Picture) -> Rect {
    Rect::between((0, 0), picture.size())
}

fn check_blocks(picture: &Picture) -> Result<(), String> {
    let (graph, placement) = (&picture.graph, &picture.placement);
    for (node, &rect) in placement.nodes.iter_enumerated() {
        ensure(covers(whole(picture), rect), || format!("node {node:?} is outside the picture"))?;
        let is_alone = placement.nodes[..node].iter().all(|other| !other.overlaps(rect.grown(4)));
        ensure(is_alone, || format!("node {node:?} overlaps another"))?;
        let inside = Rect { x: 0, y: 0, ..rect };
        let holds_text = picture.cards[node].boxes.iter().all(|shape| covers(inside, shape.area));
        ensure(holds_text, || format!("node {node:?} is smaller than its text"))?;
        let around: Vec<_> = std::iter::successors(graph.nodes[node].frame, |&it| graph.frames[it].parent).collect();
        for (frame, &shade) in placement.frames.iter_enumerated() {
            let is_right = if around.contains(&frame) { covers(shade, rect) } else { !shade.overlaps(rect) };
            ensure(is_right && covers(whole(picture), shade), || {
                format!("frame {frame:?} is wrong for node {node:?}")
            })?;
        }
    }
    Ok(())
}

fn check_wires(picture: &Picture) -> Result<(), String> {
    let nodes = &picture.placement.nodes;
    for (wire, route) in picture.graph.wires.iter().zip(&picture.placement.routes) {
        let fault = |what: &str| format!("{wire:?} {what}: {route:?}");
        let (from, to) = (nodes[wire.from], nodes[wire.to]);
        let (first, last) = (route.points[0], route.points[route.points.len() - 1]);
        ensure(first.1 == from.bottom() && from.x < first.0 && first.0 < from.right(), || fault("starts astray"))?;
        let arrives = match wire.upward {
            true => last.0 == to.x && to.y < last.1 && last.1 < to.bottom(),
            false => last.1 == to.y && to.x < last.0 && last.0 < to.right(),
        };
        ensure(arrives, || fault("ends astray"))?;
        ensure(wire.upward || route.points.is_sorted_by_key(|point| point.1), || fault("turns up"))?;
        for stretch in route.stretches() {
            ensure((stretch.width == 0) != (stretch.height == 0), || fault("is not orthogonal"))?;
            ensure(covers(whole(picture), stretch), || fault("leaves the picture"))?;
            ensure(nodes.iter().all(|node| !node.overlaps(stretch)), || fault("passes through a block"))?;
        }
    }
    Ok(())
}

fn check_pairs_of_wires(picture: &Picture) -> Result<(), String> {
    let wires: Vec<_> = picture.graph.wires.iter().zip(&picture.placement.routes).collect();
    let bounds: Vec<_> = wires.iter().map(|(_, route)| route.bounds().grown(60)).collect();
    let pill = |id: usize| {
        let (width, (x, y)) = (pill_width(&wires[id].0.label), wires[id].1.label);
        (width > 0).then_some(Rect { x: x - width / 2, y: y - 7, width, height: 14 })
    };
    // Lines closer than this would be seen as one.
    let run_together = |a: Rect, b: Rect| match (a.width, b.width) {
        (0, 0) => (a.x - b.x).abs() < 5 && a.y < b.bottom() && b.y < a.bottom(),
        (1.., 1..) => (a.y - b.y).abs() < 5 && a.x < b.right() && b.x < a.right(),
        _ => false,
    };
    for (id, (wire, route)) in wires.iter().enumerate() {
        let is_clear = |label: Rect| picture.placement.nodes.iter().all(|node| !node.overlaps(label));
        ensure(pill(id).is_none_or(is_clear), || format!("the label of {wire:?} is on a block"))?;
        for (other_id, (other, other_route)) in
            wires[..id].iter().enumerate().filter(|it| bounds[it.0].overlaps(bounds[id]))
        {
            let collide = pill(id).zip(pill(other_id)).is_some_and(|(a, b)| a.overlaps(b));
            ensure(!collide, || format!("the labels of {wire:?} and {other:?} overlap"))?;
            let share = route.stretches().any(|a| other_route.stretches().any(|b| run_together(a, b)));
            let may_share = wire.from == other.from || wire.to == other.to;
            ensure(may_share || !share, || format!("{wire:?} and {other:?} share a line: {route:?} {other_route:?}"))?;
        }
    }
    Ok(())
}

fn with_view<T>(function: Function, run: impl FnOnce(FunctionView) -> T) -> T {
    let module = Module { functions: vec![function].into(), ..Module::default() };
    run(FunctionView { source: &Source::new(""), module: &module, function: 0.into() })
}

/// Names and labels of many lengths give blocks and ports of many widths.
fn dressed(mut function: Function, random: &mut Random) -> Function {
    function.blocks.iter_mut().for_each(|block| block.name += &"x".repeat(random.below(40)));
    function.edges.iter_mut().for_each(|edge| edge.label = ["", "T", "F", "default"][random.below(4)].into());
    function
}

#[test]
fn random_graphs_are_drawn_soundly() {
    for seed in 0..1200 {
        let mut random = Random::new(seed);
        let mut function = dressed(random.function(if seed % 10 == 0 { 70 } else { 16 }), &mut random);
        function.coverage = if seed < 600 { Coverage::Whole } else { Coverage::Excerpt };
        let blocks = function.blocks.len();
        let folded =
            Focus { folded: function.blocks.indices().filter(|_| random.below(3) == 0).collect(), ..Focus::default() };
        let around = Focus { around: Some(random.below(blocks).into()), ..Focus::default() };
        with_view(function, |view| {
            for focus in [Focus::default(), folded, around] {
                assert_eq!(check(view, &focus), Ok(()), "seed {seed}, {focus:?}");
            }
        });
    }
}

#[test]
fn so_are_graphs_with_long_rows_and_with_full_layers() {
    let mut random = Random::new(1);
    let chain = |blocks: usize| (1..blocks).map(|block| (block - 1, block));
    let nest = chain(202).chain((1..=100).flat_map(|header| [(201 - header, header), (header, 201 - header)]));
    let tangle: Vec<_> = chain(500).chain((1..500).map(|block| (block, 1 + random.below(499)))).collect();
    // Switches of twelve cases, each of which leads to one of two long tails.
    let cases = (1..157).flat_map(|block| [((block - 1) / 12, block), (block, 165 + block % 2)]);
    let switches = cases.chain([(156, 157)]).chain((157..166).map(|block| (block, block + 1)));
    for (blocks, edges) in [(202, nest.collect()), (500, tangle), (167, switches.collect())] {
        assert_eq!(with_view(function_of(blocks, &edges), |view| check(view, &Focus::default())), Ok(()), "{blocks}");
    }
}

#[test]
fn the_sizes_of_blocks_never_reorder_a_picture() {
    let arrangement = |view: FunctionView| {
        let picture = Picture::new(view, &Analysis::new(view.graph()), &Focus::default()).unwrap();
        let nodes = picture.placement.nodes;
        let mut in_reading_order: Vec<_> = nodes.indices().collect();
        in_reading_order.sort_by_key(|&node| (nodes[node].y, nodes[node].x));
        in_reading_order
    };
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let function = random.function(25);
        let edited = dressed(function.clone(), &mut random);
        assert_eq!(with_view(function, arrangement), with_view(edited, arrangement), "seed {seed}");
    }
}

#[test]
fn early_exits_to_two_blocks_take_a_side_each() {
    let edges: Vec<_> = (0..6).flat_map(|block| [(block, block + 1), (block, 7 + block % 2)]).collect();
    let edges = [edges, vec![(6, 7), (6, 8)]].concat();
    let picture = with_view(function_of(9, &edges), |view| {
        Picture::new(view, &Analysis::new(view.graph()), &Focus::default()).unwrap()
    });
    let stretches: Vec<_> = picture.placement.routes.iter().flat_map(|route| route.stretches()).collect();
    assert!(stretches.iter().all(|a| stretches.iter().all(|b| !a.overlaps(*b))), "two edges cross");
    assert!(
        picture.placement.nodes.raw[..7].iter().all(|node| node.x == picture.placement.nodes[0].x),
        "the path bends"
    );
}

/// `tests/corpus/layout` runs this.
#[test]
#[ignore = "needs PHISCOPE_CORPUS, a folder of test files"]
fn every_graph_of_the_corpus_is_drawn_soundly() {
    let (mut graphs, mut faults) = (0, Vec::new());
    for entry in std::fs::read_dir(std::env::var("PHISCOPE_CORPUS").unwrap()).unwrap() {
        let path = entry.unwrap().path();
        let source = Source::new(std::fs::read_to_string(&path).unwrap());
        let module = ir::tests::read(&source);
        for function in module.functions.indices() {
            let view = FunctionView { source: &source, module: &module, function };
            let fault = check(view, &Focus::default()).err();
            faults.extend(fault.map(|fault| format!("{}: {}: {fault}", path.display(), view.graph().name)));
            graphs += 1;
        }
    }
    println!("{graphs} graphs, {} with a fault", faults.len());
    assert!(graphs > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
