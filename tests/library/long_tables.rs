//! Summaries and surveys of splitting codes: mapped files, checkpoints that append, and their verification.

use std::path::Path;

use sprague::{Context, ErrorKind, Summary, Tabulate, Verified, Verify};

use crate::common::in_repository;

const LATE: &str = "octal(\"0.6\", n) for n in 500..=6000";

fn request(family: &str, checkpoint: Option<&Path>) -> Tabulate {
    let mut request = Tabulate::new(family);
    request.checkpoint = checkpoint.map(Path::to_owned);
    request
}

fn summary(family: &str, checkpoint: Option<&Path>) -> sprague::Result<Summary> {
    Context::new()
        .summary(&request(family, checkpoint))
        .map(|(summary, _)| summary)
}

/// The summary by way of an ordinary table.
fn from_rows(family: &str) -> Summary {
    Context::new()
        .table(&request(family, None))
        .unwrap()
        .summary()
}

fn heaps(code: &str, last: u32) -> String {
    format!("octal(\"{code}\", n) for n in 0..={last}")
}

fn verify(path: &Path, from: u64, to: Option<u64>) -> sprague::Result<Verified> {
    let mut request = Verify::new(path);
    request.from = from;
    request.to = to;
    Context::new().verify(&request)
}

#[test]
fn a_summary_is_that_of_the_rows_before_and_beyond_a_period() {
    for game in [
        "kayles(n)",
        "grundy(n)",
        "octal(\"0.156\", n)",
        "octal(\"4.07\", n)",
    ] {
        for range in [
            "1..=1",
            "1..=40",
            "60..=90",
            "3000..=12345",
            "12000..=12003",
        ] {
            let family = format!("{game} for n in {range}");
            assert_eq!(
                summary(&family, None).unwrap(),
                from_rows(&family),
                "{family}"
            );
        }
    }
}

#[test]
fn every_format_resumes_and_ends_in_the_same_file() {
    let directory = tempfile::tempdir().unwrap();
    for (name, family) in [
        ("v1-octal", &*heaps("0.6", 6000)),
        ("v2-late", LATE),
        ("v3-late", LATE),
    ] {
        let resumed = &directory.path().join(name);
        let fresh = &resumed.with_extension("fresh");
        std::fs::copy(
            in_repository(&format!("tests/fixtures/{name}.checkpoint")),
            resumed,
        )
        .unwrap();
        assert_eq!(
            summary(family, Some(resumed)).unwrap(),
            from_rows(family),
            "{name}"
        );
        summary(family, Some(fresh)).unwrap();
        assert!(
            std::fs::read(resumed).unwrap() == std::fs::read(fresh).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_save_appends_and_what_was_not_saved_is_ignored() {
    let directory = tempfile::tempdir().unwrap();
    let path = &directory.path().join("saved");
    summary(&heaps("0.161", 20_000), Some(path)).unwrap();
    let earlier = std::fs::read(path).unwrap();
    std::fs::write(path, [&earlier[..], &[0xab; 9001]].concat()).unwrap();
    for last in [30_000, 100] {
        assert_eq!(
            summary(&heaps("0.161", last), Some(path)).unwrap(),
            from_rows(&heaps("0.161", last))
        );
        let later = std::fs::read(path).unwrap();
        assert!(later.len() == earlier.len() + 20_000 && later[28..].starts_with(&earlier[28..]));
    }
}

#[test]
fn a_file_that_is_damaged_or_another_games_is_refused_and_kept() {
    let directory = tempfile::tempdir().unwrap();
    let path = &directory.path().join("saved");
    summary(&heaps("0.6", 3000), Some(path)).unwrap();
    let saved = std::fs::read(path).unwrap();
    let flipped =
        |place: usize| [&saved[..place], &[saved[place] ^ 1], &saved[place + 1..]].concat();
    for (code, bytes, cause) in [
        ("0.06", saved.clone(), "another game"),
        ("0.6", flipped(17), "damaged"),
        ("0.6", flipped(4001), "damaged"),
        ("0.6", saved[..saved.len() - 1].to_vec(), "damaged"),
        ("0.6", b"notes".to_vec(), "not a checkpoint"),
    ] {
        std::fs::write(path, &bytes).unwrap();
        let error = summary(&heaps(code, 4000), Some(path)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.message().contains(cause),
            "{error}"
        );
        assert!(std::fs::read(path).unwrap() == bytes);
    }
}

#[test]
fn verification_finds_the_first_wrong_heap_of_its_stretch() {
    let directory = tempfile::tempdir().unwrap();
    let row = Context::new()
        .survey("0.6", 40_000, Some(directory.path()))
        .unwrap();
    assert_eq!(row.last_rare, Some(20_627));
    let path = &directory.path().join("0.6.checkpoint");
    let saved = std::fs::read(path).unwrap();
    assert_eq!(
        verify(path, 0, None).unwrap().to_string(),
        "Heaps 0 to 40000 of 0.6 are right."
    );
    for (heap, byte) in [(0, 0), (20_627, 0), (33_333, 1), (40_000, 0)] {
        let mut bytes = saved.clone();
        bytes[saved.len() - 2 * (40_001 - heap as usize) + byte] ^= 2;
        std::fs::write(path, &bytes).unwrap();
        for from in [heap, heap - heap / 10] {
            assert_eq!(
                verify(path, from, None).unwrap().mismatch.unwrap().heap,
                heap
            );
        }
        assert!(
            heap == 0
                || verify(path, heap - 2000, Some(heap - 1))
                    .unwrap()
                    .mismatch
                    .is_none()
        );
        assert!(std::fs::read(path).unwrap() == bytes);
    }
    for (from, to, cause) in [
        (40_001, None, "last heap is 40000"),
        (9, Some(8), "is empty"),
    ] {
        assert!(
            verify(path, from, to)
                .unwrap_err()
                .message()
                .contains(cause)
        );
    }
}
