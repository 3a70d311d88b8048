//! Runs a user's program once, within limits on its time and output.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use crate::base::Budget;
use crate::cli::child::Running;
use crate::{Error, Result};

/// How much of the end of standard error is kept.
const KEPT_ERRORS: usize = 2000;
/// How long the pipes of a program that has ended are waited for. A detached descendant may keep them open for ever.
const GRACE: Duration = Duration::from_secs(1);
/// The longest and the shortest sleep between two checks of the program and of the limits.
const POLL: Duration = Duration::from_millis(10);
const SHORTEST_POLL: Duration = Duration::from_micros(100);

pub(super) struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    /// Standard output, or `None` if there was too much.
    pub output: Option<String>,
    pub errors: String,
}

/// `words` are the program and its arguments, and must not be empty.
pub(super) fn run(
    words: &[String],
    input: &str,
    timeout: Duration,
    most_output: usize,
    budget: &Budget,
) -> Result<Finished> {
    let failed = |error: io::Error| Error::input(format!("cannot run `{}`: {error}", words[0]));
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut running =
        Running::start(&mut command).map_err(|error| with_advice(failed(error), &words[0]))?;
    let child = &mut running.child;
    let start = Instant::now();
    if let Some(mut pipe) = child.stdin.take() {
        let input = input.to_owned();
        // A program need not read its input, so a failure to write it is not an error.
        std::thread::Builder::new()
            .spawn(move || pipe.write_all(input.as_bytes()))
            .map_err(failed)?;
    }
    let output = Capture::start(child.stdout.take(), Keep::Head(most_output)).map_err(failed)?;
    let errors = Capture::start(child.stderr.take(), Keep::Tail).map_err(failed)?;
    let status = loop {
        let status = child.try_wait().map_err(failed)?;
        let elapsed = start.elapsed();
        if status.is_some() || elapsed >= timeout {
            break status;
        }
        budget.check()?;
        // Sleeps grow with the time so far, so that waiting adds little to the time of a fast program.
        std::thread::sleep((elapsed / 8).clamp(SHORTEST_POLL, POLL));
    };
    drop(running);
    let deadline = Instant::now() + GRACE;
    let output = output.finish(deadline, budget)?;
    let errors = errors.finish(deadline, budget)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(Finished {
        status,
        output: (output.len() <= most_output).then(|| text(&output)),
        errors: text(&errors),
    })
}

/// Adds how to run `program`, if it is a file that could not be started as it was named.
fn with_advice(error: Error, program: &str) -> Error {
    let path = Path::new(program);
    if !path.is_file() {
        return error;
    }
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let run_by = |interpreter: &str| {
        format!("name what runs it, as in `--program '{interpreter} {program}'`")
    };
    error.help(match extension.as_str() {
        "py" => run_by(if cfg!(windows) { "python" } else { "python3" }),
        "sh" => run_by("sh"),
        "js" => run_by("node"),
        "java" => run_by("java"),
        "c" | "cc" | "cpp" | "cxx" | "rs" | "go" => {
            "compile it first, and name the result, as in `--program ./a.out`".into()
        }
        _ if path.components().count() == 1 => {
            format!("a program in this folder is named `./{program}`")
        }
        _ => "the file must be executable, or come after the program that runs it".into(),
    })
}

#[derive(Clone, Copy)]
enum Keep {
    /// Reading ends once there is more than this.
    Head(usize),
    /// The last [`KEPT_ERRORS`] bytes.
    Tail,
}

/// A pipe that is read on a thread of its own, so that a full one never blocks the others.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Nothing is sent: the channel closes when the reading ends.
    ended: mpsc::Receiver<()>,
}

impl Capture {
    fn start(pipe: Option<impl Read + Send + 'static>, keep: Keep) -> io::Result<Self> {
        let (reading, ended) = mpsc::channel();
        let bytes = Arc::<Mutex<Vec<u8>>>::default();
        let mut sink = Sink {
            bytes: bytes.clone(),
            keep,
        };
        std::thread::Builder::new().spawn(move || {
            let _reading = reading;
            pipe.map(|mut pipe| io::copy(&mut pipe, &mut sink))
        })?;
        Ok(Self { bytes, ended })
    }

    /// What has been read when the pipe closes, or at `deadline`.
    fn finish(self, deadline: Instant, budget: &Budget) -> Result<Vec<u8>> {
        while self.ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout)
            && Instant::now() < deadline
        {
            budget.check()?;
        }
        Ok(self
            .bytes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone())
    }
}

struct Sink {
    bytes: Arc<Mutex<Vec<u8>>>,
    keep: Keep,
}

impl Write for Sink {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend_from_slice(more);
        let length = bytes.len();
        match self.keep {
            Keep::Head(most) if length > most => return Err(io::ErrorKind::FileTooLarge.into()),
            Keep::Head(_) => {}
            Keep::Tail => drop(bytes.drain(..length.saturating_sub(KEPT_ERRORS))),
        }
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
