//! A thread pool for work that is divided into chunks beforehand, so that no result depends on the number of threads.

use std::sync::OnceLock;

use rayon::prelude::*;

/// No work is divided finely enough to keep more threads busy.
const MOST_THREADS: usize = 256;

/// Threads that start when they are first needed.
#[derive(Default)]
pub(crate) struct ThreadPool(OnceLock<Option<rayon::ThreadPool>>);

/// Runs tasks on the threads of a pool, or one after another on the calling thread.
#[derive(Clone, Copy)]
pub(crate) struct Executor {
    is_parallel: bool,
}

impl ThreadPool {
    /// Runs `work` in the pool, or on this thread if `threads` is 1 or no thread can be started.
    ///
    /// Steps are counted for each thread, and only the caller's count is read, so `work` must spend none.
    pub(crate) fn run<T: Send>(
        &self,
        threads: usize,
        work: impl FnOnce(Executor) -> T + Send,
    ) -> T {
        let start = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.min(MOST_THREADS))
                .build()
                .ok()
        };
        if threads > 1
            && let Some(pool) = self.0.get_or_init(start)
        {
            pool.install(|| work(Executor { is_parallel: true }))
        } else {
            work(Executor::SEQUENTIAL)
        }
    }
}

impl Executor {
    pub(crate) const SEQUENTIAL: Self = Self { is_parallel: false };

    pub(crate) fn is_parallel(self) -> bool {
        self.is_parallel
    }

    /// Runs both tasks, in parallel if another thread is free.
    pub(crate) fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.is_parallel {
            rayon::join(first, second)
        } else {
            (first(), second())
        }
    }

    /// Calls `work` with each chunk of `size` items and the chunk's number.
    pub(crate) fn for_each_chunk<T: Send>(
        self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let work = |(number, chunk)| work(number, chunk);
        if self.is_parallel {
            items
                .par_chunks_mut(size)
                .enumerate()
                .with_max_len(1)
                .for_each(work);
        } else {
            items.chunks_mut(size).enumerate().for_each(work);
        }
    }
}
