//! `tabd completions`: prints a shell completion script.

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use crate::output::print_line;

pub fn build_command() -> Command {
    Command::new("completions")
        .about("Write shell completions.")
        .arg(Arg::new("shell").required(true).value_parser(value_parser!(Shell)))
}

pub fn run_command(mut root_command: Command, matches: &ArgMatches) {
    let mut script = Vec::new();
    if let Some(shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(*shell, &mut root_command, "tabd", &mut script);
    }
    print_line(String::from_utf8_lossy(&script).trim_end());
}
