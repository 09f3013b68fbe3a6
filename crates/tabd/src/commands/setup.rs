//! `tabd setup`: connects to the user's own browser, and saves the choice in the config.

use std::io::IsTerminal;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::{Arg, ArgAction, ArgMatches, Command};
use tabd_client::Paths;
use tabd_daemon::discovery::{self, Installation};
use tabd_daemon::{read_config, write_atomically};
use tabd_protocol::methods::{Connect, Disconnect, Endpoint};
use tabd_protocol::{Error, ErrorKind, Result};

use crate::connection::Connection;
use crate::output::print_line;

/// How long to wait for the user to enable remote debugging.
const ENABLE_DEBUGGING_TIMEOUT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub fn build_command() -> Command {
    Command::new("setup").about("Connect your everyday browser, and remember the choice.").args([
        Arg::new("browser").help("chrome, chromium, edge, brave, or a browser's data directory"),
        Arg::new("launch")
            .long("launch")
            .action(ArgAction::SetTrue)
            .conflicts_with("browser")
            .help("Go back to a browser that tabd launches"),
    ])
}

/// Sets `connect` in the config to `directory`, or removes it. Preserves the rest of the file.
fn save_connect_setting(paths: &Paths, directory: Option<&Path>) -> Result<()> {
    read_config(&paths.config)?;
    let text = std::fs::read_to_string(&paths.config).unwrap_or_else(|_| "version = 1\n".into());
    let mut document: toml_edit::DocumentMut = text.parse().map_err(|error| Error::io("read", &paths.config, error))?;
    match directory {
        Some(directory) => document["connect"] = toml_edit::value(&*directory.to_string_lossy()),
        None => _ = document.remove("connect"),
    }
    write_atomically(
        &paths.config.canonicalize().unwrap_or(paths.config.clone()),
        document.to_string().as_bytes(),
        0o600,
    )
}

fn select_installation(requested: Option<&String>) -> Result<Installation> {
    if let Some(directory) =
        requested.and_then(|requested| Path::new(requested).canonicalize().ok()).filter(|directory| directory.is_dir())
    {
        return Ok(Installation { name: "the browser", directory });
    }
    let mut list_installations = discovery::list_installations();
    list_installations
        .retain(|installation| requested.is_none_or(|requested| installation.name.eq_ignore_ascii_case(requested)));
    let menu: Vec<String> = list_installations
        .iter()
        .zip(1..)
        .map(|(installation, number)| {
            format!("  {number}. {} ({})", installation.name, installation.directory.display())
        })
        .collect();
    let index = match list_installations.len() {
        0 => {
            return Err(Error::new(ErrorKind::BrowserGone, "no such browser has been run by this user")
                .hint("start it once, or name its data directory"));
        }
        1 => 0,
        _ if !std::io::stdin().is_terminal() => {
            return Err(Error::invalid(format!("name one of these browsers:\n{}", menu.join("\n"))));
        }
        _ => {
            print_line(&format!("Which browser should tabd use?\n{}", menu.join("\n")));
            let selection = std::io::stdin().lines().next().and_then(|line| line.ok()?.trim().parse::<usize>().ok());
            selection
                .filter(|number| (1..=list_installations.len()).contains(number))
                .ok_or_else(|| Error::invalid("answer with one of the numbers"))?
                - 1
        }
    };
    Ok(list_installations.swap_remove(index))
}

pub fn run_command(paths: &Paths, matches: &ArgMatches) -> Result<()> {
    if matches.get_flag("launch") {
        save_connect_setting(paths, None)?;
        _ = Connection::open(paths, matches)?.call_for_json(Disconnect {});
        print_line("tabd launches a browser of its own from now on.");
        return Ok(());
    }
    let Installation { name, directory } = select_installation(matches.get_one::<String>("browser"))?;
    let is_debugging_enabled =
        || discovery::find_lock_owner(&directory).is_some() && discovery::read_endpoint(&directory).is_some();
    if !is_debugging_enabled() {
        let instructions =
            format!("In {name}, open chrome://inspect/#remote-debugging and turn on \"Allow remote debugging\".");
        if std::io::stdin().is_terminal() {
            print_line(&format!("{instructions}\nWaiting for that..."));
        }
        let start_time = Instant::now();
        while !is_debugging_enabled() {
            if !std::io::stdin().is_terminal() || start_time.elapsed() > ENABLE_DEBUGGING_TIMEOUT {
                return Err(Error::new(ErrorKind::BrowserGone, format!("remote debugging is off in {name}"))
                    .hint(format!("{instructions} Then run this again.")));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }
    print_line(&format!("Connecting. When {name} asks whether to allow remote debugging, choose Allow."));
    let params = Connect { endpoint: Some(Endpoint::Address(directory.display().to_string())), headers: None };
    let result = Connection::open(paths, matches)?.call_for_json(params)?;
    save_connect_setting(paths, Some(&directory))?;
    print_line(result["text"].as_str().unwrap_or_default());
    print_line(&format!(
        "Saved in {}. Agents can now act with your logins; `tabd setup --launch` undoes this.",
        paths.config.display()
    ));
    Ok(())
}
