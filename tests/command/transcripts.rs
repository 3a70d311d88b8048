//! Runs every command shown in the README, the docs and `tests/transcripts`, and compares what it prints.
//!
//! A `console` block holds commands, each after `$ `, and their output, standard error included. In the output `[..]`
//! stands for any text within a line, and a line `...` for any lines. A status other than 0 is a last line such as
//! `[exit 2]`. A block that opens with `text NAME` is saved as that file. With `BLESS=1`, wrong outputs are rewritten.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::shell;

fn line_matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("[..]") {
        None => pattern == line,
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_matches(tail, rest)))
        }),
    }
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns.split_first(), lines.split_first()) {
        (Some((&"...", rest)), _) => {
            (0..=lines.len()).any(|skipped| lines_match(rest, &lines[skipped..]))
        }
        (Some((pattern, patterns)), Some((line, lines))) => {
            line_matches(pattern, line) && lines_match(patterns, lines)
        }
        (pattern, line) => pattern.is_none() && line.is_none(),
    }
}

fn run(command: &str, directory: &Path) -> String {
    let output = shell(&format!("exec 2>&1\n{command}"), directory)
        .output()
        .unwrap();
    let status = output
        .status
        .code()
        .filter(|&code| code != 0)
        .map(|code| format!("[exit {code}]\n"));
    String::from_utf8_lossy(&output.stdout).into_owned() + &status.unwrap_or_default()
}

/// The page with each output that does not match replaced by the real one, and how many commands it has.
fn replay(page: &str) -> (String, usize) {
    let directory = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"),
        directory.path().join("examples"),
    )
    .unwrap();
    let (mut lines, mut replayed, mut commands) =
        (page.lines().peekable(), Vec::<String>::new(), 0);
    while let Some(line) = lines.next() {
        replayed.push(line.into());
        if let Some(name) = line.strip_prefix("```text ") {
            let content: Vec<&str> = lines.clone().take_while(|&line| line != "```").collect();
            fs::write(directory.path().join(name), content.join("\n") + "\n").unwrap();
        }
        while let Some(command) =
            lines.next_if(|next| line == "```console" && next.starts_with("$ "))
        {
            let expected: Vec<&str> = std::iter::from_fn(|| {
                lines.next_if(|&next| next != "```" && !next.starts_with("$ "))
            })
            .collect();
            let output = run(&command[2..], directory.path());
            let actual: Vec<&str> = output.lines().map(str::trim_end).collect();
            let kept = if lines_match(&expected, &actual) {
                expected
            } else {
                actual
            };
            replayed.extend([command].into_iter().chain(kept).map(String::from));
            commands += 1;
        }
    }
    (replayed.join("\n") + "\n", commands)
}

fn check(folder: &str) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let pages = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut wrong, mut commands) = (Vec::<(PathBuf, String)>::new(), 0);
    for path in pages {
        let page = fs::read_to_string(&path).unwrap();
        let (replayed, count) = replay(&page);
        commands += count;
        if std::env::var_os("BLESS").is_some() {
            fs::write(path, replayed).unwrap();
        } else if let Some(at) = page
            .lines()
            .zip(replayed.lines())
            .position(|(shown, real)| shown != real)
        {
            wrong.push((
                path,
                format!(
                    "line {}: {}",
                    at + 1,
                    replayed
                        .lines()
                        .skip(at)
                        .take(8)
                        .collect::<Vec<_>>()
                        .join("\n")
                ),
            ));
        }
    }
    assert!(commands > 0, "no commands in {folder}");
    assert!(
        wrong.is_empty(),
        "these pages differ from what the commands print: {wrong:#?}"
    );
}

#[test]
fn readme() {
    check(".");
}

#[test]
fn docs() {
    check("docs");
}

#[test]
fn snapshots() {
    check("tests/transcripts");
}
