//! The `sprague` command.

#[global_allocator]
static ALLOCATOR: sprague::cli::Allocator = sprague::cli::Allocator;

fn main() -> std::process::ExitCode {
    sprague::cli::main(std::env::args_os().collect()).into()
}
