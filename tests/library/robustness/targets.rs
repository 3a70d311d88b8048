//! One function for each parser, which must not panic on any bytes. The fuzz targets and the tests both call these.

use std::path::PathBuf;
use std::time::Duration;

use sprague::{Certainty, Context, ErrorKind, Player, Solve, Tabulate, judge};

/// A cause quotes at most a few shortened pieces of the input.
const LONGEST_CAUSE: usize = 1000;

fn context() -> Context {
    Context::new()
        .time(Some(Duration::from_millis(20)))
        .memory(200 << 20)
        .threads(1)
}

/// An error must name its cause briefly, show that cause when rendered, and be one that a user can meet.
fn render<T>(result: sprague::Result<T>) {
    let Err(error) = result else { return };
    let cause = error.message();
    assert_ne!(
        error.kind(),
        ErrorKind::Interrupted,
        "nothing interrupts here, so an inner signal has leaked"
    );
    assert!(cause.contains(char::is_alphabetic), "no cause: {error:?}");
    assert!(
        cause.len() <= LONGEST_CAUSE,
        "the cause quotes too much: {cause}"
    );
    // Rendering cuts the text at the error's span, and replaces characters that do not print.
    let opening: String = cause
        .chars()
        .take_while(|&letter| letter == ' ' || letter.is_ascii_graphic())
        .collect();
    assert!(
        error.to_string().starts_with(opening.trim_end()),
        "the cause is not shown first: {error}"
    );
}

/// A proved answer must agree with itself: the winner with the value, and the move with what it leaves.
fn solve(context: &Context, request: &Solve) {
    let solution = match context.solve(request) {
        Ok(solution) => solution,
        failed => return render(failed),
    };
    assert!(!solution.to_string().is_empty());
    if let Some(value) = &solution.value {
        assert_eq!(
            value.is_zero(),
            solution.winner == Player::Second,
            "{solution}"
        );
    }
    let Some(step) = solution
        .winning_move
        .as_ref()
        .filter(|_| solution.certainty == Certainty::Proved)
    else {
        return;
    };
    assert_eq!(solution.winner, Player::First, "{solution}");
    // With no game left in it, a position no longer says that its rules declared misère play.
    if solution.value.is_none() {
        return;
    }
    match context.solve(&Solve::new(&step.after)) {
        Ok(after) => assert!(
            after.winner == Player::Second || after.certainty != Certainty::Proved,
            "{solution}"
        ),
        failed => render(failed),
    }
}

fn with_file(bytes: &[u8], work: impl FnOnce(PathBuf)) {
    let path = std::env::temp_dir().join(format!(
        "sprague-{}-{:?}",
        std::process::id(),
        std::thread::current().id()
    ));
    std::fs::write(&path, bytes).unwrap();
    work(path.clone());
    std::fs::remove_file(path).unwrap();
}

pub fn rules(bytes: &[u8]) {
    let context = context().rules("rules", String::from_utf8_lossy(bytes));
    solve(&context, &Solve::new("g(9)"));
}

pub fn positions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut request = Solve::new(text.clone());
    (request.explain, request.count) =
        (bytes.len().is_multiple_of(2), bytes.len().is_multiple_of(3));
    solve(&context().misere(bytes.len().is_multiple_of(5)), &request);
    render(context().eval(&text));
    let mut request = Tabulate::new(text);
    request.to = Some(3_u32.into());
    render(context().table(&request));
}

pub fn codes(bytes: &[u8]) {
    render(
        sprague::codes(&String::from_utf8_lossy(bytes)).and_then(|codes| {
            codes
                .first()
                .map(|code| context().survey(code, 40, None))
                .transpose()
        }),
    );
}

pub fn contests(bytes: &[u8]) {
    for format in [
        judge::Format::Cf15c,
        judge::Format::Zjoi2009,
        judge::Format::NimProduct,
    ] {
        let (mut plain, mut explained) = (Vec::new(), Vec::new());
        let result = judge::run(format, bytes, &mut plain, None);
        if result.is_ok()
            && judge::run(format, bytes, &mut explained, Some(&mut std::io::sink())).is_ok()
        {
            assert_eq!(plain, explained);
        }
        render(result);
    }
}

pub fn edges(bytes: &[u8]) {
    with_file(bytes, |path| {
        for position in [
            "hackenbush(@)",
            "graph(@, 1)",
            "cram(@)",
            "tails(block, @)",
            "chomp(rows(@)[0])",
        ] {
            let position = position.replace('@', &format!("@\"{}\"", path.display()));
            solve(&context().read_files(true), &Solve::new(position));
        }
    });
}

pub fn checkpoints(bytes: &[u8]) {
    with_file(bytes, |path| {
        let path = &path;
        let mut request = Tabulate::new("0.6");
        (request.to, request.checkpoint) = (Some(100_u32.into()), Some(path.clone()));
        for is_long in [false, true] {
            std::fs::write(path, bytes).unwrap();
            let _ = context().verify(&sprague::Verify::new(path));
            let error = if is_long {
                context().summary(&request).err()
            } else {
                context().table(&request).err()
            };
            if error.is_some_and(|error| error.kind() == sprague::ErrorKind::Input) {
                assert_eq!(
                    std::fs::read(path).unwrap(),
                    bytes,
                    "a refused file is left as it is"
                );
            }
        }
    });
}
