//! Files as spreadsheets and old editors save them are read rightly, or refused with the cause.

use crate::shell::run_with;

const LIST: &str = "sprague eval @data";

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for cell in ["#N/A", "#DIV/0!", "#NAME?", "#NV", "#ЗНАЧ!", "#¡VALOR!"] {
        for row in [
            "5,_,27",
            "5;_",
            "_,5",
            "5\t_\t27",
            "5 _ 27",
            "5\n_\n27",
            "\"5\",\"_\"",
        ] {
            run_with(LIST, row.replace('_', cell)).fails(2, &format!("the cell `{cell}`"));
        }
    }
    run_with(LIST, "5,#####,27").fails(2, "data:1:3");
    run_with("sprague survey @data --to 9", "0.07,#N/A,0.77").fails(2, "line 1: the cell `#N/A`");
}

#[test]
fn comments_stay_comments() {
    let text = "#####\n#heaps\n#TODO\n#1,2,3\n#N/A means none\n\"# a, b\",,\n5, # one\n11,#two\n27 #3,\"1,200\"\n";
    assert_eq!(run_with(LIST, text).answer(), "[5, 11, 27]\n");
}

#[test]
fn a_number_with_grouped_digits_is_not_read_as_two() {
    let rows = [
        ("5,\"1,200\",9", "1,200"),
        ("\"-1,20,000\"", "-1,20,000"),
        ("\"1 200\"", "1 200"),
        ("5;2,5;9", "2,5"),
        ("5;2,5\x1a", "2,5"),
        ("5\t1,200", "1,200"),
        ("5;1 200", "1 200"),
        ("1\u{a0}200", "1\u{a0}200"),
        ("5,1\u{202f}200", "1\u{202f}200"),
        ("7 1,000", "1,000"),
    ];
    for (row, cell) in rows {
        run_with(LIST, row).fails(2, &format!("the cell `{cell}`"));
    }
}

#[test]
fn plain_lists_are_still_read() {
    for row in [
        "1,200",
        "1 200",
        "\"1\",\"200\"",
        "\"1, 200\"",
        "\"[1,200]\"",
        "1;200;",
        "\t1,200",
        "1,\u{a0}200",
        "001,200",
    ] {
        assert_eq!(run_with(LIST, row).answer(), "[1, 200]\n", "{row}");
    }
}

#[test]
fn an_empty_cell_does_not_shift_a_row() {
    let rows = "sprague eval 'rows(@data)'";
    run_with(rows, "5,,27\n1,2,3\n").fails(2, "column 2 is empty");
    run_with(rows, "1;2\n;3\n").fails(2, "data:2:1");
    assert_eq!(
        run_with(rows, ",5,,\n,,,\n,1,2,3\n").answer(),
        "[[5], [1, 2, 3]]\n"
    );
}

#[test]
fn boards_and_codes_may_be_quoted_csv() {
    let board = "\"H\",\"H\",\"H\"\r\n\"T\",\"T\",\"H\"\r\n,,\r\n";
    assert!(
        run_with("sprague solve 'tails(block, @data)'", board)
            .answer()
            .contains("value 6,")
    );
    assert!(
        run_with("sprague solve 'cram(@data)'", "\".\";\".\";\"#\"\n")
            .answer()
            .contains("value 1,")
    );
    let rows = run_with("sprague survey @data --to 1000", "\"0.07\";\"0.77\"\n").answer();
    assert!(rows.contains("\n0.07,34,") && rows.contains("\n0.77,12,"));
}

#[test]
fn ctrl_z_is_white_space() {
    let uses = [
        (LIST, "5 7", "[5, 7]"),
        ("sprague eval @- < data", "5 7\r\n", "[5, 7]"),
        ("sprague solve @data", "nim(3)\r\n", "value 3,"),
        (
            "sprague solve 'g(3)' -r data",
            "game g(n): move g(n - 1)\r\n",
            "value 1,",
        ),
        (
            "sprague solve 'tails(block, @data)'",
            "HHH\r\nTTH\r\n",
            "value 6,",
        ),
        (
            "sprague check 'nim(n)' --to 5 --law @data",
            "n\r\n",
            "No counterexample",
        ),
        ("sprague survey @data --to 1000", "0.77\r\n", "0.77,12,"),
        ("sprague judge cf15c data", "2\r\n2 1\r\n3 2\r\n", "tolik"),
        (
            "sprague judge -e 'problem: cases until end read n in 1..=9 print n' < data",
            "2 3\r\n",
            "2\n3\n",
        ),
        ("sprague judge zjoi2009 < data", "1\r\n1 2\r\nHH", "=_="),
    ];
    for (script, text, answer) in uses {
        assert!(
            run_with(script, format!("{text}\x1a"))
                .answer()
                .contains(answer),
            "{script}"
        );
        assert!(
            run_with(script, format!("\x1a{}", text.replace(' ', "\x1a")))
                .answer()
                .contains(answer),
            "{script}"
        );
    }
}

#[test]
fn only_comments_may_be_in_a_legacy_encoding() {
    let solve = "sprague solve 'g(3)' -r data";
    // GBK with a second byte that is a backslash, and Latin-1.
    let rules = b"# \xc8\xa1\xca\xaf\xd7\xd3\x95\\\r\ngame g(n): move g(n - 1) # \"caf\xe9\r\n move g(n - 3) #\xe9";
    assert!(run_with(solve, rules).answer().contains("value 1,"));
    assert_eq!(run_with(LIST, b"5 # \xb6\xd1\n7").answer(), "[5, 7]\n");
    let refused: [(&str, &[u8], &str); _] = [
        (solve, b"# \xe9\ngame g(\xe9): move end", "data:2:8"),
        (solve, b"def s = \"#\xe9\"", "data:1:11"),
        (solve, b"def s = \"\x95\\\"", "data:1:10"),
        (solve, b"d\0e\0f\0", "data:1:2"),
        (LIST, b"5\n1\xa0200 # \xb6", "data:2:2"),
        (
            "sprague solve 'tails(block, @data)'",
            b"HH\nH\xa1\n",
            "data:2:2",
        ),
        ("sprague survey @data --to 9", b"0.07\n0.\xa3\xb7", "line 2"),
    ];
    for (script, bytes, place) in refused {
        let ran = run_with(script, bytes);
        ran.fails(2, "this is not UTF-8 text");
        ran.fails(2, place);
    }
}

#[test]
fn a_path_with_a_space_asks_for_quotes() {
    run_with("mv data 'my heaps'; sprague eval '@my heaps'", "5").fails(2, "needs quotes");
    assert_eq!(
        run_with("mv data 'my heaps'; sprague eval '@\"my heaps\"'", "5").answer(),
        "[5]\n"
    );
}

#[test]
fn reading_keeps_the_limits() {
    let long = "# a comment\n".repeat(2 << 20);
    for script in [
        "eval @data",
        "eval 1 -r data",
        "survey @data --to 1",
        "check nim --law @data",
    ] {
        run_with(&format!("sprague {script} --memory 4M"), &long).fails(3, "memory limit");
    }
    run_with("mkfifo silent; sprague eval @silent --time 0.1", "").fails(3, "time limit");
}

#[test]
fn a_range_of_codes_is_not_written_out() {
    let script = "sprague survey 0.0000000..=0.7777777 --shard 2097152/2097152 --to 9 --memory 16M";
    assert!(run_with(script, "").answer().contains("\n0.7777777,"));
}
