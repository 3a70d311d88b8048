//! Checkpoints resume to the same values, after any kind of stop and from every earlier release.

use std::path::Path;

use sprague::{Context, ErrorKind, Nimber, Tabulate};

use crate::common::in_repository;

const SQUARES: &str = "game g(n): move g(n - k * k) for k in 1..=isqrt(n)";

fn values(
    context: &Context,
    family: &str,
    to: u32,
    checkpoint: Option<&Path>,
) -> sprague::Result<Vec<Nimber>> {
    let mut request = Tabulate::new(family);
    (request.to, request.checkpoint) = (Some(to.into()), checkpoint.map(Path::to_owned));
    Ok(context.table(&request)?.values().collect())
}

/// Rules that use every construct, so that a change in how any is digested shows.
const EVERY_CONSTRUCT: &str = r#"
    def steps = [(1, true), (3, false)]
    def mixed(n) = abs(-n) + isqrt(n) * lowbit(n) - popcount(n) / 2 % 5 + (bitlen(n) ** 2 & 7 | 1 xor 2 << 1 >> 1)
        + trailing_zeros(n + 1) + iroot(n, 3) + nim_mul(n, 2) + min(n, 1) + max([n, 2]) + gcd(n, 6, 9) + len("ab"[0..<1])
    def listed(n) = mex(unique(sorted(reversed(replace(digits(n + 1, 3) + divisors(6) + prime_factors(8), 0, 1)))))
        + sum(len(s) for s in subsets([1]) + partitions(2) + blocks(1, 2))
    game h(n) where 0 <= n < 1000 and n != 999:
        move h(n - k) for (k, on) in steps if on or not is_prime(n) and n in 2..=99 and n not in [5]
        move if mixed(n) > listed(n) then end else 2 * nim(1) + tails(ruler, "HT") let m = n if m >= 7 and m == n
        move sum(h(i) for i in [n - 2]) if any(n > i for i in [1]) and all([true])
"#;

/// Each fixture was written by the first release with its format, and must never be written again.
#[test]
fn files_of_every_format_resume() {
    let directory = tempfile::tempdir().unwrap();
    let squares = Context::new().rules("rules", SQUARES);
    let cases = [
        ("v1-octal", &Context::new(), "0.6", 3000),
        ("v1-rules", &squares, "", 3000),
        ("v1-grid", &Context::new(), "wythoff", 20),
        (
            "v2-late",
            &Context::new(),
            "octal(\"0.6\", n) for n in 500..=3000",
            0,
        ),
        (
            "v2-rules",
            &Context::new().rules("rules", EVERY_CONSTRUCT),
            "h",
            300,
        ),
        ("v2-grid", &Context::new(), "wythoff", 20),
        (
            "v3-late",
            &Context::new(),
            "octal(\"0.6\", n) for n in 500..=3000",
            0,
        ),
    ];
    for (name, context, family, to) in cases {
        let fixture = in_repository(&format!("tests/fixtures/{name}.checkpoint"));
        let copy = directory.path().join(name);
        assert!(std::fs::copy(fixture, &copy).unwrap() > 200);
        assert_eq!(
            values(context, family, to, Some(&copy)).unwrap(),
            values(context, family, to, None).unwrap()
        );
    }
}

#[test]
fn a_shorter_run_keeps_the_file_and_another_game_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let (path, context) = (
        &directory.path().join("saved"),
        &Context::new().rules("rules", SQUARES),
    );
    let whole = values(context, "g", 500, Some(path)).unwrap();
    let saved = std::fs::read(path).unwrap();
    assert_eq!(values(context, "g", 99, Some(path)).unwrap(), whole[..100]);
    for other in [
        Context::new().rules("rules", SQUARES.replace("k * k", "k")),
        context.clone().misere(true),
    ] {
        assert_eq!(
            values(&other, "g", 600, Some(path)).unwrap_err().kind(),
            ErrorKind::Input
        );
    }
    assert_eq!(std::fs::read(path).unwrap(), saved);
}

fn is_refused(result: sprague::Result<Vec<Nimber>>, cause: &str) -> bool {
    result.is_err_and(|error| error.kind() == ErrorKind::Input && error.message().contains(cause))
}

#[test]
fn a_table_is_known_by_what_its_rules_say() {
    let directory = tempfile::tempdir().unwrap();
    let path = &directory.path().join("saved");
    let under = |rules: &str| values(&Context::new().rules("rules", rules), "g", 200, Some(path));
    let whole = under("game g(n): # two moves\n move g(n - 1) # or\n move g(n - 150)").unwrap();
    assert_eq!(
        under("def idle = 3 game g(m): move g(m - 1) move (g(m - 1_50)) law m % 2 # a guess")
            .unwrap(),
        whole
    );
    assert!(is_refused(
        under("game g(n): # two moves\n move g(n - 1) # or move g(n - 150)"),
        "have changed"
    ));
}

#[test]
fn a_table_is_known_by_the_files_that_it_reads() {
    let directory = tempfile::tempdir().unwrap();
    let data = directory.path().join("amounts");
    let file = format!("@\"{}\"", data.display());
    let in_rules = (
        format!("game g(n): move g(n - k) for k in {file}"),
        "g".to_owned(),
    );
    let in_family = (String::new(), format!("subtract({file}, n) + nim(m)"));
    for (index, (rules, family)) in [in_rules, in_family].iter().enumerate() {
        let path = &directory.path().join(index.to_string());
        let with = |amounts: &str| {
            std::fs::write(&data, amounts).unwrap();
            values(
                &Context::new().read_files(true).rules("rules", rules),
                family,
                9,
                Some(path),
            )
        };
        assert_eq!(with("1, 2").unwrap(), with("# the same\n1 2").unwrap());
        assert!(is_refused(with("1, 2, 500"), "have changed"));
    }
}

