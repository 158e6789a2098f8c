use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A cache is emptied when it holds this many, so that memory stays bounded.
const MAX_CACHED: usize = 512;

/// Values that are costly to work out. The lock is not held meanwhile.
pub struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    fn lock(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        if let Some(value) = self.lock().get(&key) {
            return value.clone();
        }
        let value = work_out();
        let mut values = self.lock();
        if values.len() >= MAX_CACHED {
            values.clear();
        }
        values.insert(key, value.clone());
        value
    }
}
