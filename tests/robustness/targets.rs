//! One function for each parser, which must not panic on any bytes. The fuzz targets and the tests both call these.

use std::path::PathBuf;
use std::time::Duration;

use sprague::{Context, Solve, Tabulate, judge};

fn context() -> Context {
    Context::new().time(Some(Duration::from_millis(20))).memory(200 << 20).threads(1)
}

/// Errors are rendered too, since that cuts the text at their spans.
fn render<T>(result: sprague::Result<T>) {
    if let Err(error) = result {
        assert!(error.to_string().len() >= error.message().len().min(1));
    }
}

fn with_file(bytes: &[u8], work: impl FnOnce(PathBuf)) {
    let path = std::env::temp_dir().join(format!("sprague-{}-{:?}", std::process::id(), std::thread::current().id()));
    std::fs::write(&path, bytes).unwrap();
    work(path.clone());
    std::fs::remove_file(path).unwrap();
}

pub fn rules(bytes: &[u8]) {
    let context = context().rules("rules", String::from_utf8_lossy(bytes));
    render(context.solve(&Solve::new("g(9)")));
}

pub fn positions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut request = Solve::new(text.clone());
    (request.explain, request.count) = (bytes.len().is_multiple_of(2), bytes.len().is_multiple_of(3));
    render(context().misere(bytes.len().is_multiple_of(5)).solve(&request).map(|solution| solution.to_string()));
    render(context().eval(&text));
    let mut request = Tabulate::new(text);
    request.to = Some(3_u32.into());
    render(context().table(&request));
}

pub fn codes(bytes: &[u8]) {
    render(
        sprague::codes(&String::from_utf8_lossy(bytes))
            .and_then(|codes| codes.first().map(|code| context().survey(code, 40)).transpose()),
    );
}

pub fn contests(bytes: &[u8]) {
    for format in [judge::Format::Cf15c, judge::Format::Zjoi2009, judge::Format::NimProduct] {
        let (mut plain, mut explained) = (Vec::new(), Vec::new());
        let result = judge::run(format, bytes, &mut plain, None);
        if result.is_ok() && judge::run(format, bytes, &mut explained, Some(&mut std::io::sink())).is_ok() {
            assert_eq!(plain, explained);
        }
        render(result);
    }
}

pub fn edges(bytes: &[u8]) {
    with_file(bytes, |path| {
        for position in ["hackenbush(@)", "graph(@, 1)", "cram(@)", "tails(block, @)", "chomp(rows(@)[0])"] {
            let position = position.replace('@', &format!("@\"{}\"", path.display()));
            render(context().read_files(true).solve(&Solve::new(position)));
        }
    });
}

pub fn checkpoints(bytes: &[u8]) {
    with_file(bytes, |path| {
        let mut request = Tabulate::new("0.6");
        (request.to, request.checkpoint) = (Some(100_u32.into()), Some(path.clone()));
        if context().table(&request).is_err_and(|error| error.kind() == sprague::ErrorKind::Input) {
            assert_eq!(std::fs::read(path).unwrap(), bytes, "a refused file is left as it is");
        }
    });
}
