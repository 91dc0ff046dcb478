//! Adjacency lists and a depth-first walk, for any graph whose nodes are numbered from 0.

/// A list of numbers for each node, all in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Adjacency {
    starts: Vec<usize>,
    members: Vec<usize>,
}

impl Adjacency {
    /// Each node's list keeps the order of `pairs`.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Adjacency {
        Adjacency::from_pairs(nodes, &pairs.collect::<Vec<_>>())
    }

    fn from_pairs(nodes: usize, pairs: &[(usize, usize)]) -> Adjacency {
        let mut starts = vec![0; nodes + 1];
        for &(node, _) in pairs {
            starts[node] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut members = vec![0; pairs.len()];
        for &(node, member) in pairs.iter().rev() {
            starts[node] -= 1;
            members[starts[node]] = member;
        }
        Adjacency { starts, members }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: usize) -> &[usize] {
        &self.members[self.starts[node]..self.starts[node + 1]]
    }
}

/// A depth-first forest. Nodes that no root reaches are in neither order.
#[derive(Clone, Debug)]
pub struct Walk {
    pub preorder: Vec<usize>,
    pub postorder: Vec<usize>,
    pub parent: Vec<Option<usize>>,
    /// Each node's subtree, as a range of `preorder`; empty for a node that was not reached.
    subtree: Vec<(usize, usize)>,
}

impl Walk {
    pub fn new(successors: &Adjacency, roots: &[usize]) -> Walk {
        let nodes = successors.nodes();
        let mut walk =
            Walk { preorder: vec![], postorder: vec![], parent: vec![None; nodes], subtree: vec![(0, 0); nodes] };
        let mut stack = vec![(None, roots.iter())];
        while let Some((node, rest)) = stack.last_mut() {
            match (rest.find(|&&next| !walk.reached(next)), *node) {
                (Some(&next), parent) => {
                    walk.parent[next] = parent;
                    walk.subtree[next] = (walk.preorder.len(), usize::MAX);
                    walk.preorder.push(next);
                    stack.push((Some(next), successors.of(next).iter()));
                }
                (None, Some(done)) => {
                    walk.subtree[done].1 = walk.preorder.len();
                    walk.postorder.push(done);
                    stack.pop();
                }
                (None, None) => break,
            }
        }
        walk
    }

    /// The walk of a forest that is given as each node's parent.
    pub fn of_forest(parents: &[Option<usize>], roots: &[usize]) -> Walk {
        let pairs = parents.iter().enumerate().filter_map(|(node, parent)| Some(((*parent)?, node)));
        Walk::new(&Adjacency::new(parents.len(), pairs), roots)
    }

    pub fn reached(&self, node: usize) -> bool {
        self.subtree[node].1 != 0
    }

    /// The node's index in `preorder`.
    pub fn number(&self, node: usize) -> usize {
        self.subtree[node].0
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn is_ancestor(&self, ancestor: usize, node: usize) -> bool {
        let (start, end) = self.subtree[ancestor];
        self.reached(node) && (start..end).contains(&self.number(node))
    }
}
