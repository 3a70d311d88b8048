//! Lets a `.game` file stand among a verb's arguments in place of `-r FILE`.

use std::ffi::OsString;
use std::path::Path;

use clap::CommandFactory;

use super::args::Command;
use crate::{Error, Result};

/// These verbs take a file as an argument of their own.
const READERS_OF_FILES: [&str; 2] = ["judge", "verify"];

pub(super) fn has_game_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("game"))
}

/// The arguments of the process, with `--rules=` before each `.game` file that stands alone.
pub(super) fn with_flags(mut args: Vec<OsString>) -> Result<Vec<OsString>> {
    if !args.iter().any(|arg| has_game_extension(arg.as_ref())) {
        return Ok(args);
    }
    let mut command = Command::command();
    command.build();
    let mut verb = None;
    let mut files = Vec::new();
    let mut words = args.iter().enumerate().skip(1);
    while let Some((place, arg)) = words.next() {
        let word = arg.to_string_lossy();
        if word == "--" {
            break;
        } else if takes_value(verb.unwrap_or(&command), &word) {
            words.next();
        } else if is_rule_file(&word) {
            files.push(place);
        } else if verb.is_none() {
            verb = command.find_subcommand(arg);
        }
        if verb.is_some_and(|verb| READERS_OF_FILES.contains(&verb.get_name())) {
            break;
        }
    }
    // Any other word in the first place is a misspelt verb, for which the parser suggests the right one.
    if verb.is_none() && files.first() == Some(&1) {
        let file = args[1].display();
        return Err(Error::input(format!("a verb must say what to do with {file}"))
            .help(format!("`sprague judge {file}` answers its problem, and `sprague find {file}` finds its law"))
            .help("`sprague --help` lists the verbs"));
    }
    for place in files {
        args[place] = ["--rules=".as_ref(), args[place].as_os_str()]
            .into_iter()
            .collect();
    }
    Ok(args)
}

/// A word with `@` may be a position that reads `@FILE`, so it is a file of rules only if such a file exists.
fn is_rule_file(word: &str) -> bool {
    let path = Path::new(word);
    has_game_extension(path) && !word.starts_with('-') && (!word.contains('@') || path.exists())
}

/// Whether the word is a flag whose value is the next word.
fn takes_value(command: &clap::Command, word: &str) -> bool {
    command
        .get_arguments()
        .filter(|flag| flag.get_action().takes_values())
        .any(|flag| {
            flag.get_long()
                .is_some_and(|long| word == format!("--{long}"))
                || flag
                    .get_short()
                    .is_some_and(|short| word == format!("-{short}"))
        })
}
