//! Limits on time and memory, and the reports of progress that let a caller interrupt.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Error, Result, memory};

/// Steps between looks at the clock. A step is some tens of nanoseconds.
const STEPS_PER_CHECK: u64 = 4096;
/// Milliseconds between looks at the memory and calls to the watcher.
const POLL_INTERVAL: u64 = 20;

/// What a long request is doing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the request began.
    pub elapsed: Duration,
    /// The current task, such as `tabulating`.
    pub task: &'static str,
    /// How many positions the task has finished.
    pub done: u64,
    /// How many it needs, where that is known.
    pub total: Option<u64>,
}

pub(crate) type Watcher = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

/// What a request may still use. Clones share everything but the deadline.
#[derive(Clone)]
pub(crate) struct Budget {
    shared: Arc<Shared>,
    deadline: Option<Instant>,
}

struct Shared {
    start: Instant,
    time: Option<Duration>,
    memory: u64,
    /// What the host process held before the request, which is not charged to it.
    baseline: u64,
    threads: usize,
    watcher: Option<Watcher>,
    next_poll: AtomicU64,
    interrupted: AtomicBool,
    progress: Mutex<Progress>,
}

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

impl Budget {
    pub(crate) fn new(
        time: Option<Duration>,
        bytes: Option<u64>,
        threads: Option<usize>,
        watcher: Option<Watcher>,
    ) -> Self {
        let start = Instant::now();
        // A growing table briefly holds its old and new storage, and threads and code need addresses too.
        let addressable = memory::address_space().map_or(u64::MAX, |space| space / 4);
        let shared = Shared {
            start,
            time,
            memory: bytes.unwrap_or_else(|| memory::installed() / 2).min(addressable),
            baseline: memory::resident(),
            threads: threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).max(1),
            watcher,
            next_poll: AtomicU64::new(POLL_INTERVAL),
            interrupted: AtomicBool::new(false),
            progress: Mutex::new(Progress { task: "working", ..Progress::default() }),
        };
        Self { shared: Arc::new(shared), deadline: time.and_then(|time| start.checked_add(time)) }
    }

    pub(crate) fn unlimited() -> Self {
        Self::new(None, None, None, None)
    }

    /// A budget for one attempt, which ends after `seconds` at the latest.
    pub(crate) fn slice(&self, seconds: f64) -> Self {
        let end = Duration::try_from_secs_f64(seconds).ok().and_then(|time| Instant::now().checked_add(time));
        Self { shared: self.shared.clone(), deadline: [end, self.deadline].into_iter().flatten().min() }
    }

    /// A slice of at most `seconds`, and at most `share` of the time that is left.
    pub(crate) fn share(&self, share: f64, seconds: f64) -> Self {
        self.slice(seconds.min(self.seconds_left() * share))
    }

    /// The same budget with no deadline, for the short step that keeps the results of an attempt that ran out.
    pub(crate) fn unhurried(&self) -> Self {
        Self { shared: self.shared.clone(), deadline: None }
    }

    pub(crate) fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    pub(crate) fn threads(&self) -> usize {
        self.shared.threads
    }

    pub(crate) fn memory(&self) -> u64 {
        self.shared.memory
    }

    /// Charges `steps` of work, and now and then checks the limits.
    #[inline]
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        let total = STEPS.get().saturating_add(steps);
        if total < STEPS_PER_CHECK {
            STEPS.set(total);
            return Ok(());
        }
        // After a failure the next step checks again. Else a loop that ignores its calls' errors might never do so.
        let checked = self.check();
        STEPS.set(if checked.is_ok() { 0 } else { STEPS_PER_CHECK });
        checked
    }

    /// Checks the limits now.
    #[inline(never)]
    pub(crate) fn check(&self) -> Result<()> {
        let (shared, now) = (&*self.shared, Instant::now());
        let elapsed = now - shared.start;
        let millis = elapsed.as_millis() as u64;
        if millis >= shared.next_poll.load(Relaxed) {
            shared.next_poll.store(millis + POLL_INTERVAL, Relaxed);
            if let Some(watcher) = &shared.watcher {
                let progress = shared.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
                if watcher(&Progress { elapsed, ..progress }).is_break() {
                    shared.interrupted.store(true, Relaxed);
                }
            }
            self.admit(0)?;
        }
        if shared.interrupted.load(Relaxed) {
            return Err(Error::interrupted());
        }
        if self.deadline.is_some_and(|end| now >= end) { Err(self.out_of_time()) } else { Ok(()) }
    }

    pub(crate) fn out_of_time(&self) -> Error {
        match self.shared.time {
            Some(time) => Error::exhaustion(format!("no answer within the time limit of {} s", time.as_secs_f64()))
                .help("allow more with `--time SECONDS`"),
            None => Error::exhaustion("no answer within the time that this step may take"),
        }
    }

    /// Fails unless `count` more items of `size` bytes fit. Call it before any allocation that input can make large.
    #[inline]
    pub(crate) fn reserve(&self, count: u64, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        if bytes < 1 << 20 { self.spend(bytes / 64) } else { self.admit(bytes) }
    }

    /// Makes room for `more` items, if the memory allows it.
    #[inline]
    pub(crate) fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() < more {
            self.reserve(items.len().max(more) as u64, size_of::<T>())?;
            items.try_reserve(more).map_err(|_| self.out_of_memory())?;
        }
        Ok(())
    }

    /// Fails if one more entry would make `map` outgrow the memory.
    #[inline]
    pub(crate) fn grow_map<K, V, S>(&self, map: &std::collections::HashMap<K, V, S>) -> Result<()> {
        if map.len() < map.capacity() { Ok(()) } else { self.reserve(map.len() as u64 * 5 / 2, size_of::<(K, V)>()) }
    }

    pub(crate) fn memory_left(&self) -> u64 {
        self.shared.memory.saturating_sub(memory::resident().saturating_sub(self.shared.baseline))
    }

    fn admit(&self, bytes: u64) -> Result<()> {
        if bytes < self.memory_left() { Ok(()) } else { Err(self.out_of_memory()) }
    }

    fn out_of_memory(&self) -> Error {
        Error::exhaustion(format!("the work does not fit the memory limit of {} MiB", self.shared.memory >> 20))
            .help("allow more with `--memory SIZE`")
    }

    /// Records what the watcher will be told.
    pub(crate) fn report(&self, task: &'static str, done: u64, total: Option<u64>) {
        if self.shared.watcher.is_some() {
            let progress = Progress { task, done, total, elapsed: Duration::ZERO };
            *self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_out_that_was_ignored_comes_again_at_the_next_step() {
        let whole = Budget::unlimited();
        let over = whole.slice(0.0);
        assert!(over.spend(STEPS_PER_CHECK).is_err());
        assert!(over.spend(1).is_err());
        assert!(whole.spend(1).is_ok());
    }
}
