//! `tabd call` and each method's subcommand: calls the method and prints its result.

use std::io::Write;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};
use tabd_client::{Client, Paths};
use tabd_protocol::methods::{self, ExecuteJs, Pick, RunAgent, Screencast, Screenshot, Snapshot, Stop, Subscribe};
use tabd_protocol::{FilePath, Method, Result};

use crate::arguments::{parse_json, parse_params};
use crate::connection::Connection;
use crate::method_command::find_method;
use crate::output::{print_line, print_result, separate_eval_notices};
use crate::screenshots::allocate_screenshot_path;

pub fn build_command() -> Command {
    Command::new("call").about("Call any method with JSON params.").args([
        Arg::new("method").required(true).help("With or without browser_"),
        Arg::new("params").help("A JSON object, or - to read it from standard input"),
    ])
}

/// Prints notifications until the stream ends, the connection closes or stdout is closed.
fn print_events(connection: &mut Connection) {
    while let Some(event) = connection.read_notification() {
        if writeln!(std::io::stdout(), "{event}").is_err() || !event["ended"].is_null() {
            break;
        }
    }
}

pub fn run_command(paths: &Paths, command: &str, matches: &ArgMatches) -> Result<ExitCode> {
    let get_arg = |id: &str| matches.get_one::<String>(id).map(String::as_str);
    let (method_name, mut params) = match find_method(command) {
        Some(method) => (method.name, Value::Object(parse_params(method, matches)?)),
        None => {
            let name = get_arg("method").unwrap_or_default();
            let params = parse_json("the params", get_arg("params").unwrap_or("{}"))?;
            (methods::find_method(name).map_or(name, |method| method.name), params)
        }
    };
    let as_json = matches.get_flag("json");
    if method_name == Stop::INFO.name && Client::connect(paths)?.is_none() {
        let text = "no daemon is running";
        print_line(&if as_json { json!({"text": text}).to_string() } else { text.into() });
        return Ok(ExitCode::SUCCESS);
    }
    // A terminal cannot display image data, so the image goes to a file.
    if [Screenshot::INFO.name, Pick::INFO.name].contains(&method_name)
        && !as_json
        && params.is_object()
        && params["path"].is_null()
    {
        params["path"] = allocate_screenshot_path(paths, params.get("format"))?.into();
    }
    let needs_screenshot = method_name == Snapshot::INFO.name && !as_json && params["screenshot"] == true;
    let mut connection = if [RunAgent::INFO.name, ExecuteJs::INFO.name].contains(&method_name) {
        Connection::open_with_full_results(paths, matches)?
    } else {
        Connection::open(paths, matches)?
    };
    let mut result = connection.call_method(method_name, params)?;
    if method_name == ExecuteJs::INFO.name && !as_json {
        separate_eval_notices(&mut result);
    }
    print_result(&result, matches)?;
    if needs_screenshot {
        let path = FilePath(allocate_screenshot_path(paths, None)?.into());
        let screenshot = connection.call_for_json(Screenshot { path: Some(path), ..Screenshot::default() })?;
        print_line(screenshot["text"].as_str().unwrap_or_default());
    }
    if [Subscribe::INFO.name, Screencast::INFO.name].contains(&method_name) {
        print_events(&mut connection);
    }
    if method_name == Stop::INFO.name {
        // Blocks until the daemon's process exits, which closes the connection.
        connection.read_notification();
    }
    Ok(if result["success"] == false { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
