//! Items grouped by a small key, in one array.

/// The items of each key, in the order in which they were given.
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Groups pairs of a key below `keys` and an item, by a counting sort.
    pub(crate) fn new(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // `starts[key + 1]` is the key's cursor, and so ends up as the next one's start.
        let mut starts = vec![0; keys + 2];
        pairs
            .clone()
            .for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items = vec![T::default(); starts[keys + 1] as usize];
        pairs.for_each(|(key, item)| {
            let cursor = &mut starts[key as usize + 1];
            items[*cursor as usize] = item;
            *cursor += 1;
        });
        Self { starts, items }
    }

    #[inline]
    pub(crate) fn of(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
