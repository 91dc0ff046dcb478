//! The last answer to a question, kept until the question changes.

use std::cell::RefCell;
use std::rc::Rc;

pub struct Cached<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Cached(RefCell::new(None))
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    /// Lets go of the answer, if it is one of those that `goes` picks.
    pub fn take_if(&self, goes: impl FnOnce(&K, &V) -> bool) -> Option<Rc<V>> {
        self.0.borrow_mut().take_if(|(key, value)| goes(key, value)).map(|(_, value)| value)
    }

    /// `key` must hold everything that `compute` depends on.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> Rc<V> {
        // An outdated answer goes before the new one is made, so that two are never held at once.
        let kept = self.0.take().filter(|(old, _)| *old == key);
        let value = kept.map_or_else(|| Rc::new(compute()), |(_, value)| value);
        self.0.replace(Some((key, Rc::clone(&value))));
        value
    }
}
