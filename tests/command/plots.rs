//! Reads back the pictures that `table --plot` draws.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::process::{Command, Output};

const LOST: &str = "#d55e00";

fn run(name: &str, arguments: &[&str]) -> (Output, Vec<u8>) {
    let directory = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    let output = command
        .env("SPRAGUE_LANG", "en")
        .current_dir(&directory)
        .args(["table", "--plot", name])
        .args(arguments)
        .output()
        .unwrap();
    (
        output,
        std::fs::read(directory.path().join(name)).unwrap_or_default(),
    )
}

fn plot(name: &str, arguments: &[&str]) -> Vec<u8> {
    let (output, bytes) = run(name, arguments);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    bytes
}

fn svg(arguments: &[&str]) -> String {
    String::from_utf8(plot("plot.svg", arguments)).unwrap()
}

/// The centres of the dots of one colour, without the legend's, which comes first.
fn dots(svg: &str, colour: &str) -> Vec<[f64; 2]> {
    let circles = svg
        .lines()
        .filter(|line| line.starts_with("<circle") && line.contains(colour));
    circles
        .skip(1)
        .map(|line| [1, 3].map(|field| line.split('"').nth(field).unwrap().parse().unwrap()))
        .collect()
}

#[test]
fn both_formats_put_wythoffs_lost_positions_in_their_places() {
    let arguments = ["wythoff", "--to", "12", "--winner"];
    let dots = dots(&svg(&arguments), LOST);
    let ([left, foot], cell) = (dots[0], 40.0);
    let found: BTreeSet<_> = dots
        .iter()
        .map(|[x, y]| [x - left, foot - y].map(|at| (at / cell).round() as u32))
        .collect();
    let pairs = [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10]];
    assert_eq!(
        found,
        pairs
            .into_iter()
            .flat_map(|[x, y]| [[x, y], [y, x]])
            .collect()
    );

    let mut reader = png::Decoder::new(Cursor::new(plot("plot.png", &arguments)))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let line = reader.next_frame(&mut pixels).unwrap().line_size;
    for [x, y] in dots {
        assert_eq!(
            pixels[y as usize * line + x as usize * 3..][..3],
            [0xd5, 0x5e, 0x00]
        );
    }
}

#[test]
fn a_scatter_has_its_labels_and_period() {
    let svg = svg(&["kayles(pins)", "--to", "300"]);
    for label in [
        "Values of kayles(pins)",
        "pins",
        "value",
        "300",
        "period 12 from 71, proved",
        "second player wins",
    ] {
        assert!(svg.contains(&format!(">{label}</text>")), "no {label}");
    }
    assert_eq!(
        (dots(&svg, LOST).len(), dots(&svg, "#0072b2").len()),
        (1, 300)
    );
}

#[test]
fn a_heat_map_spans_its_scale_and_escapes_its_title() {
    let svg = svg(&["nim(x & y) for x in 0..<4 for y in 0..<4"]);
    let cells = |colour: &str| {
        svg.matches(&format!(r#"width="130" height="130" fill="{colour}""#))
            .count()
    };
    assert_eq!((cells("#440154"), cells("#fde725")), (9, 1));
    assert!(svg.contains("nim(x &amp; y) for x in 0..&lt;4"));
}

#[test]
fn vast_values_are_shown_by_their_length() {
    assert!(svg(&["block", "--to", "50"]).contains(">bits in the value<"));
}

#[test]
fn a_million_points_make_a_small_file() {
    for name in ["plot.svg", "plot.png"] {
        let bytes = plot(name, &["nim(n)", "--to", "1e6"]).len();
        assert!((1000..100_000).contains(&bytes), "{name} has {bytes} bytes");
    }
}

#[test]
fn faulty_requests_are_refused_and_write_nothing() {
    for (name, family, cause) in [
        ("plot.jpg", "nim(n)", "must end in .png or .svg"),
        ("missing/plot.png", "nim(n)", "no such folder"),
        ("plot.png", "nim(a + b + c)", "one or two variables"),
        ("plot.png", "nim(n) for n in 1..=0", "no members"),
        (
            "plot.png",
            "staircase(steps) for steps in [[1], [2]]",
            "needs integers",
        ),
    ] {
        let (output, bytes) = run(name, &[family, "--to", "3"]);
        assert_eq!(
            (output.status.code(), bytes.len()),
            (Some(2), 0),
            "{family}"
        );
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}
