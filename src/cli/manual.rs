//! The verb `manual`: one manual page for the command, with a section for each verb.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

pub(super) fn print(command: &Command, out: &mut impl Write) -> io::Result<()> {
    Man::new(command.clone()).render(out)?;
    for verb in command.get_subcommands() {
        let name = verb.get_name();
        let page = Man::new(verb.clone().bin_name(format!("sprague {name}")));
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        page.render_extra_section(&mut sections)?;
        writeln!(out, ".SH \"SPRAGUE {}\"", name.to_uppercase())?;
        // The headings of the verb's page become breaks between paragraphs.
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(
                out,
                "{}",
                if line.starts_with(".SH") { ".PP" } else { line }
            )?;
        }
    }
    Ok(())
}
