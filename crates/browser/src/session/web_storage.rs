//! Reads and writes the web storage of a session's origins, also of those that no tab shows.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};
use tabd_cdp::domains::network::CookieParam;
use tabd_cdp::domains::page::{
    AddScriptToEvaluateOnNewDocumentParams as AddScript, RemoveScriptToEvaluateOnNewDocumentParams as RemoveScript,
};
use tabd_cdp::domains::storage::GetUsageAndQuotaParams;
use tabd_cdp::types::{Cookie, StorageUsage};
use tabd_protocol::methods::{StorageArea, StorageItems};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use super::Session;
use crate::browser::BrowserContext;
use crate::call_context::CallContext;
use crate::injected::calls::{AccessStorage, OriginStorage, StorageChange};
use crate::tab::Tab;

/// What a session holds that its profile does not keep, saved while its browser is closed on purpose.
#[derive(Default)]
pub struct SavedState {
    pub cookies: Vec<CookieParam>,
    pub local_storage: Vec<OriginStorage>,
    /// By the id of each tab.
    pub session_storage: HashMap<String, OriginStorage>,
    /// It has storage that could not be saved, such as IndexedDB.
    pub is_incomplete: bool,
}

/// Applies a change to the page's storage, and reads it.
pub async fn access_storage(
    call: &CallContext,
    tab: &Tab,
    area: StorageArea,
    change: Option<StorageChange>,
) -> Result<OriginStorage> {
    tab.call_main_page(call, AccessStorage { area, change }).await.map_err(|error| {
        match error.details.get("exception").and_then(Value::as_str) {
            Some("QuotaExceededError") => Error::new(ErrorKind::TooLarge, "the page's storage is full"),
            Some(_) => {
                Error::new(ErrorKind::Unsuitable, format!("{} has no web storage", escape_truncated(&tab.url(), 120)))
                    .hint("open the site first")
            }
            None => error,
        }
    })
}

/// Loads a URL whose page starts with this session storage.
pub(super) async fn load_with_session_storage(
    call: &CallContext,
    tab: &Tab,
    url: &str,
    storage: Option<&OriginStorage>,
) -> Result<()> {
    let Some(OriginStorage { origin, items }) = storage else { return tab.load_internally(call, url).await };
    let source = format!(
        "if (window === top && origin === {}) for (const [key, value] of {}) sessionStorage.setItem(key, value)",
        json!(origin),
        json!(items.iter().collect::<Vec<_>>()),
    );
    let script =
        tab.request(call, AddScript { world_name: Some("tabd-storage".into()), ..AddScript::new(source) }).await?;
    let result = tab.load_internally(call, url).await;
    tab.cdp.send(RemoveScript::new(script.identifier));
    result
}

impl Session {
    /// Adds items to each origin's local storage and reads it, in a tab of its own that never reaches the network.
    pub async fn merge_local_storage(
        &self,
        call: &CallContext,
        context: &BrowserContext,
        additions: Vec<OriginStorage>,
    ) -> Result<Vec<OriginStorage>> {
        if additions.is_empty() {
            return Ok(Vec::new());
        }
        let tab = self.open_tab(call, context).await?;
        tab.serve_blank_pages();
        let result = async {
            let mut merged = Vec::new();
            for OriginStorage { origin, items } in additions {
                tab.load_internally(call, &origin).await?;
                let change = StorageChange::Set { items: items.into_iter().collect() };
                merged.push(access_storage(call, &tab, StorageArea::Local, Some(change)).await?);
            }
            Ok(merged)
        }
        .await;
        self.close_tab(&tab).await.and(result)
    }

    /// The local storage of those of the origins that have any.
    pub async fn read_local_storage(
        &self,
        call: &CallContext,
        context: &BrowserContext,
        mut origins: BTreeSet<String>,
    ) -> Result<Vec<OriginStorage>> {
        let mut stored = Vec::new();
        for tab in self.tabs.list() {
            if tab.check_available().is_ok()
                && context.contains(&tab).await?
                && url::Url::parse(&tab.url()).is_ok_and(|url| origins.remove(&url.origin().ascii_serialization()))
            {
                stored.push(access_storage(call, &tab, StorageArea::Local, None).await?);
            }
        }
        let unvisited =
            origins.into_iter().map(|origin| OriginStorage { origin, items: StorageItems::new() }).collect();
        stored.extend(self.merge_local_storage(call, context, unvisited).await?);
        stored.retain(|storage| !storage.items.is_empty());
        Ok(stored)
    }

    async fn has_databases(
        &self,
        call: &CallContext,
        context: &BrowserContext,
        origins: &BTreeSet<String>,
    ) -> Result<bool> {
        // Usage is reported for the context of the tab that asks.
        let tab = self.open_tab(call, context).await?;
        let is_database = |part: &StorageUsage| {
            ["indexeddb", "file_systems"].contains(&part.storage_type.as_str()) && part.usage > 0.0
        };
        let mut has_databases = false;
        for origin in origins {
            let usage = tab.request(call, GetUsageAndQuotaParams::new(origin)).await.log_error();
            has_databases |= usage.is_none_or(|usage| usage.usage_breakdown.iter().any(is_database));
        }
        self.close_tab(&tab).await.map(|()| has_databases)
    }

    pub(super) async fn save_volatile_state(&self, call: &CallContext, context: &BrowserContext) -> SavedState {
        let mut saved = SavedState::default();
        let tabs = self.tabs.list();
        if context.id.is_some() {
            let origins = self.list_origins();
            saved.cookies =
                context.get_cookies().await.log_error().unwrap_or_default().iter().map(Cookie::to_param).collect();
            let save_storage = async {
                saved.local_storage = self.read_local_storage(call, context, origins.clone()).await?;
                Ok(!origins.is_empty() && self.has_databases(call, context, &origins).await?)
            };
            saved.is_incomplete = call.run(save_storage).await.log_error().unwrap_or(true);
        }
        for tab in tabs {
            if let Some(storage) = call.run(access_storage(call, &tab, StorageArea::Session, None)).await.log_error()
                && !storage.items.is_empty()
            {
                saved.session_storage.insert(tab.id.clone(), storage);
            }
        }
        saved
    }
}
