//! Packages: their validators against `--validate` on damaged inputs, and what the verb does with folders and solutions.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use sprague::Context;
use sprague::judge::Package;

const PROBLEMS: [&str; 4] = [
    "problem: cases in 1..=5 read n in 1..=6, k in [2, 3, 5] require total(n) <= 12 read n of (l in -3..<9, r in l..=9)
        let widths = [r[i] - l[i] for i in 0..<n] require sum(widths) != k play sum(nim(w) for w in widths) print wins",
    "problem: cases until end read n in 1..=4, m in 1..=4 stop if n == 0 and m == 0 read n of row[m] in 'HT'
        read w[1..=3] in 'ab' print count(row[0], 'H') + len(w)",
    "problem: read n in 2..=6, m in 0..=n - 1 read t as tree(1..=n) read p as parents(0..<n) read g as dag(1..=n, m)
        read h as graph(1..=n, m) print len(t[1]) + len(p[0]) + len(g[1]) + len(h[1])",
    "problem: read a in 0..=2 ** 70, n in 0..=2 read n of b in 0..=9 on separate lines print a % 7 + sum(b)",
];

fn sprague(folder: &Path, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_sprague"))
        .env("SPRAGUE_LANG", "en")
        .current_dir(folder)
        .args(args)
        .output()
        .unwrap()
}

fn damaged(input: &str, random: &mut fastrand::Rng) -> String {
    let mut damaged = input.to_owned();
    let place = random.usize(..input.len());
    let new = ["", " ", "\n", "\r", "0", "1", "2", "3", "-", "H", "a", "9"][random.usize(..12)];
    damaged.replace_range(place..place + usize::from(random.u8(..3) > 0), new);
    damaged
}

#[test]
fn the_validator_of_a_package_accepts_what_validate_does() {
    let random = &mut fastrand::Rng::with_seed(28);
    for rules in PROBLEMS {
        let context = Context::new().rules("rules", rules);
        let files = context.package(&Package::new("Test")).unwrap().files;
        let folder = tempfile::tempdir().unwrap();
        let (_, code) = files
            .iter()
            .find(|(path, _)| path.ends_with("validator.cpp"))
            .unwrap();
        fs::write(folder.path().join("validator.cpp"), code).unwrap();
        let built = Command::new("g++")
            .current_dir(&folder)
            .args(["-std=c++17", "validator.cpp"])
            .output()
            .unwrap();
        assert!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
        let accepts = |input: &str| {
            let mut validator = Command::new(folder.path().join("a.out"));
            let mut run = validator
                .stdin(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            // It may reject the input before it has read it all.
            let _ = run.stdin.take().unwrap().write_all(input.as_bytes());
            run.wait().unwrap().code() == Some(42)
        };
        let mut inputs: Vec<&String> = files
            .iter()
            .filter(|(path, _)| path.ends_with(".in"))
            .map(|(_, text)| text)
            .collect();
        for input in &inputs {
            assert!(
                accepts(input) && context.validate(input.as_bytes()).is_ok(),
                "{rules}\n{input}"
            );
        }
        inputs.retain(|input| input.len() < 200);
        let mut accepted = 0;
        for _ in 0..400 {
            let input = damaged(inputs[random.usize(..inputs.len())], random);
            let is_valid = context.validate(input.as_bytes()).is_ok();
            assert_eq!(accepts(&input), is_valid, "{rules}\n{input:?}");
            accepted += usize::from(is_valid);
        }
        assert!((10..390).contains(&accepted), "{accepted}");
    }
}

#[test]
fn a_wrong_solution_gets_a_test_and_a_right_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(
        folder.join("g.game"),
        "problem: read n in 1..=1e6 play nim(n % 3) print if wins then 'YES' else 'NO'",
    )
    .unwrap();
    fs::write(
        folder.join("right.sh"),
        "read n; [ $((n % 3)) = 0 ] && echo no || echo yes",
    )
    .unwrap();
    fs::write(
        folder.join("wrong.sh"),
        "read n; [ $((n % 3)) = 0 ] || [ $n = 65537 ] && echo no || echo yes",
    )
    .unwrap();
    let args = [
        "package",
        "g.game",
        "-o",
        "out",
        "--as",
        "oj",
        "--ignore-case",
        "--wrong",
        "sh wrong.sh",
        "--wrong",
        "sh right.sh",
    ];
    let run = sprague(folder, &args);
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(
        run.status.code() == Some(1)
            && report.contains("`sh right.sh`")
            && !report.contains("wrong.sh"),
        "{run:?}"
    );
    let tests = || {
        fs::read_dir(folder.join("out/test"))
            .unwrap()
            .map(|test| fs::read_to_string(test.unwrap().path()).unwrap())
    };
    assert!(tests().any(|test| test == "65537\n"));

    let count = tests().count();
    assert_eq!(sprague(folder, &args).status.code(), Some(2));
    assert_eq!(tests().count(), count);
}

#[test]
fn an_output_file_gets_a_whole_answer_or_stays_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(
        folder.join("g.game"),
        "game g(n): move g(n - 1) move g(0) if 1 / (n - 900) == 7",
    )
    .unwrap();
    let status = |args: &[&str]| sprague(folder, args).status.code().unwrap();
    assert_eq!(
        status(&[
            "table", "g.game", "--to", "3", "--format", "bfile", "-o", "out"
        ]),
        0
    );
    let first = fs::read_to_string(folder.join("out")).unwrap();
    assert!(first.ends_with("3 1\n"));
    assert_eq!(status(&["table", "g.game", "--to", "999", "-o", "out"]), 2);
    assert_eq!(
        status(&["table", "g.game", "--to", "3", "-o", "./g.game"]),
        2
    );
    assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), first);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}
