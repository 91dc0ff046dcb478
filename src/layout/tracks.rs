//! Packs the sideways stretches of one channel into tracks, so that no two nets share a line.

use rustc_hash::FxHashMap;

use super::geometry::CELL;
use super::graph::{NodeId, WireId};
use super::{sort_ids, too_large};

/// The most cells that the sideways stretches of a picture may pass in all.
const MAX_LENGTH: usize = 500_000_000;

/// Links that may run along one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Net {
    /// The wires that fan out from this node.
    From(NodeId),
    /// The wires that run up to this node.
    To(NodeId),
    /// This wire, and those that join it.
    Lane(WireId),
}

/// A wire's way across a channel, from one x to another.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub wire: WireId,
    pub net: Net,
    pub from: i32,
    pub to: i32,
    pub opens_lane: bool,
}

pub struct Tracks {
    /// For each cell, the first track that is free from there down. All 0 between calls.
    skyline: Vec<i32>,
    length: usize,
}

impl Tracks {
    pub fn new(width: i32) -> Tracks {
        Tracks { skyline: vec![0; cell_of(width) + 1], length: 0 }
    }

    /// A cell has at most one line coming down into the channel and one going on down from it. Where
    /// they are of different nets, this moves the second half a cell from the first, so that they never
    /// meet, whatever tracks they get. Where they are of one net, it lines them up.
    pub fn separate(&self, links: &mut [Link]) {
        let coming: FxHashMap<usize, usize> = links.iter().map(|link| cell_of(link.from)).zip(0..).collect();
        for id in 0..links.len() {
            let link = links[id];
            let Some(above) = coming.get(&cell_of(link.to)).map(|&above| links[above]) else { continue };
            if above.net == link.net {
                links[id].to = above.from;
            } else if above.from == link.to {
                links[id].to += CELL / 2;
            }
        }
    }

    /// Each link's track, counted from the top.
    pub fn assign(&mut self, links: &[Link]) -> Result<Vec<i32>, String> {
        let mut ids: Vec<_> = (0..links.len()).filter(|&id| links[id].from != links[id].to).collect();
        sort_ids(&mut ids, &|id| match links[id].net {
            Net::From(node) => (0, node.raw() as i32),
            Net::To(node) => (1, node.raw() as i32),
            Net::Lane(wire) => (2, wire.raw() as i32),
        });
        let nets: Vec<_> = ids.chunk_by(|&a, &b| links[a].net == links[b].net).collect();
        let extents: Vec<_> = nets.iter().map(|net| Extent::of(net.iter().map(|&id| &links[id]))).collect();
        let mut top_down: Vec<_> = (0..nets.len()).collect();
        sort_ids(&mut top_down, &|net| extents[net].precedence(links[nets[net][0]].net));

        let mut tracks = vec![0; links.len()];
        for net in top_down {
            let passed = &mut self.skyline[extents[net].cells()];
            self.length += passed.len();
            if self.length > MAX_LENGTH {
                return Err(too_large("too many edges that cross it from side to side"));
            }
            let track = passed.iter().copied().max().unwrap_or(0);
            passed.fill(track + 1);
            nets[net].iter().for_each(|&id| tracks[id] = track);
        }
        extents.iter().for_each(|extent| self.skyline[extent.cells()].fill(0));
        Ok(tracks)
    }
}

fn cell_of(x: i32) -> usize {
    (x / CELL) as usize
}

/// The least and the greatest x at each end of a net's links.
struct Extent {
    from: (i32, i32),
    to: (i32, i32),
}

impl Extent {
    fn of<'a>(links: impl Iterator<Item = &'a Link>) -> Extent {
        let widen = |(least, most): (i32, i32), x: i32| (least.min(x), most.max(x));
        let none = Extent { from: (i32::MAX, 0), to: (i32::MAX, 0) };
        links.fold(none, |all, link| Extent { from: widen(all.from, link.from), to: widen(all.to, link.to) })
    }

    fn cells(&self) -> std::ops::RangeInclusive<usize> {
        cell_of(self.from.0.min(self.to.0))..=cell_of(self.from.1.max(self.to.1))
    }

    /// Of two nets that head the same way, the one in front turns first; then they need not cross.
    fn precedence(&self, net: Net) -> (i32, i32) {
        match net {
            Net::To(_) => (0, self.cells().count() as i32),
            _ if self.from.1 < self.to.0 => (1, -self.from.1),
            _ if self.from.0 > self.to.1 => (2, self.from.0),
            Net::From(_) => (0, 0),
            Net::Lane(_) => (3, 0),
        }
    }
}
