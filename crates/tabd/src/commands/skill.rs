//! `tabd skill`: the instructions that teach an agent with a shell to use tabd.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use tabd_protocol::{Error, Result};

use crate::output::print_line;

const SKILL: &str = include_str!("../../skill/SKILL.md");

pub fn build_command() -> Command {
    Command::new("skill").about("Print the skill for coding agents, or install it.").args([
        Arg::new("action").value_parser(["install"]),
        Arg::new("directory")
            .value_parser(value_parser!(PathBuf))
            .help("A directory of skills. Default: ~/.agents/skills, and ~/.claude/skills if there is a ~/.claude"),
    ])
}

fn get_default_directories() -> Result<Vec<PathBuf>> {
    let home =
        std::env::home_dir().ok_or_else(|| Error::invalid("there is no home directory; name a directory of skills"))?;
    let claude_directory = Some(home.join(".claude")).filter(|directory| directory.is_dir());
    Ok(std::iter::once(home.join(".agents"))
        .chain(claude_directory)
        .map(|directory| directory.join("skills"))
        .collect())
}

pub fn run_command(matches: &ArgMatches) -> Result<()> {
    if !matches.contains_id("action") {
        print_line(SKILL.trim_end());
        return Ok(());
    }
    let directories = match matches.get_one::<PathBuf>("directory") {
        Some(directory) => vec![directory.clone()],
        None => get_default_directories()?,
    };
    for directory in directories {
        let file = std::path::absolute(directory.join("tabd/SKILL.md"))
            .map_err(|error| Error::io("find", &directory, error))?;
        // Back up a file that differs, because the user may have edited it.
        if let Some(old_content) = std::fs::read(&file).ok().filter(|old_content| old_content != SKILL.as_bytes()) {
            let backup_paths = (1..).map(|number| file.with_extension(format!("md.{number}.old")));
            let backup_path = backup_paths.into_iter().find(|path| !path.exists()).unwrap_or_default();
            tabd_daemon::write_atomically(&backup_path, &old_content, 0o666)?;
            print_line(&format!("kept the earlier one as {}", backup_path.display()));
        }
        tabd_daemon::write_atomically(&file, SKILL.as_bytes(), 0o666)?;
        print_line(&format!("installed {}", file.display()));
    }
    Ok(())
}
