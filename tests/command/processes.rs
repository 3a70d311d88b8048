//! The command as a process: its status, its signals and its children.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::shell::{run_with, send, shell};

const SIGNALS: [(&str, i32); 3] = [("HUP", 1), ("INT", 2), ("TERM", 15)];

fn wait_for(path: &Path) {
    let start = Instant::now();
    while !path.exists() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "{} never came",
            path.display()
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_closed_pipe_leaves_the_status_as_it_is() {
    let long_input = format!(
        "check 'nim(n)' --to 3 --program true --input {}",
        "x".repeat(100_000)
    );
    for (request, status) in [
        ("check kayles --law n --to 20", 1),
        (&long_input, 1),
        ("table kayles --to 1e6", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = shell(&format!("sprague {request}"), ".".as_ref())
            .stdout(writer)
            .status()
            .unwrap();
        assert_eq!(ended.code(), Some(status));
    }
}

#[test]
fn a_signal_ends_the_command_by_that_signal_and_all_that_its_program_started() {
    for (name, number) in SIGNALS {
        let folder = tempfile::tempdir().unwrap();
        // The descendant holds the command's own output, which therefore closes only when it has ended.
        let program = "sh -c \"(touch started; sleep 20; echo survived >&3) & wait\"";
        let script = format!(
            "exec sprague check 'nim(n)' --timeout 60 --time 99 --program '{program}' 3>&1"
        );
        let child = shell(&script, folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        wait_for(&folder.path().join("started"));
        send(name, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    }
}

#[test]
fn a_signal_lets_a_table_save_its_checkpoint() {
    for (name, number) in SIGNALS {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved");
        let script =
            "exec sprague table 'nim(n) + kayles(n % 7)' --to 1e9 --summary --checkpoint saved";
        let mut child = shell(script, folder.path()).spawn().unwrap();
        wait_for(&saved);
        std::fs::remove_file(&saved).unwrap();
        std::thread::sleep(Duration::from_millis(300));
        send(name, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(saved.exists(), "{name}");
    }
}

#[test]
fn a_failure_that_is_found_outlasts_the_time_limit() {
    // The program is wrong at once, and hangs in every later run.
    let program = "[ -e ran ] && exec sleep 100; touch ran; echo wrong";
    let rules = "problem: read n in 3..=99 read n of a in 1..=99 print a";
    let ran = run_with(
        &format!("sprague judge -e '{rules}' --program 'sh data' --timeout 60 --time 3"),
        program,
    );
    ran.fails(1, "the shrinking was cut short");
    assert!(ran.out.ends_with("Got:\nwrong\n"), "{}", ran.out);
}

#[test]
fn a_hangup_that_the_parent_ignores_stays_ignored() {
    let script = "trap '' HUP; sprague check 'nim(n)' --to 0 --program 'sh -c \"kill -HUP $PPID; sleep 0.2; echo 0\"'";
    assert!(
        run_with(script, "")
            .answer()
            .starts_with("No counterexample")
    );
}

#[test]
fn output_counts_although_a_detached_descendant_keeps_the_pipe() {
    let program =
        "import subprocess\nsubprocess.Popen(['sleep', '4'], start_new_session=True)\nprint(0)";
    let ran = run_with(
        "sprague check 'nim(n)' --to 0 --program 'python3 data' --timeout 20",
        program,
    );
    assert!(ran.answer().starts_with("No counterexample"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit() {
    // The budget knows nothing of a limit on data, so here the allocator and the stack are the first to learn of it.
    run_with(
        "ulimit -d 40000; sprague table kayles --to 2e8 --memory 8G",
        "",
    )
    .fails(3, "memory");
    let deep = "def f(n) = if n == 0 then 0 else 1 + f(n - 1)";
    run_with("ulimit -d 20000; sprague eval 'f(99999)' -r data", deep).fails(3, "memory");
}
