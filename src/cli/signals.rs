//! Ctrl-C, SIGTERM and SIGHUP. Each ends the process by that signal, so that a shell's loop stops too.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::{child, progress};

/// A signal that comes again this soon is the same request: `timeout` sends one to the process and one to its group.
const REPEAT_WINDOW: Duration = Duration::from_millis(100);
/// A shell shows death by a signal as this plus the signal's number.
const SIGNAL_STATUS: c_int = 128;

/// The first signal, and when it came.
static RECEIVED: OnceLock<(c_int, Instant)> = OnceLock::new();
static MUST_SAVE: AtomicBool = AtomicBool::new(false);

/// Whether a signal has asked the work to stop.
pub(super) fn received() -> bool {
    RECEIVED.get().is_some()
}

/// Runs work so that a signal lets it save its checkpoint, if it has one. Meanwhile a signal only makes [`received`]
/// true, which stops the work, but a second Ctrl-C ends the process at once.
pub(super) fn saving<T, E>(
    has_checkpoint: bool,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    MUST_SAVE.store(has_checkpoint, SeqCst);
    let result = work();
    MUST_SAVE.store(false, SeqCst);
    result.inspect(|_| exit_if_received())
}

/// Ends the process if a signal has asked for that.
pub(super) fn exit_if_received() {
    if let Some(&(signal, _)) = RECEIVED.get() {
        end_by(signal);
    }
}

fn receive(signal: c_int) {
    let (_, first) = RECEIVED.get_or_init(|| (signal, Instant::now()));
    let is_second_interrupt = signal == SIGINT && first.elapsed() > REPEAT_WINDOW;
    if !MUST_SAVE.load(SeqCst) || is_second_interrupt {
        end_by(signal);
    }
}

fn end_by(signal: c_int) -> ! {
    child::end();
    progress::clear();
    // The first process of a container cannot be ended by a signal of its own.
    #[cfg(unix)]
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    signal_hook::low_level::exit(SIGNAL_STATUS + signal)
}

/// Starts to listen. If that fails, a signal still ends the process, only with nothing saved.
#[cfg(unix)]
pub(super) fn listen() {
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new::<_, c_int>([]) else {
        return;
    };
    let handle = signals.handle();
    let listener = std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            if signal == SIGQUIT {
                end_by(signal)
            } else {
                receive(signal)
            }
        }
    });
    if listener.is_ok() {
        // A signal that the parent process ignored stays ignored, or `nohup` would protect nothing.
        for signal in [SIGTERM, SIGHUP, SIGQUIT]
            .into_iter()
            .filter(|&signal| !is_ignored(signal))
            .chain([SIGINT])
        {
            let _ = handle.add_signal(signal);
        }
    }
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Starts to listen. Windows has only Ctrl-C, and no way to wait for it.
#[cfg(not(unix))]
pub(super) fn listen() {
    let _ = std::thread::Builder::new().spawn(|| {
        let pressed = std::sync::Arc::new(AtomicBool::new(false));
        if signal_hook::flag::register(SIGINT, pressed.clone()).is_ok() {
            loop {
                std::thread::sleep(REPEAT_WINDOW);
                if pressed.swap(false, SeqCst) {
                    receive(SIGINT);
                }
            }
        }
    });
}
