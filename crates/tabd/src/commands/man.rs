//! `tabd man`: writes the manual pages.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use tabd_protocol::{Error, Result};

pub fn build_command() -> Command {
    Command::new("man")
        .about("Write the manual pages into a directory.")
        .arg(Arg::new("directory").required(true).value_parser(value_parser!(PathBuf)))
}

pub fn run_command(root_command: Command, matches: &ArgMatches) -> Result<()> {
    let directory = matches.get_one::<PathBuf>("directory").cloned().unwrap_or_default();
    let result = std::fs::create_dir_all(&directory).and_then(|()| clap_mangen::generate_to(root_command, &directory));
    result.map_err(|error| Error::io("write into", &directory, error))
}
