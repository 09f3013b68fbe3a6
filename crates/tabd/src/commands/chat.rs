//! `tabd chat`: runs the agent on one goal per input line, with the earlier goals as context.

use std::io::{IsTerminal, Write};

use clap::{ArgMatches, Command};
use serde_json::Value;
use tabd_client::Paths;
use tabd_protocol::methods::RunAgent;
use tabd_protocol::{Error, ErrorKind, Method, Result};

use crate::arguments::parse_flags;
use crate::connection::Connection;
use crate::method_command::build_flag;
use crate::output::{print_error, print_result};

/// The params of `browser_run_agent` that apply to a single goal, and so are not flags of `tabd chat`.
const PER_GOAL_PARAMS: [&str; 6] = ["goal", "id", "success", "schema", "save", "context"];

pub fn build_command() -> Command {
    let params = RunAgent::INFO.param_list();
    Command::new("chat")
        .about("Give the agent one goal a line. It keeps the conversation; /clear forgets it.")
        .args(params.iter().filter(|param| !PER_GOAL_PARAMS.contains(&param.name.as_str())).filter_map(build_flag))
}

fn print_prompt() {
    if std::io::stdin().is_terminal() {
        _ = write!(std::io::stderr(), "> ");
    }
}

pub fn run_command(paths: &Paths, matches: &ArgMatches) -> Result<()> {
    let mut params = Value::Object(parse_flags(&RunAgent::INFO.param_list(), matches)?);
    let mut connection = Connection::open_with_full_results(paths, matches)?;
    print_prompt();
    for line in std::io::stdin().lines() {
        let line = line.map_err(|error| Error::invalid(format!("cannot read standard input: {error}")))?;
        match line.trim_start_matches('\u{feff}').trim() {
            "" => {}
            "/clear" => params["context"] = Value::Null,
            "/quit" | "/exit" => break,
            goal => {
                params["goal"] = goal.into();
                match connection.call_method(RunAgent::INFO.name, params.clone()) {
                    Ok(mut result) => {
                        print_result(&result, matches)?;
                        params["context"] = result["context"].take();
                        params["url"] = Value::Null;
                    }
                    Err(error) if matches!(error.kind, ErrorKind::Model | ErrorKind::DaemonGone) => return Err(error),
                    Err(error) => print_error(&error, matches.get_flag("json")),
                }
            }
        }
        print_prompt();
    }
    Ok(())
}
