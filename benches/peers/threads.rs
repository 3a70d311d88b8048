//! What a second thread gains, beside what the machine allows: the gain of two separate processes.

use std::process::Command;
use std::thread;

use crate::timing::{agree, once};
use crate::{Filter, Result, games, octal};

const RUNS: usize = 3;

type Job = fn() -> Command;

const JOBS: [(&str, Job); 4] = [
    ("0.007 to 2^18", || octal::summary("0.007", 1 << 18, &[])),
    ("0.6 to 2^22", || octal::summary("0.6", 1 << 22, &[])),
    ("0.106 to 2^25", || octal::summary("0.106", 1 << 25, &[])),
    ("Node-Kayles on queens(12)", || {
        games::on_graph("queens(12)")
    }),
];

pub fn run(filter: &Filter) -> Result<()> {
    let jobs = JOBS
        .into_iter()
        .filter(|(case, _)| filter.accepts("threads", case));
    for (row, (case, job)) in jobs.enumerate() {
        if row == 0 {
            println!(
                "\n### Threads\n\n| Case | One thread | Gain of two threads | Gain of two processes | Share |\n|---|--:|--:|--:|--:|"
            );
        }
        let with_threads = |count: &str| once(job().args(["--threads", count]));
        let [mut one, mut two, mut apart] = [f64::MAX; 3];
        for _ in 0..RUNS {
            let alone = with_threads("1")?;
            let shared = with_threads("2")?;
            agree(case, &shared.output, &alone.output)?;
            one = one.min(alone.seconds);
            two = two.min(shared.seconds);
            let mean = thread::scope(|scope| -> Result<f64> {
                let other = scope.spawn(|| with_threads("1").ok());
                let first = with_threads("1")?;
                let second = other
                    .join()
                    .ok()
                    .flatten()
                    .ok_or("the second process failed")?;
                Ok(f64::midpoint(first.seconds, second.seconds))
            });
            apart = apart.min(mean?);
        }
        let gain = one / two;
        let ceiling = 2.0 * one / apart;
        println!(
            "| {case} | {one:.2} s | {gain:.2} | {ceiling:.2} | {:.2} |",
            gain / ceiling
        );
    }
    Ok(())
}
