//! The line of progress on a terminal, and Ctrl-C.

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Progress;

/// Work is shown once it has taken this many milliseconds, and then this often.
const DELAY: u64 = 1000;
const INTERVAL: u64 = 100;

/// When the line was last drawn, or 0 if it is not on the screen.
static DRAWN: AtomicU64 = AtomicU64::new(0);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static SAVES_WORK: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C exit at once, or wind the work down if [`save_on_interrupt`] was called. A second one always exits.
pub(super) fn handle_interrupts() {
    // Without a handler the signal still ends the process, so a failure to set one is no loss.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) || !SAVES_WORK.load(Relaxed) {
            clear();
            std::process::exit(130);
        }
    });
}

pub(super) fn save_on_interrupt(saves: bool) {
    SAVES_WORK.store(saves, Relaxed);
}

pub(super) fn watch(progress: &Progress) -> ControlFlow<()> {
    let now = progress.elapsed.as_millis() as u64;
    if now >= DELAY && now.abs_diff(DRAWN.load(Relaxed)) >= INTERVAL && std::io::stderr().is_terminal() {
        DRAWN.store(now, Relaxed);
        let amount = match (progress.done, progress.total.filter(|&total| total < u64::MAX)) {
            (0, _) => String::new(),
            (done, Some(total)) => format!(": {done} of {total} positions"),
            (done, None) => format!(": {done} positions"),
        };
        let _ = write!(std::io::stderr(), "\r\x1b[K{}{amount} ({} s)", progress.task, now / 1000);
    }
    if INTERRUPTED.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub(super) fn clear() {
    if DRAWN.swap(0, Relaxed) != 0 {
        let _ = write!(std::io::stderr(), "\r\x1b[K");
    }
}
