//! The `tabd` command: a client for each method, and the daemon itself.
//!
//! Imports run one way: `cli`, then `commands` and `mcp`, then `arguments`, `connection`, `output` and `screenshots`,
//! then `method_command` and `caller`.

mod arguments;
mod caller;
mod cli;
mod commands;
mod connection;
mod mcp;
mod method_command;
mod output;
mod screenshots;

use std::process::ExitCode;

use clap::ArgMatches;
use tabd_client::Paths;
use tabd_protocol::{Error, ErrorKind, Result};

const EXIT_FAILURE: u8 = 1;
const EXIT_USAGE: u8 = 2;
const EXIT_UNAVAILABLE: u8 = 3;

fn main() -> ExitCode {
    let root_matches = cli::parse_args();
    let Some((command, matches)) = root_matches.subcommand() else { return ExitCode::from(EXIT_USAGE) };
    match dispatch_command(command, matches) {
        Ok(code) => code,
        Err(error) => {
            output::print_error(&error, matches.get_flag("json"));
            ExitCode::from(match error.kind {
                ErrorKind::InvalidParams => EXIT_USAGE,
                ErrorKind::DaemonGone | ErrorKind::BrowserGone => EXIT_UNAVAILABLE,
                _ => EXIT_FAILURE,
            })
        }
    }
}

fn dispatch_command(command: &str, matches: &ArgMatches) -> Result<ExitCode> {
    let paths = Paths::from_env();
    let result = match command {
        "serve" => tabd_daemon::serve(&paths?, matches.get_flag("detach"))
            .map_err(|error| Error::new(ErrorKind::DaemonGone, format!("{error:#}"))),
        "completions" => {
            commands::completions::run_command(cli::build_full_command(), matches);
            Ok(())
        }
        "chat" => commands::chat::run_command(&paths?, matches),
        "man" => commands::man::run_command(cli::build_full_command(), matches),
        "mcp" => mcp::run_command(&paths?, matches),
        "skill" => commands::skill::run_command(matches),
        "doctor" => commands::doctor::run_command(&paths?, matches),
        "run" => commands::run::run_command(&paths?, matches),
        "service" => commands::service::run_command(matches),
        "setup" => commands::setup::run_command(&paths?, matches),
        _ => return commands::call::run_command(&paths?, command, matches),
    };
    result.map(|()| ExitCode::SUCCESS)
}
