//! Requests and files that many tests need.

use std::path::{Path, PathBuf};

use sprague::{Argument, BigInt, Check, Context, Discovery, Find, Law, Prediction, Verification};

/// A context with no time limit, so that a busy machine cannot fail a test.
pub fn context(rules: &str) -> Context {
    Context::new().rules("rules", rules).time(None)
}

/// The law that `find` must give.
#[track_caller]
pub fn found(rules: &str, request: &Find) -> Law {
    match context(rules).find(request).unwrap() {
        Discovery::Law(law) => law,
        nothing => panic!("{rules}: {nothing:?}"),
    }
}

/// What a law of integers says at a point.
pub fn predicted(law: &Law, point: impl IntoIterator<Item = impl Into<BigInt>>) -> Prediction {
    let arguments: Vec<_> = point
        .into_iter()
        .map(|number| Argument::Integer(number.into()))
        .collect();
    law.predict(&arguments).unwrap()
}

pub fn checked(rules: &str, family: &str, law: &str) -> Verification {
    let mut request = Check::new(family);
    request.law = Some(law.into());
    context(rules).check(&request).unwrap()
}

/// The output of the context's problem.
pub fn judged(context: &Context, input: impl AsRef<[u8]>) -> String {
    let mut output = Vec::new();
    context.judge(input.as_ref(), &mut output, None).unwrap();
    String::from_utf8(output).unwrap()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of rules in a folder of the repository, in order.
pub fn games_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(in_repository(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "game")
    });
    paths.sort();
    paths
}

/// How many random cases to try: `SPRAGUE_ROUNDS`, or else the usual number.
pub fn rounds(usual: u64) -> u64 {
    std::env::var("SPRAGUE_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}
