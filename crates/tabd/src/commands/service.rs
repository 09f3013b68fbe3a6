//! `tabd service`: the socket-activated systemd user service.

use clap::{Arg, ArgMatches, Command};
use tabd_daemon::write_atomically;
use tabd_protocol::{Error, ErrorKind, Result};

use crate::output::print_line;

const SOCKET_UNIT: &str = include_str!("../../systemd/tabd.socket");
const SERVICE_UNIT: &str = include_str!("../../systemd/tabd.service");

pub fn build_command() -> Command {
    Command::new("service")
        .about("Install or remove the systemd user service.")
        .arg(Arg::new("action").required(true).value_parser(["install", "uninstall"]))
}

/// Returns whether `systemctl --user` succeeded.
fn run_systemctl(arguments: &[&str]) -> bool {
    std::process::Command::new("systemctl")
        .arg("--user")
        .args(arguments)
        .output()
        .is_ok_and(|output| output.status.success())
}

pub fn run_command(matches: &ArgMatches) -> Result<()> {
    let base_directories =
        directories::BaseDirs::new().ok_or_else(|| Error::new(ErrorKind::Io, "there is no home directory"))?;
    let unit_directory = base_directories.config_dir().join("systemd/user");
    let socket_path = unit_directory.join("tabd.socket");
    let service_path = unit_directory.join("tabd.service");
    if matches.get_one::<String>("action").is_some_and(|action| action == "uninstall") {
        run_systemctl(&["disable", "--now", "tabd.socket", "tabd.service"]);
        for unit in [socket_path, service_path].iter().filter(|unit| unit.exists()) {
            std::fs::remove_file(unit).map_err(|error| Error::io("remove", unit, error))?;
        }
        run_systemctl(&["daemon-reload"]);
        print_line(&format!("removed the units from {}", unit_directory.display()));
        return Ok(());
    }
    let executable = std::env::current_exe().map_err(|error| Error::io("find", "tabd".as_ref(), error))?;
    // systemd parses C escapes in a quoted path, and expands `%` specifiers.
    let quoted_path = tabd_protocol::text::quote(&executable.to_string_lossy()).replace('%', "%%");
    write_atomically(&socket_path, SOCKET_UNIT.as_bytes(), 0o644)?;
    write_atomically(&service_path, SERVICE_UNIT.replace("%h/.cargo/bin/tabd", &quoted_path).as_bytes(), 0o644)?;
    print_line(&format!("wrote tabd.socket and tabd.service to {}", unit_directory.display()));
    if run_systemctl(&["daemon-reload"]) && run_systemctl(&["enable", "--now", "tabd.socket"]) {
        print_line("enabled tabd.socket");
    } else {
        print_line("systemd did not enable it; once it runs for this user: systemctl --user enable --now tabd.socket");
    }
    Ok(())
}
