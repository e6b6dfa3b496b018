//! The `xcc` command.

fn main() -> std::process::ExitCode {
    xcc::run_command_line()
}
