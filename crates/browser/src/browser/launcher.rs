//! Prepares a profile, and launches a browser on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tabd_cdp::discovery;
use tabd_cdp::launch::{Options, Process};
use tabd_protocol::caller::DISPLAY_VARIABLES;
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{LogError, Result};

use super::{Browser, BrowserKey, Origin, auth_canceller, create_unavailable_error};
use crate::call_context::CallContext;
use crate::security::{create_private_directory, write_atomically};

/// A killed daemon's browser exits by itself, which takes seconds on a busy machine.
const PROFILE_LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Autofill would keep what is typed into forms, secrets too, as plain text. Without `restore_on_startup`,
/// Chrome drops the cookies that have no expiry, and with them most logins, when its last window closes.
const INITIAL_PREFERENCES: &str = r#"{"autofill": {"profile_enabled": false, "credit_card_enabled": false},
    "credentials_enable_service": false, "profile": {"password_manager_leak_detection": false},
    "session": {"restore_on_startup": 1}}"#;

/// Chrome's record of its tabs would bring them back at the next start, and holds what was typed in them.
pub fn remove_saved_tabs(profile_directory: &Path) {
    for name in ["Default/Sessions", "Default/Sessions_Encrypted"] {
        std::fs::remove_dir_all(profile_directory.join(name)).log_error();
    }
}

async fn prepare_profile(call: &CallContext, directory: &Path) -> Result<()> {
    create_private_directory(directory)?;
    let deadline = call.get_deadline_within(PROFILE_LOCK_TIMEOUT);
    while let Some(pid) = discovery::find_lock_owner(directory) {
        if tokio::time::Instant::now() >= deadline {
            let error =
                create_unavailable_error(format!("the profile {} is in use by process {pid}", directory.display()));
            return Err(error.hint("close that browser, or give the session another `profile`").with("pid", pid));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    remove_saved_tabs(directory);
    let preferences = directory.join("Default/Preferences");
    if preferences.exists() { Ok(()) } else { write_atomically(&preferences, INITIAL_PREFERENCES.as_bytes(), 0o600) }
}

fn create_options(call: &CallContext, profile_directory: &Path) -> Result<Options> {
    let caller = &call.caller;
    let configured = caller.variable("TABD_CHROME").map(Into::into).or_else(|| call.settings.executable.clone());
    let executable = configured.or_else(discovery::find_executable).ok_or_else(|| {
        create_unavailable_error("no Chrome, Chromium, Edge or Brave was found")
            .hint("install one, or set TABD_CHROME to its path")
    })?;
    let has_display =
        cfg!(target_os = "macos") || DISPLAY_VARIABLES[..2].iter().any(|name| caller.variable(name).is_some());
    Ok(Options {
        executable,
        profile: profile_directory.into(),
        headless: caller.headless.or(call.settings.headless).unwrap_or(!has_display || caller.variable("CI").is_some()),
        extra_flags: call.settings.flags.clone(),
        env: DISPLAY_VARIABLES
            .iter()
            .filter_map(|name| Some((name.to_string(), caller.variable(name)?.into())))
            .collect(),
    })
}

/// Sets `last_process` before the browser has responded, in case the call gives up.
pub async fn launch(
    call: &CallContext,
    profile: &str,
    profile_directory: PathBuf,
    download_directory: PathBuf,
    last_process: &mut Option<Process>,
) -> Result<Arc<Browser>> {
    let options = create_options(call, &profile_directory)?;
    prepare_profile(call, &profile_directory).await?;
    let (process, transport) =
        tabd_cdp::launch::launch(&options).map_err(|error| create_unavailable_error(format!("{error:#}")))?;
    tracing::info!(pid = process.pid, headless = options.headless, profile, "browser launched");
    *last_process = Some(process.clone());
    let origin = Origin::Launched { process: process.clone(), is_headless: options.headless, profile_directory };
    let browser = Browser::new(BrowserKey::Profile(profile.into()), origin, transport, download_directory);
    if browser.initialize().await.log_error().is_none() {
        let status = process.finish().await;
        let message = format!(
            "{} did not start ({status}): {}",
            options.executable.display(),
            escape_truncated(&process.read_stderr_tail(), 1500)
        );
        return Err(create_unavailable_error(message).hint("`tabd doctor` checks the set-up"));
    }
    if options.headless
        && let Err(error) = auth_canceller::install(&browser, &options.profile).await
    {
        tracing::warn!(%error, "cannot load the extension that cancels login prompts");
    }
    Ok(browser)
}
