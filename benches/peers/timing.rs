//! Running programs, and reading what they print.

use std::fmt::Debug;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// Runs repeat until they have taken this many seconds, within the bounds on their number.
const ENOUGH_SECONDS: f64 = 3.0;
const RUNS: std::ops::RangeInclusive<u32> = 3..=15;
/// After this many seconds in all, a row takes no more runs, however few it has had.
const TOO_MANY_SECONDS: f64 = 60.0;

/// The best wall time of a program, and its output.
pub struct Timed {
    pub seconds: f64,
    pub output: String,
}

impl Timed {
    /// The string under `key` in JSON output.
    pub fn json(&self, key: &str) -> Result<String> {
        let object: serde_json::Value = serde_json::from_str(&self.output)?;
        Ok(object[key]
            .as_str()
            .ok_or_else(|| format!("no `{key}` in {object}"))?
            .to_owned())
    }

    /// The word that follows `label`.
    pub fn word_after(&self, label: &str) -> Result<&str> {
        let word = self
            .output
            .split_once(label)
            .and_then(|(_, rest)| rest.split_whitespace().next());
        Ok(word.ok_or_else(|| format!("no `{label}` in {:?}", self.output))?)
    }
}

pub fn sprague(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    command.env("SPRAGUE_LANG", "en").args(arguments);
    command
}

/// A command for `program`, if it is on PATH.
pub fn peer(program: &str, arguments: &[&str]) -> Option<Command> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    let mut command = Command::new(
        std::env::split_paths(&folders)
            .map(|at| at.join(&name))
            .find(|at| at.is_file())?,
    );
    command.args(arguments);
    Some(command)
}

/// A command for a C++ program, if there is a compiler. The time to compile it is not counted.
pub fn built(source: &Path, flags: &[&str]) -> Result<Option<Command>> {
    let Some(mut compiler) = peer("g++", &["-O2", "-std=c++17"]) else {
        return Ok(None);
    };
    let program = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(source.file_stem().ok_or("a source has no name")?);
    once(compiler.args(flags).arg(source).arg("-o").arg(&program))?;
    Ok(Some(Command::new(program)))
}

/// Runs `command` once, and fails unless it answers. That no law was found is an answer.
pub fn once(command: &mut Command) -> Result<Timed> {
    let start = Instant::now();
    let finished = command.stdin(Stdio::null()).output()?;
    let seconds = start.elapsed().as_secs_f64();
    let is_no_law = finished.status.code() == Some(1)
        && command.get_args().next().is_some_and(|verb| verb == "find");
    if !finished.status.success() && !is_no_law {
        let complaint = String::from_utf8_lossy(&finished.stderr);
        return Err(format!("{command:?} ended with {}: {complaint}", finished.status).into());
    }
    Ok(Timed {
        seconds,
        output: String::from_utf8(finished.stdout)?,
    })
}

/// Times both in turns, so that other load on the machine falls on them alike. Only the first run's output is kept.
pub fn race(mut ours: Command, peer: Option<Command>) -> Result<(Timed, Option<Timed>)> {
    let start = Instant::now();
    let mut best = once(&mut ours)?;
    let mut peer = peer
        .map(|mut command| once(&mut command).map(|timed| (command, timed)))
        .transpose()?;
    for done in 1..*RUNS.end() {
        if start.elapsed().as_secs_f64()
            > if done < *RUNS.start() {
                TOO_MANY_SECONDS
            } else {
                ENOUGH_SECONDS
            }
        {
            break;
        }
        let peer = peer.as_mut().map(|(command, timed)| (command, timed));
        for (command, timed) in [(&mut ours, &mut best)].into_iter().chain(peer) {
            timed.seconds = timed
                .seconds
                .min(once(command.stdout(Stdio::null()))?.seconds);
        }
    }
    Ok((best, peer.map(|(_, timed)| timed)))
}

pub fn agree<T: PartialEq + Debug>(case: &str, ours: T, expected: T) -> Result<()> {
    if ours == expected {
        Ok(())
    } else {
        Err(format!("{case}: sprague gives {ours:?}, not {expected:?}").into())
    }
}
