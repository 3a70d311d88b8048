//! Room on the stack for recursions whose depth the input decides.

/// Runs one level of a recursion that comes here at every level, such as one over each node of a tree.
#[inline]
pub(crate) fn for_level<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, work)
}

/// Runs the body of a definition, with room to descend the deepest tree that the parser accepts.
#[inline]
pub(crate) fn for_body<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(768 << 10, 8 << 20, work)
}
