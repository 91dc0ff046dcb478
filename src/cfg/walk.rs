//! Adjacency lists and a depth-first walk, for any graph whose nodes are numbered from 0.

/// A typed id, or a plain number.
pub trait Id: Copy + From<usize> + Into<usize> {}

impl<T: Copy + From<usize> + Into<usize>> Id for T {}

/// A list of ids for each node, all in one allocation.
#[derive(Clone, Debug)]
pub struct Adjacency<Node, Member = Node> {
    starts: Vec<usize>,
    members: Vec<Member>,
    node: std::marker::PhantomData<Node>,
}

impl<Node: Id, Member: Id> Adjacency<Node, Member> {
    /// Each node's list keeps the order of `pairs`.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (Node, Member)>) -> Self {
        let pairs: Vec<(usize, Member)> = pairs.map(|(node, member)| (node.into(), member)).collect();
        let mut starts = vec![0; nodes + 1];
        for &(node, _) in &pairs {
            starts[node] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut members = vec![0.into(); pairs.len()];
        for &(node, member) in pairs.iter().rev() {
            starts[node] -= 1;
            members[starts[node]] = member;
        }
        Adjacency { starts, members, node: std::marker::PhantomData }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: Node) -> &[Member] {
        &self.members[self.starts[node.into()]..self.starts[node.into() + 1]]
    }
}

/// A depth-first forest. Nodes that no root reaches are in neither order.
#[derive(Clone, Debug)]
pub struct Walk<Node> {
    pub preorder: Vec<Node>,
    pub postorder: Vec<Node>,
    parent: Vec<Option<Node>>,
    root: Vec<Option<Node>>,
    /// Each node's subtree, as a range of `preorder`; empty for a node that was not reached.
    subtree: Vec<(usize, usize)>,
}

impl<Node: Id> Walk<Node> {
    pub fn new(successors: &Adjacency<Node>, roots: &[Node]) -> Self {
        let nodes = successors.nodes();
        let (parent, root) = (vec![None; nodes], vec![None; nodes]);
        let mut walk = Walk { preorder: vec![], postorder: vec![], parent, root, subtree: vec![(0, 0); nodes] };
        let mut stack: Vec<(Option<Node>, _)> = vec![(None, roots.iter())];
        while let Some((node, rest)) = stack.last_mut() {
            match (rest.find(|&&next| !walk.reached(next)), *node) {
                (Some(&next), parent) => {
                    walk.parent[next.into()] = parent;
                    walk.root[next.into()] = parent.map_or(Some(next), |parent| walk.root(parent));
                    walk.subtree[next.into()] = (walk.preorder.len(), usize::MAX);
                    walk.preorder.push(next);
                    stack.push((Some(next), successors.of(next).iter()));
                }
                (None, Some(done)) => {
                    walk.subtree[done.into()].1 = walk.preorder.len();
                    walk.postorder.push(done);
                    stack.pop();
                }
                (None, None) => break,
            }
        }
        walk
    }

    /// The walk of a forest that is given as each node's parent.
    pub fn of_forest(parents: &[Option<Node>], roots: &[Node]) -> Self {
        let pairs = parents.iter().enumerate().filter_map(|(node, parent)| Some(((*parent)?, node.into())));
        Walk::new(&Adjacency::new(parents.len(), pairs), roots)
    }

    pub fn parent(&self, node: Node) -> Option<Node> {
        self.parent[node.into()]
    }

    /// That of the node's tree.
    pub fn root(&self, node: Node) -> Option<Node> {
        self.root[node.into()]
    }

    pub fn reached(&self, node: Node) -> bool {
        self.subtree[node.into()].1 != 0
    }

    /// The node's index in `preorder`.
    pub fn number(&self, node: Node) -> usize {
        self.subtree[node.into()].0
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn is_ancestor(&self, ancestor: Node, node: Node) -> bool {
        let (start, end) = self.subtree[ancestor.into()];
        self.reached(node) && (start..end).contains(&self.number(node))
    }
}
