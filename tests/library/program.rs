//! Compiles and runs emitted code, with every warning an error and the C++ under the sanitisers.
//!
//! It needs `g++`, `python3` and `rustc`, and uses `pypy3` if that is there.

use std::fs::{self, File};
use std::process::Command;
use std::sync::LazyLock;

use sprague::{Language, Law};
use tempfile::TempDir;

pub const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Python, Language::Rust];

/// The interpreter itself. `python3` is often a version manager's script, which takes longer than the program.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let output = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
});

pub struct Program {
    pub language: Language,
    pub code: String,
    folder: TempDir,
}

impl Program {
    pub fn new(code: String, language: Language) -> Self {
        Self::built(code, language, &[])
    }

    /// For code from senseless rules, such as `n == n`, of which a compiler rightly warns.
    pub fn ignoring_warnings(code: String, language: Language) -> Self {
        Self::built(
            code,
            language,
            if language == Language::Cpp {
                &["-w"]
            } else {
                &["-A", "warnings"]
            },
        )
    }

    fn built(code: String, language: Language, flags: &[&str]) -> Self {
        let program = Self {
            language,
            code,
            folder: tempfile::tempdir().unwrap(),
        };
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
        program.output(
            Command::new(words[0])
                .args(&words[1..])
                .args(flags)
                .args(["source", "-o", "program"]),
        );
        program
    }

    fn output(&self, command: &mut Command) -> String {
        let output = command
            .current_dir(&self.folder)
            .output()
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && complaint.is_empty(),
            "{}\n{command:?}: {complaint}",
            self.code
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, input: &[u8]) -> String {
        self.run_with(&PYTHON, input)
    }

    /// The output under each Python that is installed, or the one output of a compiled program.
    pub fn run_everywhere(&self, input: &[u8]) -> Vec<String> {
        static HAS_PYPY: LazyLock<bool> =
            LazyLock::new(|| Command::new("pypy3").arg("--version").output().is_ok());
        let mut outputs = vec![self.run(input)];
        if self.language == Language::Python && *HAS_PYPY {
            outputs.push(self.run_with("pypy3", input));
        }
        outputs
    }

    /// The output on the smallest stack that a judge gives, which is the megabyte of Windows.
    pub fn run_on_a_small_stack(&self, input: &str) -> String {
        fs::write(self.folder.path().join("input"), input).unwrap();
        let start = match self.language {
            Language::Python => &format!("'{}' source", *PYTHON),
            // The sanitisers of the C++ need far more addresses than this.
            Language::Rust => "ulimit -v 262144 && ./program",
            _ => "ASAN_OPTIONS=detect_leaks=0 ./program",
        };
        self.output(
            Command::new("sh")
                .arg("-c")
                .arg(format!("ulimit -s 1024 && {start} < input")),
        )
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
        self.output(
            command
                .arg("source")
                .env("ASAN_OPTIONS", "detect_leaks=0")
                .stdin(File::open(path).unwrap()),
        )
    }
}

/// What a law's emitted function gives at each point, one a line. A point is its arguments in the rule language.
pub fn run_law(law: &Law, language: Language, points: &[String]) -> String {
    let code = law.emit(language).unwrap();
    let calls = |call: &str, [open, close]: [&str; 2]| -> String {
        points
            .iter()
            .map(|point| call.replace("POINT", &point.replace('[', open).replace(']', close)))
            .collect()
    };
    let program = match language {
        Language::Cpp => {
            let calls = calls(
                "cout << (unsigned long long)(long long)law(POINT) << '\\n';\n",
                ["{", "}"],
            );
            format!("#include <iostream>\nusing namespace std;\n{code}int main() {{\n{calls}}}\n")
        }
        Language::Python => code + &calls("print(int(law(POINT)))\n", ["[", "]"]),
        _ => {
            let calls = calls("println!(\"{}\", i128::from(law(POINT)));\n", ["&[", "]"])
                .replace("law(\"", "law(b\"");
            format!("{code}fn main() {{\n{calls}}}\n")
        }
    };
    Program::new(program, language).run(b"")
}
