//! Counted effort, the limits on time and memory, and the reports of progress that let a caller interrupt.
//!
//! Work is counted in steps, and only steps decide what is tried next. The clock and the memory can end a request, but
//! they never choose between answers, so a request gives the same bytes under any load unless it reaches a limit.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use super::host::{self, Clock};
use super::ticket::Ticket;
use super::{Error, Result};

/// Steps between looks at the clock.
const STEPS_PER_CHECK: u64 = 4096;
/// The most that one charge counts, so that no estimate of a vast cost can overflow the count.
const LARGEST_CHARGE: u64 = 1 << 32;
/// Milliseconds between looks at the memory and calls to the watcher.
const POLL_INTERVAL: u64 = 20;
/// Smaller allocations are only counted as work, and the next look at the memory sees them.
const LARGE_ALLOCATION: u64 = 1 << 20;
/// Filling this many new items is one step.
const ITEMS_PER_STEP: u64 = 16;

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
    /// The best law that a search has found so far, while it looks for a better one.
    pub best: Option<String>,
}

pub(crate) type Watcher = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

/// What a request is allowed. Whatever is `None` has the host's default.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub threads: Option<usize>,
    pub watcher: Option<Watcher>,
    pub clock: Option<Clock>,
}

/// What some work may still use. The limits are the whole request's, and the allowance of steps is the work's own.
#[derive(Clone)]
pub(crate) struct Budget {
    shared: Arc<Shared>,
    /// The count of this thread's steps at which the allowance ends.
    end: u64,
    /// Where the allowance would end if no turn cut it short.
    planned_end: u64,
    /// Whether the work only keeps results, so that neither the time nor an interruption may end it.
    winding_down: bool,
    /// Present if the work is one of several [jobs](super::jobs).
    ticket: Option<Ticket>,
}

struct Shared {
    clock: Clock,
    start: Duration,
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
    /// All the steps that this thread has taken.
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static NEXT_CHECK: Cell<u64> = const { Cell::new(0) };
}

impl Budget {
    /// Starts the clock.
    pub(crate) fn new(limits: Limits) -> Self {
        let clock = limits.clock.unwrap_or_else(|| Arc::new(host::now));
        // A growing table briefly holds its old and new storage, and threads and code need addresses too.
        let addressable = host::address_space().map_or(u64::MAX, |space| space / 4);
        let shared = Shared {
            start: clock(),
            clock,
            time: limits.time,
            memory: limits
                .memory
                .unwrap_or_else(|| host::installed() / 2)
                .min(addressable),
            baseline: host::resident(),
            threads: limits.threads.unwrap_or_else(host::cores).max(1),
            watcher: limits.watcher,
            next_poll: AtomicU64::new(POLL_INTERVAL),
            interrupted: AtomicBool::new(false),
            progress: Mutex::new(Progress {
                task: "working",
                ..Progress::default()
            }),
        };
        Self {
            shared: Arc::new(shared),
            end: u64::MAX,
            planned_end: u64::MAX,
            winding_down: false,
            ticket: None,
        }
    }

    pub(crate) fn unlimited() -> Self {
        Self::new(Limits::default())
    }

    #[cfg(test)]
    pub(crate) fn on_threads(threads: usize) -> Self {
        Self::new(Limits {
            threads: Some(threads),
            ..Limits::default()
        })
    }

    /// A budget that never fails and costs nothing to make, for work that no request stands behind.
    pub(crate) fn endless() -> Self {
        static ENDLESS: LazyLock<Budget> = LazyLock::new(|| Budget::unlimited().winding_down());
        ENDLESS.clone()
    }

    /// A budget for at most `steps` of what is left. Work that runs out of it fails in a way that
    /// [`OrLimit`](super::OrLimit) tells from a fault.
    pub(crate) fn allowing(&self, steps: u64) -> Self {
        let end = SPENT.get().saturating_add(steps);
        Self {
            end: self.end.min(end),
            planned_end: self.planned_end.min(end),
            ..self.clone()
        }
    }

    /// The same budget as a turn, for work that is done again if it is cut short. Shares take no notice of its end.
    pub(crate) fn as_turn(&self) -> Self {
        Self {
            planned_end: u64::MAX,
            ..self.clone()
        }
    }

    /// A budget for `steps`, whatever is left of this one's allowance. It is for short work whose outcome is kept, which
    /// must not depend on when a turn happens to end.
    pub(crate) fn apart(&self, steps: u64) -> Self {
        let end = SPENT.get().saturating_add(steps);
        Self {
            end,
            planned_end: end,
            ..self.clone()
        }
    }

