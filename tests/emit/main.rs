//! Compiles and runs emitted code, with every warning an error and the C++ under the sanitisers.
//!
//! It needs `g++`, `python3` and `rustc`, and uses `pypy3` if that is there.

#![cfg(unix)]

mod author;
mod laws;
mod limits;
mod pitfalls;
mod problems;
mod random;

use std::fs::{self, File};
use std::process::Command;
use std::sync::LazyLock;

use sprague::Language;
use tempfile::TempDir;

const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Python, Language::Rust];

struct Program {
    language: Language,
    code: String,
    folder: TempDir,
}

impl Program {
    fn new(code: String, language: Language) -> Self {
        Self::built(code, language, &[])
    }

    /// For code from senseless rules, such as `n == n`, of which a compiler rightly warns.
    fn ignoring_warnings(code: String, language: Language) -> Self {
        Self::built(code, language, if language == Language::Cpp { &["-w"] } else { &["-A", "warnings"] })
    }

    fn built(code: String, language: Language, flags: &[&str]) -> Self {
        let program = Self { language, code, folder: tempfile::tempdir().unwrap() };
        fs::write(program.folder.path().join("source"), &program.code).unwrap();
        let compiler = match language {
            Language::Cpp => {
                "g++ -x c++ -std=c++17 -pedantic-errors -Wall -Werror -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined \
                    -fno-sanitize-recover=all"
            }
            Language::Rust => "rustc --edition 2021 -D warnings",
            _ => return program,
        };
        let words: Vec<&str> = compiler.split_whitespace().collect();
        program.output(Command::new(words[0]).args(&words[1..]).args(flags).args(["source", "-o", "program"]));
        program
    }

    fn output(&self, command: &mut Command) -> String {
        let output = command
            .current_dir(&self.folder)
            .output()
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{}\n{command:?}: {complaint}", self.code);
        String::from_utf8(output.stdout).unwrap()
    }

    fn run(&self, input: &[u8]) -> String {
        self.run_with("python3", input)
    }

    /// The output under each Python that is installed, or the one output of a compiled program.
    fn run_everywhere(&self, input: &[u8]) -> Vec<String> {
        static HAS_PYPY: LazyLock<bool> = LazyLock::new(|| Command::new("pypy3").arg("--version").output().is_ok());
        let mut outputs = vec![self.run(input)];
        if self.language == Language::Python && *HAS_PYPY {
            outputs.push(self.run_with("pypy3", input));
        }
        outputs
    }

    fn run_with(&self, python: &str, input: &[u8]) -> String {
        let path = self.folder.path().join("input");
        fs::write(&path, input).unwrap();
        let mut command = Command::new(if self.language == Language::Python {
            python.into()
        } else {
            self.folder.path().join("program")
        });
        // This is how Python writes to a pipe on Windows.
        command.env("PYTHONIOENCODING", "cp1252");
        // The check for leaks needs to trace the process, which some containers forbid.
        self.output(command.arg("source").env("ASAN_OPTIONS", "detect_leaks=0").stdin(File::open(path).unwrap()))
    }
}
