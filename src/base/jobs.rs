//! Jobs that run side by side, and whose results and steps are those of running them one after another.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::ticket::Ticket;
use super::{Budget, OrLimit, Result};

struct Finished<T> {
    place: usize,
    result: Result<Option<T>>,
    steps: u64,
}

/// The result of each job, as far as the first that `decides`. A job gives `None` if it needs more than `steps`.
///
/// Only those jobs are charged for. If the budget's own allowance ends first, the results stop short of the job in which
/// it does. Jobs must not affect each other.
pub(crate) fn in_order<J: Sync, T: Send>(
    jobs: &[J],
    steps: u64,
    budget: &Budget,
    work: impl Fn(&J, &Budget) -> Result<Option<T>> + Sync,
    decides: impl Fn(&T) -> bool + Sync,
) -> Result<Vec<Option<T>>> {
    let start = budget.steps();
    let left = budget.steps_left();
    let next = AtomicUsize::new(0);
    let decided_at = Arc::new(AtomicUsize::new(usize::MAX));
    let finished = Mutex::new(Vec::new());
    let worker = || {
        let mut spent = 0;
        loop {
            let place = next.fetch_add(1, Relaxed);
            let ticket = Ticket {
                place,
                decided_at: decided_at.clone(),
            };
            if place >= jobs.len() || ticket.is_cancelled() || spent >= left {
                return;
            }
            let before = budget.steps();
            let own = budget.for_job(ticket, left - spent).allowing(steps);
            let result = work(&jobs[place], &own).or_limit().map(Option::flatten);
            if !matches!(&result, Ok(found) if !found.as_ref().is_some_and(&decides)) {
                decided_at.fetch_min(place, Relaxed);
            }
            let steps = budget.steps() - before;
            spent += steps;
            let mut finished = finished.lock().unwrap_or_else(PoisonError::into_inner);
            finished.push(Finished {
                place,
                result,
                steps,
            });
        }
    };
    thread::scope(|scope| {
        for _ in 1..budget.threads_for_jobs().min(jobs.len()) {
            // The threads that do start share out the jobs.
            drop(thread::Builder::new().spawn_scoped(scope, worker));
        }
        worker();
    });

    let mut finished = finished
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    finished.retain(|job| job.place <= decided_at.load(Relaxed));
    finished.sort_by_key(|job| job.place);
    let mut results = Vec::new();
    let mut charged = 0;
    for job in finished {
        charged = left.min(charged + job.steps);
        if charged == left {
            break;
        }
        results.push(job.result?);
    }
    budget.set_steps(start + charged);
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The results and the steps of jobs that each spend their number, of which the multiples of 7 decide.
    fn run(jobs: &[u64], allowance: u64, threads: usize) -> (Vec<Option<u64>>, u64) {
        let budget = &Budget::on_threads(threads).allowing(allowance);
        let start = budget.steps();
        let work = |&cost: &u64, budget: &Budget| {
            (0..cost).try_for_each(|_| budget.spend(1))?;
            Ok(Some(cost))
        };
        let results = in_order(jobs, 90_000, budget, work, |cost| cost % 7 == 0).unwrap();
        (results, budget.steps() - start)
    }

    #[test]
    fn a_job_that_decides_ends_the_list_and_one_that_needs_too_much_gives_nothing() {
        assert_eq!(
            run(&[5, 100_000, 14, 3], u64::MAX, 3),
            (vec![Some(5), None, Some(14)], 90_019)
        );
        assert_eq!(run(&[5, 50, 14], 30, 3), (vec![Some(5)], 30));
    }

    #[test]
    fn the_threads_change_neither_the_results_nor_the_steps() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let jobs: Vec<u64> = (0..8).map(|_| random.u64(1..100_000)).collect();
            let allowance = random.u64(1..600_000);
            assert_eq!(run(&jobs, allowance, 1), run(&jobs, allowance, 4));
        }
    }
}
