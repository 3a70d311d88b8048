//! How a job learns that it has become needless.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A job's place in its list, and the place of the first job that has made the later ones needless.
#[derive(Clone)]
pub(super) struct Ticket {
    pub place: usize,
    pub decided_at: Arc<AtomicUsize>,
}

impl Ticket {
    pub(super) fn is_cancelled(&self) -> bool {
        self.decided_at.load(Relaxed) < self.place
    }
}
