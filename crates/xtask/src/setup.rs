//! Installs what a fresh machine lacks, through its own package manager, and says so first.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{run, shell};

const BROWSERS: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser"];
const MANAGERS: [(&str, &[&str]); 5] = [
    ("apt-get", &["install", "-y", "-qq"]),
    ("dnf", &["install", "-y"]),
    ("pacman", &["-S", "--needed", "--noconfirm"]),
    ("zypper", &["install", "-y"]),
    ("brew", &["install"]),
];

fn has(program: &str) -> bool {
    which::which(program).is_ok()
}

fn install(packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    let names = packages.join(" ");
    let (manager, arguments) =
        MANAGERS.iter().find(|(manager, _)| has(manager)).with_context(|| format!("please install: {names}"))?;
    eprintln!("Installing with {manager}: {names}");
    let command = || {
        let needs_root = *manager != "brew" && !rustix::process::geteuid().is_root();
        let mut command = Command::new(if needs_root { "sudo" } else { manager });
        command.args(needs_root.then_some(manager)).env("DEBIAN_FRONTEND", "noninteractive");
        command
    };
    if *manager == "apt-get" {
        run(command().args(["update", "-qq"]))?;
    }
    run(command().args(*arguments).args(packages))
}

fn has_browser() -> bool {
    std::env::var_os("TABD_CHROME").is_some()
        || BROWSERS.into_iter().any(has)
        || Path::new("/Applications/Google Chrome.app").exists()
}

pub fn browser() -> Result<()> {
    install(if has_browser() { &[] } else { &["chromium"] })
}

fn has_venv() -> bool {
    Command::new("python3").args(["-c", "import ensurepip"]).output().is_ok_and(|output| output.status.success())
}

/// The linters, type checkers and code generators. The Python client's generator runs ruff from a virtual environment.
pub fn install_check_tools() -> Result<()> {
    install_missing(&[(has("npm"), "npm"), (has_venv(), "python3-venv")])?;
    npm_packages()
}

/// Each entry of `packages` is whether the package is installed, and its name.
fn install_missing(packages: &[(bool, &str)]) -> Result<()> {
    install(&packages.iter().filter(|(is_installed, _)| !is_installed).map(|(_, name)| *name).collect::<Vec<_>>())
}

/// The names are Debian's, on which the tests run.
fn system_packages() -> Result<()> {
    let packages = [
        (has("chromium"), "chromium"),
        (has("npm"), "npm"),
        (has_venv(), "python3-venv"),
        (has("curl"), "curl"),
        (has("ss"), "iproute2"),
        (has("ps"), "procps"),
        (has("openssl"), "openssl"),
        (has("Xvfb"), "xvfb"),
        (has("xdotool"), "xdotool"),
        (has("systemd-socket-activate"), "systemd"),
        (Path::new("/usr/share/doc/python3.11/html").exists(), "python3.11-doc"),
        (Path::new("/usr/share/doc/rust-web-doc/html").exists(), "rust-web-doc"),
    ];
    install_missing(&packages)
}

/// Everything that the end-to-end tests and the measurements run.
pub fn install_fixtures() -> Result<()> {
    system_packages()?;
    npm_packages()?;
    shell("node tests/fixtures/install.js")
}

pub fn npm_packages() -> Result<()> {
    shell("npm install --no-audit --no-fund")
}
