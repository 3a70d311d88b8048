//! The user's program during a stress test. At most one runs at a time, and it must never outlive the command.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The process ID of the running program, which on Unix leads a process group of its own.
static RUNNING: Mutex<Option<u32>> = Mutex::new(None);

/// Ends the program when dropped, and whatever it started.
pub(super) struct Running {
    pub child: Child,
    /// Closing it ends its processes, also when the command itself is killed.
    #[cfg(windows)]
    _job: Option<std::os::windows::io::OwnedHandle>,
}

impl Running {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        // The lock is held throughout, so that no signal falls between the start and its record.
        let mut running = running();
        let child = command.spawn()?;
        *running = Some(child.id());
        Ok(Self {
            #[cfg(windows)]
            _job: job_of(&child),
            child,
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        end_group(running().take());
        // Each of these fails only if the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Ends the program as the command exits. The lock is never released, so no other program starts, and this one's death
/// is not reported as a crash.
pub(super) fn end() {
    let running = running();
    end_group(*running);
    std::mem::forget(running);
}

/// As [`end`], for a thread that may itself be starting the program.
pub(super) fn end_without_waiting() {
    if let Ok(running) = RUNNING.try_lock() {
        end_group(*running);
        std::mem::forget(running);
    }
}

fn running() -> MutexGuard<'static, Option<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn end_group(leader: Option<u32>) {
    use rustix::process::{Pid, Signal, kill_process_group};

    if let Some(leader) = leader.and_then(|leader| Pid::from_raw(leader.try_into().ok()?)) {
        // This fails only if the group is gone already.
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// On Windows the job does this.
#[cfg(not(unix))]
fn end_group(_leader: Option<u32>) {}

/// A job that holds the program and whatever it goes on to start. Without one, only the program itself can be ended.
#[cfg(windows)]
fn job_of(child: &Child) -> Option<std::os::windows::io::OwnedHandle> {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::ptr::null;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: a new job's handle is null or ours alone. Both handles are open, and `limits` has the size that is given.
    unsafe {
        let job = OwnedHandle::try_from(HandleOrNull::from_raw_handle(CreateJobObjectW(
            null(),
            null(),
        )))
        .ok()?;
        let size = size_of_val(&limits) as u32;
        let is_limited = SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        ) != 0;
        (is_limited && AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) != 0)
            .then_some(job)
    }
}
