//! `tabd doctor`: checks the config, data directory, browser, daemon and a page, with a hint for each failure.

use clap::{ArgMatches, Command};
use serde_json::json;
use tabd_client::{Client, Paths};
use tabd_daemon::{Config, discovery, read_config};
use tabd_protocol::caller::Caller;
use tabd_protocol::methods::{ExecuteJs, SessionClose};
use tabd_protocol::{Common, Error, ErrorKind, Result, VERSION};

use crate::connection::Connection;
use crate::output::print_line;

pub fn build_command() -> Command {
    Command::new("doctor").about("Check the set-up, and say how to mend it.")
}

fn check_browser(config: &Config) -> Result<String> {
    if let Some(endpoint) = &config.connect {
        return Ok(format!("attaches to {endpoint}"));
    }
    let configured_path = std::env::var_os("TABD_CHROME")
        .filter(|path| !path.is_empty())
        .map(Into::into)
        .or_else(|| config.chrome.clone());
    let browser_error = |message: String| {
        Error::new(ErrorKind::BrowserGone, message)
            .hint("install Chrome, Chromium, Edge or Brave, or set TABD_CHROME to its path")
    };
    let program =
        configured_path.or_else(discovery::find_executable).ok_or_else(|| browser_error("none was found".into()))?;
    let version_output = std::process::Command::new(&program)
        .arg("--version")
        .output()
        .map_err(|error| browser_error(format!("cannot run {}: {error}", program.display())))?;
    Ok(format!("{} ({})", program.display(), String::from_utf8_lossy(&version_output.stdout).trim()))
}

fn check_daemon(paths: &Paths) -> Result<String> {
    let Some(mut client) = Client::connect(paths)? else {
        return Ok(format!("none on {}; any command starts one", paths.socket.display()));
    };
    let daemon_info = client.send_handshake(&Caller::default())?;
    if daemon_info.version != VERSION {
        let error = Error::new(
            ErrorKind::Conflict,
            format!("it is version {:?}, and this command is {VERSION}", daemon_info.version),
        );
        return Err(error.hint("`tabd stop` ends it and closes its tabs"));
    }
    Ok(format!("pid {} on {}", daemon_info.pid, paths.socket.display()))
}

/// Evaluates a script in a temporary session.
fn check_page(paths: &Paths, matches: &ArgMatches) -> Result<String> {
    let mut connection = Connection::open_with_caller(paths, matches, tabd_client::create_caller())?;
    let session = format!("doctor-{}", std::process::id());
    let common = Common { session: Some(session.clone()), ..Common::default() };
    let eval_result = connection.call_typed(ExecuteJs { expression: "navigator.userAgent".into() }, common);
    let close_result = connection.call_typed(SessionClose { session: Some(session) }, Common::default());
    let user_agent = eval_result?.data.value.as_str().unwrap_or_default().to_owned();
    close_result.map(|_| format!("runs scripts as {user_agent}"))
}

pub fn run_command(paths: &Paths, matches: &ArgMatches) -> Result<()> {
    let config = read_config(&paths.config);
    let config_note = if paths.config.exists() { "" } else { " (none; the defaults apply)" };
    let checks = [
        ("config", config.clone().map(|_| format!("{}{config_note}", paths.config.display()))),
        (
            "data",
            Paths::create_private_directories(&paths.data)
                .map(|()| format!("{}; the log is {}", paths.data.display(), paths.log.display())),
        ),
        ("browser", check_browser(&config.unwrap_or_default())),
        ("daemon", check_daemon(paths)),
    ];
    let all_passed = checks.iter().all(|(_, result)| result.is_ok());
    let checks: Vec<_> = checks.into_iter().chain(all_passed.then(|| ("page", check_page(paths, matches)))).collect();
    let format_line = |(name, result): &(&str, Result<String>)| match result {
        Ok(details) => format!("ok    {name:<8}{details}"),
        Err(error) => format!("FAIL  {name:<8}{error}"),
    };
    let text = checks.iter().map(format_line).collect::<Vec<_>>().join("\n");
    let failure = checks.into_iter().find_map(|(name, result)| {
        Some(Error::new(result.err()?.kind, format!("the {name} check failed")).with("text", &text))
    });
    match (matches.get_flag("json"), &failure) {
        (false, _) => print_line(&text),
        (true, None) => print_line(&json!({"text": text}).to_string()),
        (true, Some(_)) => {}
    }
    failure.map_or(Ok(()), Err)
}
