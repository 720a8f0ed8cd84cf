//! The `respite` command.

fn main() -> std::process::ExitCode {
    respite::command_line()
}
