//! The C++ that `judge --emit` writes for the examples, against solutions that were written for speed, against its own header, and
//! against `judge`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::report::{Ratio, Table};
use crate::timing::{Timed, agree, built, once, race, sprague};
use crate::{Filter, Result};

/// Each is in `examples/`, and has its other solution in `problems/`.
const PROBLEMS: [&str; 11] = [
    "industrial-nim",
    "block-turning",
    "a-simple-nim",
    "constrained-nim",
    "e-and-d",
    "furlo-and-rublo",
    "lieges-of-legendre",
    "switch-lights",
    "square-numbers",
    "sequential-nim",
    "bacterial-tactics",
];
/// Those whose cases are a count and then heaps, and how many heaps make `judge` choose a method.
const JUDGED: [&str; 3] = ["a-simple-nim", "e-and-d", "sequential-nim"];
const SHORT_CASE: u32 = 600;
/// The address space that each program has, in KiB.
const MEMORY: u32 = 256 << 10;

/// The program, reading a file and held to the memory limit.
fn limited(program: Command, input: &Path) -> Command {
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("ulimit -v {MEMORY}; exec \"$0\" < \"$1\""))
        .arg(program.get_program())
        .arg(input);
    shell
}

/// An example's largest input, and the C++ that is written for it.
struct Prepared {
    rules: PathBuf,
    input: PathBuf,
    source: PathBuf,
}

fn prepared(name: &str) -> Result<Prepared> {
    let rules = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/{name}.game"));
    let save = |flags: &[&str], file: String| -> Result<_> {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
        fs::write(
            &path,
            once(sprague(&["judge"]).arg(&rules).args(flags))?.output,
        )?;
        Ok(path)
    };
    let input = save(&["--generate"], format!("{name}.in"))?;
    let source = save(&["--emit", "cpp"], format!("{name}-emitted.cpp"))?;
    Ok(Prepared {
        rules,
        input,
        source,
    })
}

pub fn against_written(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Programs to submit, at the largest input",
        ["Emitted", "Written for speed"],
        Ratio::Cost,
    );
    for name in PROBLEMS
        .into_iter()
        .filter(|name| filter.accepts("problems", name))
    {
        let Prepared { input, source, .. } = &prepared(name)?;
        let Some(emitted) = built(source, &[])? else {
            return Ok(());
        };
        let written = built(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(format!("benches/peers/problems/{name}.cpp")),
            &[],
        )?;
        let (ours, peer) = race(
            limited(emitted, input),
            written.map(|program| limited(program, input)),
        )?;
        agree(
            name,
            Some(&ours.output),
            peer.as_ref().map(|peer| &peer.output),
        )?;
        table.row(name, &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

/// The time that each program takes, against the most that its header says it can.
pub fn against_bounds(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Programs against the time in their headers",
        ["Taken", "Claimed"],
        Ratio::Cost,
    );
    for name in PROBLEMS
        .into_iter()
        .filter(|name| filter.accepts("bounds", name))
    {
        let Prepared { input, source, .. } = &prepared(name)?;
        let Some(emitted) = built(source, &[])? else {
            return Ok(());
        };
        let header = Timed {
            seconds: 0.0,
            output: fs::read_to_string(source)?.replace("//", ""),
        };
        let claimed = Timed {
            seconds: header.word_after(" about")?.parse()?,
            ..header
        };
        table.row(
            name,
            &race(limited(emitted, input), None)?.0,
            Some(&claimed),
        );
    }
    table.finish();
    Ok(())
}

/// `judge` against its own C++. A short case of large heaps needs the same method, so its time is taken off.
pub fn judging(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Judging the largest input, once the method is found",
        ["judge", "Its C++"],
        Ratio::Cost,
    );
    let short = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("short-case.in");
    let heaps: Vec<String> = (0..SHORT_CASE)
        .map(|index| (1_000_000_000 - index).to_string())
        .collect();
    fs::write(short, format!("1\n{SHORT_CASE}\n{}\n", heaps.join(" ")))?;
    for name in JUDGED
        .into_iter()
        .filter(|name| filter.accepts("judging", name))
    {
        let Prepared {
            rules,
            input,
            source,
        } = &prepared(name)?;
        let Some(emitted) = built(source, &[])? else {
            return Ok(());
        };
        let judge = |input: &Path| {
            let mut command = sprague(&["judge"]);
            command.arg(rules).arg(input);
            command
        };
        let (mut ours, method) = race(judge(input), Some(judge(short)))?;
        let (peer, _) = race(limited(emitted, input), None)?;
        agree(name, &ours.output, &peer.output)?;
        ours.seconds -= method.map_or(0.0, |method| method.seconds);
        table.row(name, &ours, Some(&peer));
    }
    table.finish();
    Ok(())
}