/// A file of format 1 for the table of `g` under `rules`.
fn format_1(convention: &str, rules: &str, rows: &[u8]) -> Vec<u8> {
    let name = format!("{convention} of g(0), rising in argument 1, under: {rules}");
    let length = |length: usize| (length as u64).to_le_bytes();
    let body = [
        b"SPRAGUE\0\x01\0\0\0",
        &length(name.len())[..],
        name.as_bytes(),
        &[1],
        &length(rows.len()),
        rows,
    ]
    .concat();
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

#[test]
fn rows_that_do_not_follow_from_the_rules_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let path = &directory.path().join("saved");
    for rules in [
        SQUARES,
        "game g(n): move g(n - k) for k in 1..=n/9",
        "game g(n): move g(n - k) for k in [1, 4]",
    ] {
        let context = &Context::new().rules("rules", rules);
        let right = values(context, "g", 2000, None).unwrap();
        let mut rows: Vec<u8> = right[..1500]
            .iter()
            .map(|value| value.to_u64().unwrap() as u8)
            .collect();
        std::fs::write(path, format_1("values", rules, &rows)).unwrap();
        assert_eq!(values(context, "g", 2000, Some(path)).unwrap(), right);
        rows[1100..].iter_mut().for_each(|row| *row ^= 1);
        std::fs::write(path, format_1("values", rules, &rows)).unwrap();
        assert!(
            is_refused(values(context, "g", 2000, Some(path)), "does not follow"),
            "{rules}"
        );
        assert_eq!(
            std::fs::read(path).unwrap(),
            format_1("values", rules, &rows)
        );
    }
}

/// The table, or `None` if the work needed more than `looks` looks at its limits, and was then interrupted.
fn table_within(looks: u32, rules: &str, request: &Tabulate) -> Option<Vec<Nimber>> {
    let seen = std::sync::atomic::AtomicU32::new(0);
    let context = Context::new().rules("rules", rules).watch(move |_| {
        let is_over = seen.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= looks;
        if is_over {
            std::ops::ControlFlow::Break(())
        } else {
            std::ops::ControlFlow::Continue(())
        }
    });
    let table = context
        .table(request)
        .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Interrupted));
    Some(table.ok()?.values().collect())
}

#[test]
fn every_engine_saves_its_work_when_interrupted() {
    let half = "game g(n): move g(n - k) for k in 1..=n/2";
    let cases = [
        ("", "octal(\"0.007\", n) for n in 0..=1e9"),
        ("", "octal(\"0.007\", n) for n in 1e7..=1e9"),
        (half, "g(n) for n in 0..=1e9"),
        (half, "g(n) for n in 6e7..=1e9"),
        (SQUARES, "g(n) for n in 0..=1e9"),
    ];
    for ((rules, family), winner) in cases
        .into_iter()
        .flat_map(|case| [(case, false), (case, true)])
    {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("saved");
        let mut request = Tabulate::new(family);
        request.winner = winner;
        request.checkpoint = Some(path.clone());
        let has_saved = |looks| {
            assert!(table_within(looks, rules, &request).is_none());
            std::fs::metadata(&path).unwrap().len() > 1000
        };
        // All of these come well before the first save that is due to the time.
        assert!(
            [1, 5, 25].into_iter().any(has_saved),
            "{family} under {rules}"
        );
    }
}

#[test]
fn a_resumed_table_goes_on_from_its_saved_values() {
    let half = "game g(n): move g(n - k) for k in 1..=n/2";
    for (rules, game) in [("", "grundy"), (half, "g"), (SQUARES, "g")] {
        for (first, winner) in [(0, false), (0, true), (2500, false), (2500, true)] {
            let directory = tempfile::tempdir().unwrap();
            let request = |last: u32, checkpoint: bool| {
                let mut request = Tabulate::new(format!("{game}(n) for n in {first}..={last}"));
                request.winner = winner;
                request.checkpoint = checkpoint.then(|| directory.path().join("saved"));
                table_within(u32::MAX, rules, &request).unwrap()
            };
            request(3000, true);
            // The file holds every heap from 0, and not only the rows or only who wins them.
            let saved = std::fs::read(directory.path().join("saved")).unwrap();
            assert!(
                saved.len() > 3000 && saved[200..].iter().filter(|&&byte| byte > 1).count() > 1000
            );
            assert_eq!(
                request(4000, true),
                request(4000, false),
                "{game} under {rules}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn the_file_is_locked_its_link_is_followed_and_its_stale_drafts_go() {
    let directory = tempfile::tempdir().unwrap();
    let place = |name: &str| directory.path().join(name);
    std::os::unix::fs::symlink(place("saved"), place("link")).unwrap();
    let files = [
        ("saved.77.tmp", "SPRAGUE\0cut"),
        ("saved.78.tmp", ""),
        ("saved.79.tmp", "notes"),
        ("saved.old.tmp", ""),
    ];
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(place(name), text).unwrap());
    let whole = values(&Context::new(), "0.6", 500, Some(&place("link"))).unwrap();
    assert!(place("link").is_symlink() && std::fs::metadata(place("saved")).unwrap().len() > 500);
    assert_eq!(
        files.map(|(name, _)| place(name).exists()),
        [false, false, true, true]
    );

    let holder = std::fs::File::open(place("saved")).unwrap();
    holder.lock().unwrap();
    assert!(is_refused(
        values(&Context::new(), "0.6", 500, Some(&place("link"))),
        "another run"
    ));
    holder.unlock().unwrap();
    assert_eq!(
        values(&Context::new(), "0.6", 500, Some(&place("saved"))).unwrap(),
        whole
    );
}
