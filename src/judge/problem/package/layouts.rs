//! Where each judge wants the files of a problem.

use sha2::{Digest, Sha256};

use super::statement::{self, Markup};
use super::suite::Entry;
use crate::base::text;
use crate::emit::Protocol;
use crate::ir::Problem;

/// Whose layout a package has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judge {
    /// The ICPC's problem package format, `2023-07-draft`, for Kattis and DOMjudge.
    #[default]
    Icpc,
    /// Files to upload to Codeforces' Polygon.
    Polygon,
    /// A folder for online-judge-tools.
    Oj,
}

pub(super) struct Contents<'a> {
    pub name: &'a str,
    pub problem: &'a Problem,
    pub solution: String,
    pub validator: String,
    /// The samples come first.
    pub tests: Vec<Entry>,
}

/// A UUID of version 8 that depends only on the title and the rules, so that a package can be made again.
fn uuid(contents: &Contents) -> String {
    let digest = Sha256::new()
        .chain_update(contents.name)
        .chain_update(&contents.validator)
        .chain_update(&contents.solution)
        .finalize();
    let hex = text::joined(digest.iter().map(|byte| format!("{byte:02x}")), "");
    format!(
        "{}-{}-8{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[12..15],
        &hex[15..18],
        &hex[18..30]
    )
}

/// Text as a string of YAML.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn metadata(contents: &Contents) -> String {
    let limits = contents.problem.limits;
    let longest_output = contents
        .tests
        .iter()
        .map(|test| test.output.len())
        .max()
        .unwrap_or(0);
    // Judges count in MiB, allow 8 by default, and want room for twice the answer.
    let output = (2 * longest_output).div_ceil(1 << 20).max(8);
    format!(
        "problem_format_version: 2023-07-draft\nname: {}\nuuid: {}\nlimits:\n  time_limit: {seconds}\n  time_resolution: {seconds}\n  memory: {}\n  output: {output}\n",
        quoted(contents.name),
        uuid(contents),
        limits.bytes.div_ceil(1 << 20),
        seconds = limits.milliseconds as f64 / 1000.0,
    )
}

impl Judge {
    pub(super) fn protocol(self) -> Protocol {
        if self == Self::Polygon {
            Protocol::Testlib
        } else {
            Protocol::Icpc
        }
    }

    pub(super) fn files(self, contents: Contents) -> Vec<(String, String)> {
        let described = |markup| statement::input(contents.problem, markup);
        let mut files: Vec<(String, String)> = match self {
            Self::Icpc => vec![
                ("problem.yaml".into(), metadata(&contents)),
                (
                    "statement/problem.en.md".into(),
                    format!("## Input\n\n{}", described(Markup::Markdown)),
                ),
            ],
            Self::Polygon => vec![(
                "statement-sections/english/input.tex".into(),
                described(Markup::Tex),
            )],
            Self::Oj => vec![(
                "statement.md".into(),
                format!("## Input\n\n{}", described(Markup::Markdown)),
            )],
        };
        let [solution, validator] = match self {
            Self::Icpc => [
                "submissions/accepted/solution.cpp",
                "input_validators/validator.cpp",
            ],
            Self::Polygon => ["solutions/solution.cpp", "files/validator.cpp"],
            Self::Oj => ["solution.cpp", "validator.cpp"],
        };
        files.extend([
            (solution.into(), contents.solution),
            (validator.into(), contents.validator),
        ]);
        let width = contents.tests.len().to_string().len().max(2);
        for (
            number,
            Entry {
                kind,
                is_sample,
                input,
                output,
            },
        ) in (1..).zip(contents.tests)
        {
            let [input_path, output_path] = match self {
                Self::Icpc if is_sample => {
                    ["in", "ans"].map(|ending| format!("data/sample/{number:0width$}.{ending}"))
                }
                Self::Icpc => ["in", "ans"]
                    .map(|ending| format!("data/secret/{number:0width$}-{kind}.{ending}")),
                Self::Polygon => ["", ".a"].map(|ending| format!("tests/{number:02}{ending}")),
                Self::Oj => {
                    ["in", "out"].map(|ending| format!("test/{number:0width$}-{kind}.{ending}"))
                }
            };
            files.extend([(input_path, input), (output_path, output)]);
        }
        files
    }
}
