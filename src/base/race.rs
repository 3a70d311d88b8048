//! A parallel search in which every thread searches the whole problem. They speed each other up through a shared
//! transposition table, as in Lazy SMP.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Budget, Error, Halt, Result, Walk};

/// A search that ends this soon is not worth starting threads for.
const STEPS_ALONE: u64 = 100_000;

/// Runs `work` on this thread for a while, and if that is not enough, on every thread.
///
/// The second argument of `work` says whether other threads are running it too. The first thread to finish sets `done`,
/// and `work` must then stop on the others.
pub(crate) fn race<T: Send>(
    budget: &Budget,
    done: &AtomicBool,
    work: impl Fn(&Budget, bool) -> Walk<T> + Sync,
) -> Result<T> {
    let work = |budget: &Budget, in_company| {
        work(budget, in_company).map_err(|halt| match halt {
            Halt::Stopped => Error::interrupted(),
            Halt::Failed(error) => error,
        })
    };
    if budget.threads() == 1 {
        return work(budget, false);
    }
    if let Some(answer) = budget.attempt(STEPS_ALONE, |budget| work(budget, false))? {
        return Ok(answer);
    }
    // Only the first to finish reports: the others fail merely because they were told to stop.
    let run = || {
        let result = work(budget, true);
        if done.swap(true, Relaxed) {
            None
        } else {
            Some(result)
        }
    };
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, run).ok();
        let helpers: Vec<_> = (1..budget.threads()).filter_map(spawn).collect();
        let mut first = run();
        for helper in helpers {
            first = first.or(helper
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        first.unwrap_or_else(|| Err(Error::interrupted()))
    })
}
