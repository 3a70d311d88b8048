//! Long tables and their checkpoints, where a test needs a process of its own.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use crate::shell::{run, send, shell};

#[test]
fn a_run_that_is_interrupted_or_killed_resumes_to_the_same_values() {
    for (signal, number) in [("INT", 2), ("KILL", 9)] {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved");
        let saved_bytes = || std::fs::metadata(&saved).map_or(0, |file| file.len());
        let script = "exec sprague table 0.007 --to 1e9 --summary --checkpoint saved";
        let mut child = shell(script, folder.path()).spawn().unwrap();
        while saved_bytes() < 1000 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(20));
        }
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        // A saved value takes two bytes, so this table goes past the end of the file.
        let table = format!(
            "sprague table 0.007 --to {} --format bfile",
            saved_bytes() / 2 + 2000
        );
        assert!(
            run(&format!("{table} --checkpoint '{}'", saved.display())).answer()
                == run(&table).answer()
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_summary_outgrows_the_memory() {
    let summary = "sprague table 0.106 --to 12e6 --summary --threads 2";
    assert_eq!(
        run(&format!("{summary} --memory 16M")).answer(),
        run(summary).answer()
    );
}

#[test]
fn spellings_of_one_code_share_a_checkpoint() {
    let printed =
        run("sprague survey '0.6 0.60 .6' --to 30000 --threads 3 --checkpoint runs && ls -A runs")
            .answer();
    assert_eq!(printed.matches(",20627,30001").count(), 3, "{printed}");
    assert!(
        printed.ends_with("\n0.6.checkpoint\n") && printed.matches("checkpoint").count() == 1,
        "{printed}"
    );
}
