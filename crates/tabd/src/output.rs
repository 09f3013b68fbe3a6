//! Prints results and errors.

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;

use clap::ArgMatches;
use serde_json::{Value, json};
use tabd_protocol::text::escape_controls;
use tabd_protocol::{Error, Result};

/// Writes `text` and a newline to stdout. Ignores write errors, such as a broken pipe after `| head`.
pub fn print_line(text: &str) {
    _ = std::io::stdout().lock().write_all(format!("{text}\n").as_bytes());
}

pub fn print_result(result: &Value, matches: &ArgMatches) -> Result<()> {
    if let Some(file) = matches.get_one::<String>("output") {
        let file = std::path::absolute(file).map_err(|error| Error::io("write", file.as_ref(), error))?;
        tabd_daemon::write_atomically(&file, format!("{result:#}\n").as_bytes(), 0o600)?;
    }
    match result["text"].as_str() {
        Some(text) if !matches.get_flag("json") => print_line(text),
        _ => print_line(&result.to_string()),
    }
    Ok(())
}

pub fn print_error(error: &Error, as_json: bool) {
    if as_json {
        print_line(&json!({"error": error}).to_string());
    }
    _ = writeln!(std::io::stderr(), "error: {error}");
}

/// Whether stdout is redirected separately from stderr, as by `$(…)` and `> FILE`.
fn is_output_captured() -> bool {
    let get_file_id = |stream: BorrowedFd| {
        File::from(stream.try_clone_to_owned().ok()?).metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
    };
    !std::io::stdout().is_terminal() && get_file_id(std::io::stdout().as_fd()) != get_file_id(std::io::stderr().as_fd())
}

/// Moves the notices of an `eval` result to stderr. If stdout is captured, also sets `text` to the untruncated value.
pub fn separate_eval_notices(result: &mut Value) {
    let notice_count = result["notices"].as_array().map_or(0, Vec::len);
    let mut lines: Vec<&str> = result["text"].as_str().unwrap_or_default().splitn(notice_count + 1, '\n').collect();
    let truncated_text = lines.pop().unwrap_or_default();
    for notice in lines {
        eprintln!("{notice}");
    }
    let text = match &result["value"] {
        // CRLF is data, as in CSV, and no terminal takes it for a command.
        Value::String(value) if is_output_captured() => {
            value.split("\r\n").map(escape_controls).collect::<Vec<_>>().join("\r\n")
        }
        value if is_output_captured() && !value.is_null() => escape_controls(&value.to_string()),
        _ => truncated_text.into(),
    };
    if result["value"].as_str().is_some_and(|value| is_output_captured() && value != text) {
        eprintln!("note: the value's control characters are escaped; --json gives it unchanged");
    }
    result["text"] = text.into();
}