    /// One of `parts` equal shares of the allowance that is left.
    pub(crate) fn share(&self, parts: u64) -> Self {
        match self.planned_end {
            u64::MAX => self.clone(),
            end => self.allowing(end.saturating_sub(SPENT.get()) / parts),
        }
    }

    /// Runs `work` on at most `steps`, and gives `None` if those were too few. Every other failure is passed on.
    pub(crate) fn attempt<T>(
        &self,
        steps: u64,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match work(&self.allowing(steps)) {
            Err(error) if error.is_spent() => self.spend(0).map(|()| None),
            finished => finished.map(Some),
        }
    }

    /// The same budget for the short work that keeps results after the time has run out or the caller has interrupted.
    pub(crate) fn winding_down(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            end: u64::MAX,
            planned_end: u64::MAX,
            winding_down: true,
            ticket: None,
        }
    }

    /// A count of steps. The difference between two is the work that this thread did in between.
    pub(crate) fn steps(&self) -> u64 {
        SPENT.get()
    }

    /// Runs `work` without counting its steps.
    pub(crate) fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.steps();
        let result = work();
        self.set_steps(before);
        result
    }

    pub(super) fn set_steps(&self, steps: u64) {
        SPENT.set(steps);
        NEXT_CHECK.set(0);
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.end.saturating_sub(SPENT.get())
    }

    /// A budget for a job on this thread, which is cut short after `steps`. A job within a job keeps the outer ticket.
    pub(super) fn for_job(&self, ticket: Ticket, steps: u64) -> Self {
        Self {
            ticket: self.ticket.clone().or(Some(ticket)),
            ..self.apart(steps).as_turn()
        }
    }

    /// Jobs within a job stay on its thread.
    pub(super) fn threads_for_jobs(&self) -> usize {
        if self.ticket.is_some() {
            1
        } else {
            self.shared.threads
        }
    }

    /// Whether the request's time limit is no longer than the default one.
    pub(crate) fn has_usual_time(&self) -> bool {
        self.time_limit()
            .is_some_and(|time| time.as_secs() <= super::effort::USUAL_SECONDS)
    }

    /// The request's time limit. It may decide how deep a search goes, since it is the same under any load.
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.shared.time
    }

    /// Whether the allowance has run out, so that work which ignored its failures may have been cut short.
    pub(crate) fn is_spent(&self) -> bool {
        SPENT.get() >= self.end
    }

    /// The time since the request began. It may decide when to save or to give up, and never what the answer is.
    pub(crate) fn elapsed(&self) -> Duration {
        (self.shared.clock)().saturating_sub(self.shared.start)
    }

    /// How many threads may race. Work under an allowance gets one, since how far a race gets depends on the load.
    pub(crate) fn threads(&self) -> usize {
        if self.end == u64::MAX {
            self.shared.threads
        } else {
            1
        }
    }

    /// How many threads may share work whose steps do not depend on their number.
    pub(crate) fn workers(&self) -> usize {
        self.shared.threads
    }

    pub(crate) fn memory(&self) -> u64 {
        self.shared.memory
    }

    /// Charges `steps` of work, and now and then checks the limits.
    #[inline]
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        let spent = SPENT.get() + steps.min(LARGEST_CHARGE);
        SPENT.set(spent);
        if spent < self.end.min(NEXT_CHECK.get()) {
            Ok(())
        } else {
            self.check()
        }
    }

    /// Charges `steps` of work whose loop is checked elsewhere.
    #[inline(always)]
    pub(crate) fn count(&self, steps: u64) {
        SPENT.set(SPENT.get() + steps);
    }

    /// Checks the limits now.
    #[inline(never)]
    pub(crate) fn check(&self) -> Result<()> {
        if self.winding_down {
            NEXT_CHECK.set(SPENT.get() + STEPS_PER_CHECK);
            return Ok(());
        }
        // After a failure the next step checks again. Else a loop that ignores its calls' errors might never do so.
        NEXT_CHECK.set(0);
        let elapsed = self.elapsed();
        self.poll(elapsed)?;
        if self.shared.interrupted.load(Relaxed) {
            return Err(Error::interrupted());
        }
        if let Some(time) = self.shared.time.filter(|&time| elapsed >= time) {
            let error = Error::out_of_time(format!(
                "no answer within the time limit of {} s",
                time.as_secs_f64()
            ));
            return Err(error.help("allow more with `--time SECONDS`"));
        }
        if self.ticket.as_ref().is_some_and(Ticket::is_cancelled) {
            return Err(Error::spent());
        }
        NEXT_CHECK.set(SPENT.get() + STEPS_PER_CHECK);
        if self.is_spent() {
            Err(Error::spent())
        } else {
            Ok(())
        }
    }

    /// Tells the watcher and looks at the memory, if that is due.
    fn poll(&self, elapsed: Duration) -> Result<()> {
        let shared = &*self.shared;
        let millis = elapsed.as_millis() as u64;
        if millis < shared.next_poll.load(Relaxed) {
            return Ok(());
        }
        shared.next_poll.store(millis + POLL_INTERVAL, Relaxed);
        if let Some(watcher) = &shared.watcher {
            let progress = shared
                .progress
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clone();
            if watcher(&Progress {
                elapsed,
                ..progress
            })
            .is_break()
            {
                shared.interrupted.store(true, Relaxed);
            }
        }
        self.admit(0)
    }

    /// Fails unless `count` more items of `size` bytes fit. Call it before any allocation that input can make large.
    #[inline]
    pub(crate) fn reserve(&self, count: u64, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        if bytes >= LARGE_ALLOCATION {
            self.admit(bytes)?;
        }
        self.spend(count.min(LARGE_ALLOCATION) / ITEMS_PER_STEP)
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
        let bytes = (map.len() * size_of::<(K, V)>()) as u64 * 5 / 2;
        if map.len() < map.capacity() || bytes < LARGE_ALLOCATION {
            Ok(())
        } else {
            self.admit(bytes)
        }
    }

    pub(crate) fn memory_left(&self) -> u64 {
        self.shared
            .memory
            .saturating_sub(host::resident().saturating_sub(self.shared.baseline))
    }

    /// Fails unless `bytes` more fit. It counts no work, so an allowance never ends here.
    pub(crate) fn admit(&self, bytes: u64) -> Result<()> {
        if self.winding_down || bytes < self.memory_left() {
            Ok(())
        } else {
            Err(self.out_of_memory())
        }
    }

    fn out_of_memory(&self) -> Error {
        Error::out_of_memory(format!(
            "the work does not fit the memory limit of {} MiB",
            self.shared.memory >> 20
        ))
        .help("allow more with `--memory SIZE`")
    }

    /// Records what the watcher will be told.
    pub(crate) fn report(&self, task: &'static str, done: u64, total: Option<u64>) {
        self.update_progress(|progress| {
            progress.task = task;
            progress.done = done;
            progress.total = total;
        });
    }

    /// Records the best law so far, or that no search is under way.
    pub(crate) fn report_best(&self, best: impl FnOnce() -> Option<String>) {
        self.update_progress(|progress| progress.best = best());
    }

    fn update_progress(&self, update: impl FnOnce(&mut Progress)) {
        if self.shared.watcher.is_some() {
            let progress = self.shared.progress.lock();
            update(&mut progress.unwrap_or_else(PoisonError::into_inner));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::MILLION;
    use crate::base::OrLimit;

    fn count_to(end: u64, budget: &Budget) -> Result<()> {
        (0..end).try_for_each(|_| budget.spend(1))
    }

    #[test]
    fn an_attempt_ends_at_its_own_allowance_and_passes_on_its_callers() {
        let whole = Budget::unlimited();
        assert_eq!(
            whole.attempt(100, |turn| count_to(99, turn)).unwrap(),
            Some(())
        );
        assert_eq!(
            whole.attempt(100, |turn| count_to(100, turn)).unwrap(),
            None
        );
        let nested = whole.attempt(100, |outer| {
            outer.attempt(1000, |inner| count_to(500, inner))
        });
        assert_eq!(nested.unwrap(), None);
    }

    #[test]
    fn the_end_of_the_time_is_never_taken_for_the_end_of_an_allowance() {
        let over = Budget::new(Limits {
            time: Some(Duration::ZERO),
            ..Limits::default()
        });
        assert!(
            over.attempt(u64::MAX, |turn| turn.spend(STEPS_PER_CHECK))
                .is_err()
        );
        assert!(over.spend(1).or_limit().is_err());
        assert!(over.spend(1).or_fault().is_err());
        assert!(over.winding_down().spend(MILLION).is_ok());
    }
}
