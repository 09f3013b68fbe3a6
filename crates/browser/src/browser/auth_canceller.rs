//! An extension that cancels the HTTP authentication challenges which no interceptor answers.
//!
//! Without a window nobody can close Chrome's login prompt, so the request would hang. `Fetch` reports a challenge only
//! for a request that it intercepts, and interception copies each upload's body into the protocol.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tabd_cdp::Extended;
use tabd_cdp::domains::extensions::LoadUnpackedParams;
use tabd_cdp::domains::runtime::EvaluateParams;
use tabd_cdp::domains::target::GetTargetsParams;
use tabd_protocol::{Error, Result};

use super::{Browser, create_attach_command};
use crate::security::write_atomically;
use crate::tab::create_target_filter;

const MANIFEST: &str = r#"{"manifest_version": 3, "name": "tabd", "version": "1", "host_permissions": ["<all_urls>"],
"permissions": ["webRequest", "webRequestAuthProvider"], "background": {"service_worker": "worker.js"}}"#;
const WORKER: &str =
    "chrome.webRequest.onAuthRequired.addListener(() => ({cancel: true}), {urls: ['<all_urls>']}, ['blocking']);";
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const START_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct IncognitoParams {
    enable_in_incognito: bool,
}

/// Until the extension listens, and where a browser's policy refuses it, tabs intercept their scripts' requests.
pub async fn install(browser: &Arc<Browser>, profile_directory: &Path) -> Result<()> {
    let directory = profile_directory.join("tabd-extension");
    write_atomically(&directory.join("manifest.json"), MANIFEST.as_bytes(), 0o600)?;
    write_atomically(&directory.join("worker.js"), WORKER.as_bytes(), 0o600)?;
    let command = LoadUnpackedParams::new(directory.display().to_string());
    let extension =
        browser.request(Extended { command, extra_params: IncognitoParams { enable_in_incognito: true } }).await?;
    let browser = browser.clone();
    tokio::spawn(async move {
        match tokio::time::timeout(START_TIMEOUT, wait_for_listener(&browser, &extension.id))
            .await
            .map_err(Error::internal)
            .flatten()
        {
            Ok(()) => browser.mark_auth_cancelled(),
            Err(error) => tracing::warn!(%error, "the extension that cancels login prompts did not start"),
        }
    });
    Ok(())
}

async fn wait_for_listener(browser: &Browser, extension_id: &str) -> Result<()> {
    let worker = loop {
        let workers =
            browser.request(GetTargetsParams { filter: create_target_filter("service_worker") }).await?.target_infos;
        match workers.into_iter().find(|worker| worker.url.contains(extension_id)) {
            Some(worker) => break worker,
            None => tokio::time::sleep(POLL_INTERVAL).await,
        }
    };
    let cdp = browser.cdp.get_sibling(&browser.request(create_attach_command(&worker.target_id)).await?.session_id);
    let check = EvaluateParams::new("chrome.webRequest.onAuthRequired.hasListeners()");
    while cdp.request(check.clone()).await.map_err(|error| browser.convert_error(error))?.result.value
        != Some(true.into())
    {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    browser.detach(&cdp);
    Ok(())
}
