//! Splits a command into its words.

/// What a backslash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// It escapes the next character.
    Posix,
    /// It separates the folders of a path.
    Windows,
}

impl Style {
    pub(super) const NATIVE: Self = if cfg!(windows) {
        Self::Windows
    } else {
        Self::Posix
    };
}

/// `None` if a quote is left open.
pub(super) fn split(command: &str, style: Style) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one stands in for each backslash while the quotes are read.
    let command = if style == Style::Windows {
        command.replace('\\', "\0")
    } else {
        command.to_owned()
    };
    Some(
        shlex::split(&command)?
            .iter()
            .map(|word| word.replace('\0', "\\"))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_separate_folders_on_windows_and_escape_elsewhere() {
        let words = split(r#".\sol.exe "C:\My Files\" \\host\in"#, Style::Windows).unwrap();
        assert_eq!(words, [r".\sol.exe", r"C:\My Files\", r"\\host\in"]);
        assert_eq!(
            split(r"./my\ sol 'a b'", Style::Posix).unwrap(),
            ["./my sol", "a b"]
        );
    }
}
