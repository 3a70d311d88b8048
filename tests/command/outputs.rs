//! What is printed keeps the limits, and no text of the user's can break it.

use crate::shell::{Ran, run, run_with};

#[test]
fn printing_stops_between_rows_when_the_time_is_up() {
    // The reader starts only after the time is up, so the machine's speed does not matter.
    for format in [
        "--format csv",
        "--format bfile",
        "--format json",
        "--format text",
        "--emit cpp",
    ] {
        let ran = run(&format!(
            "(sprague table kayles --to 1e6 {format} --time 0.3; echo $? > data) | (sleep 0.5; cat); exit $(cat data)"
        ));
        ran.fails(3, "time limit of 0.3 s");
        assert!(
            format.contains("json") || ran.out.is_empty() || ran.out.ends_with('\n'),
            "{format}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn printing_makes_no_copy_of_the_table() {
    let tables = [
        "kayles --to 5e6",
        "kayles --to 5e6 --emit python",
        "'nim(x + y)' --to 1500",
        "'nim(x + y)' --to 1500 --emit rust",
    ];
    for table in tables {
        run(&format!("sprague table {table} --memory 24M > /dev/null")).answer();
    }
}

#[test]
fn the_expressions_of_flags_keep_the_limits() {
    let endless = "'sum(k * k % 3 for k in 0..=1e18)'";
    for request in [
        "table kayles --to",
        "survey 0.07 --to",
        "count kayles --to 5 --copies",
        "count kayles --to 5 --mod",
    ] {
        run(&format!("sprague {request} {endless} --time 0.1")).fails(3, "time limit of 0.1 s");
    }
    run("sprague table kayles --to 'len([k * k for k in 0..=1e8])' --memory 8M")
        .fails(3, "memory limit");
    run("sprague table kayles --to 2^3").fails(2, "`**`");
}

#[test]
fn arrays_and_grids_place_rows_that_come_in_any_order() {
    let family = "'nim(x + 10 * y) for y in [2, 0, 2] for x in [1, 2, 0, 1] if x + y < 4'";
    let array = run(&format!("sprague table {family} --emit python")).answer();
    assert!(
        array.ends_with("[\n    [0, 0, 20],\n    [1, 0, 21],\n    [2, 0, 0],\n]\n"),
        "{array}"
    );
    let grid = run(&format!("sprague table {family}")).answer();
    assert_eq!(grid, "x\\y |  0  2\n  0 |  0 20\n  1 |  1 21\n  2 |  2\n");
}

#[test]
fn no_comment_or_string_in_a_family_breaks_an_output() {
    let hazards = "coding: rot13 \u{202e} \u{ffff} \u{2028}";
    for family in [
        format!("nim(n) # {hazards}"),
        format!("nim(n + 0 * len(\"{hazards}\"))"),
    ] {
        let requests = [
            "table _ --to 3 --emit python",
            "table _ --to 3 --emit rust",
            "find _ --emit python",
            "find _ --emit cpp",
        ];
        for request in requests
            .into_iter()
            .chain(["table _ --to 3 --plot p.svg > /dev/null && cat p.svg"])
        {
            let out = run(&format!(
                "sprague {}",
                request.replace('_', &format!("'{family}'"))
            ))
            .answer();
            assert!(
                out.is_ascii() && !out.contains("coding:")
                    || out.starts_with("<svg") && out.is_ascii(),
                "{out}"
            );
        }
    }
}

#[test]
fn a_bfile_warns_of_what_the_oeis_refuses() {
    let families = [
        ("nim(n) for n in [1, 2, 4]", "has a gap: 4 follows 2"),
        ("nim(n) for n in [1, 2, 2]", "repeats an index: 2 follows 2"),
        ("nim(n) for n in [2, 1]", "goes back: 1 follows 2"),
        (
            "nim(10 ** n) for n in 995..=999",
            "line 2 of the b-file has more than 1000 characters",
        ),
    ];
    for (family, warning) in families {
        let ran = run(&format!("sprague table '{family}' --format bfile"));
        assert!(
            ran.errors.contains(warning) && ran.errors.lines().count() == 1,
            "{}",
            ran.errors
        );
        ran.answer();
    }
    assert_eq!(
        run("sprague table kayles --to 99 --format bfile").errors,
        ""
    );
}

#[test]
fn csv_holds_strings_as_they_are() {
    let csv = run(r#"sprague table 'nim(len(s)) for s in ["HT", "a,\"b"]' --format csv"#).answer();
    assert_eq!(csv, "s,value\n\"HT\",2\n\"a,\"\"b\",4\n");
}

#[test]
fn text_in_csv_stays_text_in_a_spreadsheet() {
    for text in [
        "=1+1", "+A1", "-x", "@a", " =b", "0011", "1e5", "1/2", "MAR1", "true", "#N/A", "'a",
    ] {
        assert_eq!(table_of_word(text), format!("s,value\n\"'{text}\",1\n"));
    }
    for text in ["", "a1", "..#", "x=1"] {
        assert_eq!(table_of_word(text), format!("s,value\n\"{text}\",1\n"));
    }
    let survey =
        "sprague survey '0.1E2 0.77 0.00007 0.1F' --to 20 --threads 1 | tail -n +2 | cut -d, -f1";
    let codes = "'0.1E2\n0.77\n'0.00007\n0.1F\n";
    assert_eq!(run(survey).answer(), codes);
    assert_eq!(
        run_with(&survey.replace("'0.1E2 0.77 0.00007 0.1F'", "@data"), codes).answer(),
        codes
    );
}

fn table_of_word(text: &str) -> String {
    run_with(
        "sprague table 'nim(1) for s in [word]' -r data --format csv",
        format!("def word = \"{text}\""),
    )
    .answer()
}

/// Runs `script` where no file may grow past a few blocks, which stands in for a full disk.
fn on_a_full_disk(script: &str) -> Ran {
    run_with(&format!("trap '' XFSZ; ulimit -f 4; {script}"), "old")
}

#[test]
fn a_plot_is_written_whole_or_not_at_all() {
    let plot = "sprague table kayles --to 5000 --plot plot.svg";
    let ran = on_a_full_disk(&format!("mv data plot.svg; {plot}; cat plot.svg; ls -A"));
    assert!(
        ran.errors.contains("cannot write plot.svg"),
        "{}",
        ran.errors
    );
    assert_eq!(ran.out, "oldplot.svg\n");
    let linked = run(&format!(
        "ln -s data plot.svg; {plot} > /dev/null; test -L plot.svg && tail -n 1 data"
    ));
    assert_eq!(linked.answer().trim(), "</svg>");
}

#[test]
fn a_full_disk_under_a_checkpoint_is_named() {
    let ran = on_a_full_disk("sprague table 0.6 --to 100000 --summary --checkpoint saved");
    ran.fails(3, "the disk has no room for the checkpoint");
    assert!(!ran.errors.contains("memory"), "{}", ran.errors);
}

#[test]
fn a_damaged_checkpoint_does_not_end_a_survey() {
    let survey = "sprague survey '0.6 0.16' --to 500 --threads 1";
    let ran = run_with(
        &format!("cp data 0.6.checkpoint; {survey} --checkpoint . && cmp data 0.6.checkpoint"),
        "junk",
    );
    assert!(
        ran.errors
            .contains("warning: cannot resume from ./0.6.checkpoint"),
        "{}",
        ran.errors
    );
    assert_eq!(ran.answer(), run(survey).answer());
}
