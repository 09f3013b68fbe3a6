//! Opens, adopts, finds and closes a session's tabs.

use std::sync::Arc;

use futures_util::future::join_all;
use tabd_cdp::domains::target::{CloseTargetParams, CreateTargetParams};
use tabd_protocol::text::{count, quote_truncated};
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use super::{Call, Session};
use crate::browser::BrowserContext;
use crate::call_context::CallContext;
use crate::tab::Tab;

const MAX_TABS: usize = 200;

impl Session {
    pub async fn open_tab(&self, call: &CallContext, context: &BrowserContext) -> Result<Arc<Tab>> {
        if self.tabs.count() >= MAX_TABS {
            return Err(Error::new(ErrorKind::TooLarge, format!("a session may have at most {MAX_TABS} tabs")));
        }
        let browser = context.browser.clone();
        let create = CreateTargetParams {
            browser_context_id: context.to_cdp_id(),
            // A tab behind another draws no frames, so with no one watching each gets a window of its own.
            new_window: browser.is_headless().then_some(true),
            background: (!browser.is_headless()).then_some(!browser.is_launched()),
            ..CreateTargetParams::new("about:blank")
        };
        call.set_wait_reason("a tab to open");
        let scope = self.scope.clone();
        // A task of its own, so that a cancelled call leaves no tab without an owner.
        let opening = tokio::spawn(async move {
            let created = browser.request(create).await?;
            browser.attach_tab(&created.target_id).await.inspect(|tab| tab.join_session(&scope, false))
        });
        let tab = opening.await.map_err(Error::internal)??;
        tab.wait_until_ready(call).await?;
        if let Err(error) = tab.check_initial_emulation(call).await {
            return self.close_tab(&tab).await.and(Err(error));
        }
        Ok(tab)
    }

    /// Takes over a tab that is open already. `is_users` keeps it from being closed with the session.
    pub(super) async fn adopt_tab(
        &self,
        call: &CallContext,
        context: &BrowserContext,
        id: &str,
        is_users: bool,
    ) -> Result<Arc<Tab>> {
        let tab = context.browser.attach_tab(id).await?;
        tab.join_session(&self.scope, is_users);
        if let Err(error) = tab.check_responsive(call).await {
            return self.release_tab(&tab).await.and(Err(error));
        }
        Ok(tab)
    }

    /// One of the session's tabs, or one of the user's, which it then adopts.
    pub async fn get_tab_by_prefix(self: &Arc<Self>, call: &Call, prefix: &str) -> Result<Arc<Tab>> {
        let context = self.get_context(call).await?;
        let browser = &context.browser;
        let prefix = prefix.to_uppercase();
        let has_prefix = |id: &String| !prefix.is_empty() && id.to_uppercase().starts_with(&prefix);
        let mut ids: Vec<String> = self.tabs.list().iter().map(|tab| tab.id.clone()).filter(has_prefix).collect();
        if ids.is_empty() {
            let pages = browser.targets.list_pages().into_iter();
            ids = pages
                .filter(|page| has_prefix(&page.id) && call.manager.is_listable(browser, page))
                .map(|page| page.id)
                .collect();
        }
        let label = quote_truncated(&prefix, 40);
        let id = match ids.as_slice() {
            [id] => id,
            [] => {
                return Err(Error::new(ErrorKind::TabGone, format!("no open tab has the id {label}"))
                    .hint("list-tabs shows the tabs"));
            }
            _ => {
                return Err(Error::new(
                    ErrorKind::Ambiguous,
                    format!("{} begin with {label}", count(ids.len(), "tab id")),
                )
                .with("candidates", &ids));
            }
        };
        let deny = |reason: &str| Err(Error::new(ErrorKind::Denied, format!("the tab {label} {reason}")));
        if let Some(tab) = self.tabs.get(id) {
            Ok(tab)
        } else if browser.targets.get_tab(id).is_some_and(|tab| tab.find_scope().is_some()) {
            deny("belongs to another session")
        } else if call.is_passive {
            deny("is the user's, and no session has adopted it")
        } else if !self.may_adopt(call) {
            deny("is the user's, which an isolated or confined session cannot adopt")
        } else {
            self.adopt_tab(call, &context, id, true).await
        }
    }

    pub fn may_adopt(&self, call: &CallContext) -> bool {
        !self.has_own_context && !call.caller.is_confined() && !self.is_confined()
    }

    /// Closes a tab that the session opened, and detaches from one that it adopted.
    async fn release_tab(&self, tab: &Arc<Tab>) -> Result<()> {
        if !tab.is_adopted() {
            return self.close_tab(tab).await;
        }
        self.tabs.remove(&tab.id);
        tab.browser.detach(&tab.cdp).await.log_error();
        Ok(())
    }

    pub async fn close_tab(&self, tab: &Arc<Tab>) -> Result<()> {
        self.tabs.remove(&tab.id);
        if tab.is_gone() {
            return Ok(());
        }
        // Its script would go on running in a renderer that it shares with its opener.
        if tab.is_stalled() || tab.opener().is_some_and(|opener| opener.is_stalled()) {
            tab.stop_hung_script().await;
        }
        tab.browser.targets.mark_closing(&tab.id);
        tab.browser.execute(CloseTargetParams::new(tab.id.clone())).await
    }

    /// Releases all of its tabs, and disposes of its own context.
    pub async fn close_tabs(&self) -> Result<()> {
        self.revoke_geolocation();
        join_all(self.tabs.list().iter().map(|tab| self.release_tab(tab))).await;
        if let Some(context) = self.find_context().filter(|context| context.browser.is_connected())
            && let Some(disposal) = context.dispose()
        {
            disposal.await.map_err(|error| context.browser.convert_error(error))?;
        }
        Ok(())
    }
}
