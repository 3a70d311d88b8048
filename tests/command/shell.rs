//! Runs the command through a shell, in a folder of its own.

use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

/// A shell that runs `script` in `folder`, and can find `sprague`.
pub fn shell(script: &str, folder: &Path) -> Command {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sprague")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .env("SPRAGUE_LANG", "en")
        .args(["-c", script])
        .current_dir(folder)
        .env("PATH", path)
        .stdin(Stdio::null());
    shell
}

pub fn send(signal: &str, child: &Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

pub fn run(script: &str) -> Ran {
    run_with(script, "")
}

/// Runs `script` beside a file named `data` that holds `bytes`.
pub fn run_with(script: &str, bytes: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data"), bytes).unwrap();
    let output = shell(script, folder.path()).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out
    }

    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, Some(status), "{}", self.errors);
        assert!(self.errors.contains(cause), "{}", self.errors);
    }
}
