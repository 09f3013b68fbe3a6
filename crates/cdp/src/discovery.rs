//! Finds a browser to launch, or one that is running with debugging on.

use std::path::{Path, PathBuf};

use chromiumoxide::detection::{DetectionOptions, default_executable};

/// The first Chrome, Chromium, Edge or Brave on this machine.
pub fn find_executable() -> Option<PathBuf> {
    let others = [
        "google-chrome",
        "brave-browser",
        "brave",
        "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
        "chromium-headless-shell",
    ];
    let known = default_executable(DetectionOptions::default()).ok().filter(|path| path.is_file());
    known.or_else(|| others.iter().find_map(|name| which::which(name).ok()))
}

/// The data directory of an everyday browser.
pub struct Installation {
    pub name: &'static str,
    pub directory: PathBuf,
}

/// The everyday browsers that have been run by this user.
pub fn list_installations() -> Vec<Installation> {
    let Some(dirs) = directories::BaseDirs::new() else { return Vec::new() };
    let (config, home) = (dirs.config_dir(), dirs.home_dir());
    let candidates = [
        ("Chrome", config.join(if cfg!(target_os = "macos") { "Google/Chrome" } else { "google-chrome" })),
        ("Chromium", config.join(if cfg!(target_os = "macos") { "Chromium" } else { "chromium" })),
        ("Edge", config.join(if cfg!(target_os = "macos") { "Microsoft Edge" } else { "microsoft-edge" })),
        ("Brave", config.join("BraveSoftware/Brave-Browser")),
        ("Chromium", home.join("snap/chromium/common/chromium")),
        ("Chrome", home.join(".var/app/com.google.Chrome/config/google-chrome")),
        ("Chromium", home.join(".var/app/org.chromium.Chromium/config/chromium")),
    ];
    candidates
        .into_iter()
        .filter(|(_, directory)| directory.is_dir())
        .map(|(name, directory)| Installation { name, directory })
        .collect()
}

/// The WebSocket URL in a data directory's port file. The file outlives its browser.
pub fn read_endpoint(directory: &Path) -> Option<String> {
    let text = std::fs::read_to_string(directory.join("DevToolsActivePort")).ok()?;
    let mut lines = text.lines();
    let port: u16 = lines.next()?.trim().parse().ok()?;
    let path = lines.next().map(str::trim).filter(|path| path.starts_with('/')).unwrap_or("/devtools/browser");
    Some(format!("ws://127.0.0.1:{port}{path}"))
}

/// The live process that holds a data directory, by the lock that Chrome keeps in it.
pub fn find_lock_owner(directory: &Path) -> Option<i32> {
    let lock = std::fs::read_link(directory.join("SingletonLock")).ok()?;
    let pid = lock.to_str()?.rsplit_once('-')?.1.parse().ok()?;
    rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid)?).is_ok().then_some(pid)
}
