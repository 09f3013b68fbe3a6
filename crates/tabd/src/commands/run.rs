//! `tabd run`: runs scripts and task files.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Map, Value};
use tabd_client::Paths;
use tabd_protocol::methods::{RunScript, RunTask};
use tabd_protocol::{Error, FilePath, Result};

use crate::connection::Connection;
use crate::output::print_result;

pub fn build_command() -> Command {
    let build_flag =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    Command::new("run").about("Run scripts, task files, or directories of task files.").args([
        Arg::new("files").required(true).num_args(1..).value_name("FILE").value_parser(value_parser!(PathBuf)),
        Arg::new("param")
            .long("param")
            .short('p')
            .value_name("NAME=VALUE")
            .action(ArgAction::Append)
            .help("A value for a param"),
        Arg::new("jobs")
            .long("jobs")
            .short('j')
            .value_name("N")
            .value_parser(value_parser!(usize))
            .help("How many tasks run at once"),
        Arg::new("junit")
            .long("junit")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .help("Write a JUnit report"),
        build_flag("strict", "Fail where a query would need repair"),
        build_flag("pin", "Replace act steps with the steps that they came to"),
        build_flag("update", "Write repairs back to the task files").conflicts_with("strict"),
    ])
}

pub fn run_command(paths: &Paths, matches: &ArgMatches) -> Result<()> {
    let parse_pair = |arg: &String| {
        arg.split_once('=')
            .map(|(name, value)| (name.to_owned(), Value::from(value)))
            .ok_or_else(|| Error::invalid("--param is written NAME=VALUE"))
    };
    let params: Map<String, Value> =
        matches.get_many("param").into_iter().flatten().map(parse_pair).collect::<Result<_>>()?;
    let resolve_path = |path: &PathBuf| std::path::absolute(path).map_err(|error| Error::io("find", path, error));
    let files = matches.get_many("files").into_iter().flatten().map(resolve_path).collect::<Result<Vec<_>>>()?;
    let (scripts, tasks): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| {
        file.extension().is_some_and(|extension| {
            ["js", "cjs", "mjs"].iter().any(|candidate| extension.eq_ignore_ascii_case(candidate))
        })
    });
    let mut connection = Connection::open(paths, matches)?;
    for script in scripts {
        let script_params = RunScript { path: FilePath(script), params: Some(params.clone()) };
        print_result(&connection.call_for_json(script_params)?, matches)?;
    }
    if tasks.is_empty() {
        return Ok(());
    }
    // A task runs in a new session unless `--session` is on the command line. `TABD_SESSION` does not apply.
    let session = matches
        .get_one::<String>("session")
        .filter(|_| matches.value_source("session") == Some(ValueSource::CommandLine));
    let task_params = RunTask {
        paths: tasks.into_iter().map(FilePath).collect(),
        params: Some(params),
        in_session: session.cloned(),
        jobs: matches.get_one::<usize>("jobs").copied(),
        strict: Some(matches.get_flag("strict")),
        update: Some(matches.get_flag("update")),
        pin: Some(matches.get_flag("pin")),
        junit: matches.get_one("junit").map(resolve_path).transpose()?.map(FilePath),
    };
    print_result(&connection.call_for_json(task_params)?, matches)
}
