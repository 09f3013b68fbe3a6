//! Gives a session its browser context, and sets its permissions.

use std::sync::Arc;

use tabd_cdp::domains::browser::PermissionSetting;
use tabd_cdp::types::Cookie;
use tabd_protocol::methods::Permissions;
use tabd_protocol::{Error, ErrorKind, Result};
use url::Position;

use super::{Call, Session, create_no_tab_error};
use crate::browser::{Browser, BrowserContext, BrowserKey};

impl Session {
    /// The session's context, after starting its browser and restoring what can be restored.
    pub async fn get_context(self: &Arc<Self>, call: &Call) -> Result<BrowserContext> {
        let mut recovery = self.recovery.lock().await;
        let context = match self.find_context() {
            Some(context) if context.browser.is_connected() => context,
            _ if call.is_passive => return Err(create_no_tab_error()),
            previous => {
                let context = self.open_context(call).await?;
                if let Some(previous) = previous {
                    self.begin_recovery(&previous.browser, recovery.get_or_insert_default());
                }
                context
            }
        };
        call.lease_browser(&context.browser);
        if let Some(unfinished) = recovery.as_mut().filter(|_| !call.is_passive) {
            self.recover(call, &context, unfinished).await?;
            *recovery = None;
        }
        match call.caller.headless {
            Some(is_headless) if context.browser.is_launched() && is_headless != context.browser.is_headless() => {
                let actual = if is_headless { "with a window" } else { "headless" };
                let error =
                    Error::new(ErrorKind::Conflict, format!("this session's browser is already running {actual}"));
                Err(error.hint("leave the flag out, use a session with another `profile`, or run `tabd stop` first"))
            }
            _ => Ok(context),
        }
    }

    async fn open_context(&self, call: &Call) -> Result<BrowserContext> {
        let key = self
            .options
            .profile
            .clone()
            .map_or_else(|| call.manager.browsers.get_default_key(call), BrowserKey::Profile);
        let browser = call.manager.get_browser(call, &key).await?;
        // What follows can take longer than a browser may idle.
        call.lease_browser(&browser);
        // Also disposes of it if the call is cancelled.
        let context = scopeguard::guard(self.create_context(browser).await?, |context| drop(context.dispose()));
        if self.has_own_context {
            context.enable_downloads().await?;
        }
        if self.sites.restricts() && !self.options.isolated {
            let shared = BrowserContext { browser: context.browser.clone(), id: None }.get_cookies().await?;
            context
                .set_cookies(
                    shared
                        .iter()
                        .filter(|cookie| self.sites.covers_domain(&cookie.domain))
                        .map(Cookie::to_param)
                        .collect(),
                )
                .await?;
        }
        for permissions in [&call.settings.permissions, &self.options.permissions] {
            // The user's own context takes none that names no origin.
            if permissions.origin.is_some() || context.is_owned_by_tabd() {
                self.set_permissions(&context, permissions, permissions.origin.as_deref()).await?;
            }
        }
        let context = scopeguard::ScopeGuard::into_inner(context);
        context.browser.add_scope(&self.scope);
        *self.context.lock() = Some(context.clone());
        self.router.clear_logins();
        Ok(context)
    }

    async fn create_context(&self, browser: Arc<Browser>) -> Result<BrowserContext> {
        if !self.has_own_context {
            return Ok(BrowserContext { browser, id: None });
        }
        let to_server = |url: &url::Url| {
            url[..Position::BeforeUsername].to_owned() + &url[Position::BeforeHost..Position::AfterPort]
        };
        let proxy = self.options.proxy.as_ref().map(|url| (to_server(url), "<-loopback>".into()));
        BrowserContext::create(browser, self.sites.proxy_settings().or(proxy)).await
    }

    /// Its next call gets a new context, and restores nothing.
    pub fn leave_context(&self) {
        if let Some(context) = self.context.lock().take() {
            context.browser.remove_scope(&self.scope);
        }
        self.tabs.take_all();
    }

    /// With no origin, for every origin of the context.
    pub async fn set_permissions(
        &self,
        context: &BrowserContext,
        permissions: &Permissions,
        origin: Option<&str>,
    ) -> Result<()> {
        context.set_permissions(permissions, origin).await?;
        for granted in self.geolocation.apply_permissions(permissions, origin) {
            context.browser.set_geolocation_permission(context.id.as_deref(), &granted, PermissionSetting::Denied);
        }
        Ok(())
    }

    /// With the emulated position gone, a grant that came with it would give away the real one.
    pub fn revoke_geolocation(&self) {
        let Some(context) = self.find_context() else { return };
        for origin in self.geolocation.take_granted() {
            context.browser.set_geolocation_permission(context.id.as_deref(), &origin, PermissionSetting::Prompt);
        }
    }
}
