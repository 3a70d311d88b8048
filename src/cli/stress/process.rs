//! Runs a user's program once, within limits on its time and output.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::base::Budget;
use crate::{Error, Result};

pub(super) const MOST_OUTPUT: usize = 1 << 20;
/// How much of the end of standard error is kept.
const KEPT_ERRORS: usize = 2000;
/// How long the output of a program that has ended may take to arrive.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    /// Standard output, or `None` if there was too much.
    pub output: Option<String>,
    pub errors: String,
}

/// Ends the program when dropped, and on Linux whatever it started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails only if the program is gone already.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// `words` are the program, which must be there, and its arguments.
pub(super) fn run(words: &[String], input: &str, timeout: Duration, budget: &Budget) -> Result<Finished> {
    let failed = |error: io::Error| Error::input(format!("cannot run `{}`: {error}", words[0]));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(target_os = "linux")]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut running = Running(command.spawn().map_err(failed)?);
    let (child, input, start) = (&mut running.0, input.to_owned(), Instant::now());
    // A program need not read its input, so a failure to write it is no fault.
    serve(child.stdin.take(), move |mut pipe| pipe.write_all(input.as_bytes())).map_err(failed)?;
    let output = serve(child.stdout.take(), head).map_err(failed)?;
    let errors = serve(child.stderr.take(), tail).map_err(failed)?;
    let status = loop {
        let (status, elapsed) = (child.try_wait().map_err(failed)?, start.elapsed());
        if status.is_some() || elapsed >= timeout {
            break status;
        }
        budget.check()?;
        std::thread::sleep((elapsed / 8).clamp(Duration::from_micros(100), Duration::from_millis(10)));
    };
    drop(running);
    let [output, errors] = [output, errors].map(|bytes| bytes.recv_timeout(GRACE).unwrap_or_default());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(Finished { status, output: (output.len() <= MOST_OUTPUT).then(|| text(&output)), errors: text(&errors) })
}

/// Works a pipe on a thread of its own, so that a full pipe never blocks the others.
fn serve<P: Send + 'static, T: Send + 'static>(
    pipe: Option<P>,
    work: impl FnOnce(P) -> io::Result<T> + Send + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work(pipe?).ok()?).ok())?;
    Ok(receiver)
}

fn head(pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.take(MOST_OUTPUT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn tail(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while pipe.by_ref().take(1 << 16).read_to_end(&mut bytes)? > 0 {
        bytes.drain(..bytes.len().saturating_sub(KEPT_ERRORS));
    }
    Ok(bytes)
}
