//! Places points on a line, some kept apart and some pulled together.
//!
//! From a packing to the left, each group of points slides the way that it is pulled until it meets
//! another, and the two go on as one. No move breaks a distance or lengthens the pulls' weighted sum.
//! The number of groups at least halves in a round, so a descent takes `n log n` time.

use crate::cfg::{Adjacency, Walk};

/// Groups never part within a descent, so it is begun afresh a few times.
const DESCENTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// The second point is at least this far right of the first. These must form no cycle.
    Apart(i32),
    /// The two attract each other with this weight.
    Pull(i32),
}

type Link = (usize, usize, Constraint);

pub fn settle(points: usize, mut links: Vec<Link>) -> Vec<i32> {
    links.retain(|link| link.0 != link.1);
    let mut position = pack_left(points, &links);
    for _ in 0..DESCENTS {
        let before = position.clone();
        let mut group: Vec<_> = (0..points).collect();
        let mut between = links.clone();
        while !between.is_empty() {
            slide_and_merge(&mut position, &mut group, &between);
            between.retain(|link| group[link.0] != group[link.1]);
        }
        if position == before {
            break;
        }
    }
    position
}

fn pack_left(points: usize, links: &[Link]) -> Vec<i32> {
    let apart = || links.iter().enumerate().filter(|(_, link)| matches!(link.2, Constraint::Apart(_)));
    let all: Vec<_> = (0..points).collect();
    let walk = Walk::new(&Adjacency::new(points, apart().map(|(_, link)| (link.0, link.1))), &all);
    let leaving = Adjacency::new(points, apart().map(|(id, link)| (link.0, id)));
    let mut position = vec![0; points];
    for &id in walk.postorder.iter().rev().flat_map(|&point| leaving.of(point)) {
        if let (left, right, Constraint::Apart(distance)) = links[id] {
            position[right] = position[right].max(position[left] + distance);
        }
    }
    position
}

/// One round. A group that has been met stays where it is until the next.
fn slide_and_merge(position: &mut [i32], group: &mut [usize], links: &[Link]) {
    let ends = links.iter().enumerate().flat_map(|(id, link)| [(group[link.0], id), (group[link.1], id)]);
    let touching = Adjacency::new(group.len(), ends);
    let mut shift = vec![0; group.len()];
    let mut merged_into: Vec<Option<usize>> = vec![None; group.len()];
    let mut contacts = Vec::new();
    // Later points hang on earlier ones, so they are the first to move.
    for moving in (0..group.len()).rev() {
        if merged_into[moving].is_some() {
            continue;
        }
        contacts.clear();
        contacts.extend(touching.of(moving).iter().map(|&id| {
            let (first, second, constraint) = links[id];
            let (own, other, side) = if group[first] == moving { (first, second, 1) } else { (second, first, -1) };
            let offset = position[other] + shift[group[other]] - position[own];
            match constraint {
                Constraint::Apart(distance) => {
                    Contact { group: group[other], at: offset - side * distance, side, weight: 0 }
                }
                Constraint::Pull(weight) => Contact { group: group[other], at: offset, side: offset.signum(), weight },
            }
        }));
        if let Some(met) = first_met(&contacts) {
            shift[moving] = met.at;
            merged_into[moving] = Some(*merged_into[met.group].get_or_insert(met.group));
        }
    }
    for (position, group) in position.iter_mut().zip(group) {
        *position += shift[*group];
        *group = merged_into[*group].unwrap_or(*group);
    }
}

/// Where a sliding group would touch another, or line up with it.
struct Contact {
    group: usize,
    at: i32,
    /// Which way that is; 0 for a pull that is lined up already.
    side: i32,
    weight: i32,
}

fn first_met(contacts: &[Contact]) -> Option<&Contact> {
    let force: i32 = contacts.iter().map(|contact| contact.side * contact.weight).sum();
    let on = |side| contacts.iter().filter(move |contact| contact.side == side);
    let grip: i32 = on(0).map(|contact| contact.weight).sum();
    if grip > 0 && grip >= force.abs() {
        return on(0).max_by_key(|contact| contact.weight);
    }
    let side = if force == 0 { contacts.iter().max_by_key(|contact| contact.weight)?.side } else { force.signum() };
    on(side).min_by_key(|contact| contact.at.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_that_holds_together_follows_a_weak_pull() {
        let links = vec![
            (0, 1, Constraint::Apart(50)),
            (2, 3, Constraint::Apart(4)),
            (2, 3, Constraint::Pull(9)),
            (3, 1, Constraint::Pull(1)),
        ];
        let position = settle(4, links);
        assert_eq!([0, 2, 3].map(|point| position[1] - position[point]), [50, 4, 0]);
    }
}
