//! Numbers in classes that can be joined: union-find. A class goes by its least member.

pub struct Classes(Vec<usize>);

impl Classes {
    pub fn new(count: usize) -> Classes {
        Classes((0..count).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other);
    }
}
