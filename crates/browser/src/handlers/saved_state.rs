//! Saves and loads cookies and local storage in Playwright's `storageState` format.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabd_cdp::domains::network::{CookieParam, CookiePartitionKey, TimeSinceEpoch};
use tabd_protocol::methods::*;
use tabd_protocol::text::{count, escape_truncated};
use tabd_protocol::{Error, Reply};

use super::cookies::{SiteScope, from_cdp_cookie, to_cdp_same_site};
use crate::call_context::Response;
use crate::injected::calls::OriginStorage;
use crate::security::{read_file, write_atomically};
use crate::session::Call;

const MAX_STATE_BYTES: u64 = 64 << 20;
const STATE_FILE_MODE: u32 = 0o600;
/// The `expires` of a cookie that ends with the browser.
const SESSION_COOKIE_EXPIRY: f64 = -1.0;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a storageState object")]
struct StateFile {
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<OriginState>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct OriginState {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
}

#[derive(Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

impl OriginState {
    fn from_storage(OriginStorage { origin, items }: OriginStorage) -> Self {
        Self { origin, local_storage: items.into_iter().map(|(name, value)| Item { name, value }).collect() }
    }

    fn to_storage(&self) -> OriginStorage {
        let items = self.local_storage.iter().map(|item| (item.name.clone(), item.value.clone())).collect();
        OriginStorage { origin: self.origin.clone(), items }
    }
}

fn to_cookie_param(cookie: &Cookie) -> CookieParam {
    let expires = if cookie.expires > 0.0 { cookie.expires } else { SESSION_COOKIE_EXPIRY };
    let has_cross_site_ancestor = cookie.has_cross_site_ancestor.unwrap_or(true);
    CookieParam {
        domain: Some(cookie.domain.clone()),
        path: Some(cookie.path.clone()),
        expires: Some(TimeSinceEpoch::new(expires)),
        http_only: Some(cookie.http_only),
        secure: Some(cookie.secure),
        same_site: Some(to_cdp_same_site(cookie.same_site)),
        partition_key: cookie
            .partition_key
            .clone()
            .map(|top_level_site| CookiePartitionKey { top_level_site, has_cross_site_ancestor }),
        ..CookieParam::new(cookie.name.as_str(), cookie.value.as_str())
    }
}

fn summarize_state(verb: &str, path: &Path, state: &StateFile) -> Reply<StateSummary> {
    let origins: Vec<String> = state.origins.iter().map(|entry| entry.origin.clone()).collect();
    let path = path.display().to_string();
    let text = format!(
        "{verb} {}: {}, and the storage of {}",
        escape_truncated(&path, 400),
        count(state.cookies.len(), "cookie"),
        count(origins.len(), "origin")
    );
    Reply::new(text, StateSummary { path, cookies: state.cookies.len(), origins })
}

pub async fn save_state(call: &Call, SaveState { path, all }: SaveState) -> Response<StateSummary> {
    let path = call.path(&path)?;
    let scope = SiteScope::resolve(call, None, all).await?;
    let mut origins = scope.session.list_origins();
    origins.retain(|origin| scope.covers_origin(origin));
    let storages = scope.session.read_local_storage(call, &scope.context, origins).await?;
    let cookies = scope.list_cookies().await?;
    let state = StateFile {
        cookies: cookies.into_iter().map(from_cdp_cookie).collect(),
        origins: storages.into_iter().map(OriginState::from_storage).collect(),
    };
    write_atomically(&path, format!("{:#}\n", json!(state)).as_bytes(), STATE_FILE_MODE)?;
    Ok(summarize_state("saved", &path, &state))
}

pub async fn load_state(call: &Call, LoadState { path, all }: LoadState) -> Response<StateSummary> {
    let path = call.path(&path)?;
    let text =
        String::from_utf8(read_file(&path, MAX_STATE_BYTES)?).map_err(|error| Error::io("read", &path, error))?;
    let mut state: StateFile = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::invalid(format!("{}: {error}", path.display())))?;
    // `all` defaults to true if the current tab has no site to restrict the import to.
    let is_on_site = call.get_session()?.tabs.current().is_some_and(|tab| tab.url().starts_with("http"));
    let scope = SiteScope::resolve(call, None, all.or(Some(!is_on_site))).await?;
    let now = jiff::Timestamp::now().as_second() as f64;
    let expired_count = state.cookies.extract_if(.., |cookie| cookie.expires > 0.0 && cookie.expires <= now).count();
    let total_count = state.cookies.len() + state.origins.len();
    state
        .cookies
        .retain(|cookie| scope.covers_domain(&cookie.domain) && scope.session.sites.covers_domain(&cookie.domain));
    state.origins.retain(|entry| scope.covers_origin(&entry.origin));
    let skipped_count = total_count - state.cookies.len() - state.origins.len();
    for cookie in &state.cookies {
        scope.session.secrets.add_cookie(&cookie.name, &cookie.value);
    }
    let cookies: Vec<CookieParam> = state.cookies.iter().map(to_cookie_param).collect();
    scope.context.set_cookies(cookies).await?;
    let storages: Vec<OriginStorage> = state.origins.iter().map(OriginState::to_storage).collect();
    scope.session.merge_local_storage(call, &scope.context, storages).await?;
    let mut reply = summarize_state("loaded", &path, &state);
    if expired_count > 0 {
        reply.text += &format!("\n({} had expired)", count(expired_count, "cookie"));
    }
    if skipped_count > 0 {
        reply.text += &format!("\n(left out {skipped_count} of other sites: `all` loads those that the policy allows)");
    }
    Ok(reply)
}
