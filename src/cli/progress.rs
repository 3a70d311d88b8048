//! The line that shows the progress of long work, if standard error is a terminal.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::language::localised;
use crate::Progress;

/// Work is shown once it has taken this many milliseconds, and then this often.
const DELAY_MS: u64 = 1000;
const INTERVAL_MS: u64 = 100;
/// The width of a terminal that does not say its own.
const NARROWEST: u16 = 80;

/// When the line was last drawn, or 0 if it is not on the screen.
static DRAWN_AT: AtomicU64 = AtomicU64::new(0);

/// Whether a terminal acts on escape codes. The console of Windows must be asked to, and an old one cannot.
pub(super) fn takes_escapes() -> bool {
    anstyle_query::windows::enable_ansi_colors() != Some(false)
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub(super) fn show(progress: &Progress) {
    let now = progress.elapsed.as_millis() as u64;
    if now >= DELAY_MS
        && now.abs_diff(DRAWN_AT.load(Relaxed)) >= INTERVAL_MS
        && std::io::stderr().is_terminal()
        && takes_escapes()
    {
        DRAWN_AT.store(now, Relaxed);
        let amount = match (
            progress.done,
            progress.total.filter(|&total| total < u64::MAX),
        ) {
            (0, _) => String::new(),
            (done, Some(total)) => format!(": {done} of {total} positions"),
            (done, None) => format!(": {done} positions"),
        };
        let mut line = format!("{}{amount} ({} s)", progress.task, now / 1000);
        if let Some(best) = progress.best.as_ref().and_then(|law| law.lines().next()) {
            line += &format!("; so far: {best}");
        }
        // A line that wraps could not be erased.
        let width = terminal_size::terminal_size_of(std::io::stderr())
            .map_or(NARROWEST, |(width, _)| width.0);
        let mut columns = 0;
        let line: String = localised(line)
            .chars()
            .take_while(|letter| {
                // A Chinese character is two columns wide.
                columns += if letter.is_ascii() { 1 } else { 2 };
                columns < width
            })
            .collect();
        let _ = write!(std::io::stderr(), "\r\x1b[K{line}");
    }
}

pub(super) fn clear() {
    if DRAWN_AT.swap(0, Relaxed) != 0 {
        let _ = write!(std::io::stderr(), "\r\x1b[K");
    }
}
