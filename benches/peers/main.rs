//! Times the `sprague` binary beside the peers on PATH, checks that the results agree, and prints Markdown tables.
//!
//! `cargo bench --bench peers [-- FILTER...]` runs the rows whose `GROUP/CASE` holds any filter. The groups are `judge`,
//! `octal`, `threads`, `hexadecimal`, `rules`, `games`, `node-kayles`, `problems`, `bounds`, `judging`, `range-mex`, `cram`, `chomp`,
//! `misere` and `laws`. Where a peer is missing, `sprague` is timed alone.

mod boards;
mod games;
mod judge;
mod laws;
mod misere;
mod octal;
mod problems;
mod report;
mod rules;
mod threads;
mod timing;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Which rows to run.
struct Filter(Vec<String>);

impl Filter {
    fn accepts(&self, group: &str, case: &str) -> bool {
        self.0.is_empty()
            || self
                .0
                .iter()
                .any(|part| format!("{group}/{case}").contains(part))
    }
}

fn main() -> ExitCode {
    let (flags, filters): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` also runs this program, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let (filter, mut status) = (Filter(filters), ExitCode::SUCCESS);
    for group in [
        judge::run,
        octal::run,
        rules::compiled,
        games::run,
        games::node_kayles,
        threads::run,
        problems::against_written,
        problems::against_bounds,
        problems::judging,
        rules::range_mex,
        boards::cram,
        boards::chomp,
        misere::run,
        laws::run,
    ] {
        if let Err(error) = group(&filter) {
            eprintln!("error: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
