//! A browser context: the cookies, storage and permissions that its tabs share.

use std::sync::Arc;

use tabd_cdp::domains::browser::{
    BrowserContextId, PermissionDescriptor, PermissionSetting, SetDownloadBehaviorParams, SetPermissionParams,
};
use tabd_cdp::domains::network::CookieParam;
use tabd_cdp::domains::storage::{GetCookiesParams, SetCookiesParams};
use tabd_cdp::domains::target::{CreateBrowserContextParams, DisposeBrowserContextParams, GetBrowserContextsParams};
use tabd_cdp::types::Cookie;
use tabd_cdp::{ErrorCause, Pending};
use tabd_protocol::methods::Permissions;
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};

use super::Browser;
use crate::tab::Tab;

#[derive(Clone)]
pub struct BrowserContext {
    pub browser: Arc<Browser>,
    /// None is the browser's default context, which is shared.
    pub id: Option<String>,
}

impl BrowserContext {
    /// `proxy` has a server and a bypass list.
    pub async fn create(browser: Arc<Browser>, proxy: Option<(String, String)>) -> Result<Self> {
        let (proxy_server, proxy_bypass_list) = proxy.unzip();
        let create = CreateBrowserContextParams {
            dispose_on_detach: Some(true),
            proxy_server,
            proxy_bypass_list,
            ..Default::default()
        };
        let id = Some(browser.request(create).await?.browser_context_id);
        Ok(Self { browser, id })
    }

    pub fn to_cdp_id(&self) -> Option<BrowserContextId> {
        self.id.clone().map(Into::into)
    }

    /// False for the default context of the user's own browser.
    pub fn is_owned_by_tabd(&self) -> bool {
        self.id.is_some() || self.browser.is_launched()
    }

    pub async fn enable_downloads(&self) -> Result<()> {
        let command = SetDownloadBehaviorParams {
            browser_context_id: self.to_cdp_id(),
            ..self.browser.downloads.create_behavior_command(true)
        };
        self.browser.execute(command).await
    }

    /// None for the default context.
    pub fn dispose(&self) -> Option<Pending> {
        Some(self.browser.cdp.send(DisposeBrowserContextParams::new(self.to_cdp_id()?)))
    }

    /// Whether a tab has this context's cookies and storage. One of the user's may be private, or of another profile.
    pub async fn contains(&self, tab: &Tab) -> Result<bool> {
        if self.is_owned_by_tabd() {
            return Ok(true);
        }
        let contexts = self.browser.request(GetBrowserContextsParams::default()).await?;
        Ok(contexts.default_browser_context_id.is_none_or(|id| id == tab.context_id))
    }

    pub async fn get_cookies(&self) -> Result<Vec<Cookie>> {
        Ok(self.browser.request(GetCookiesParams { browser_context_id: self.to_cdp_id() }).await?.cookies)
    }

    pub async fn set_cookies(&self, cookies: Vec<CookieParam>) -> Result<()> {
        // chromiumoxide omits an empty list, which Chrome then rejects.
        if cookies.is_empty() {
            return Ok(());
        }
        self.browser.execute(SetCookiesParams { cookies, browser_context_id: self.to_cdp_id() }).await
    }

    /// With no origin, for every origin of the context.
    pub async fn set_permissions(&self, permissions: &Permissions, origin: Option<&str>) -> Result<()> {
        for (names, setting) in
            [(&permissions.grant, PermissionSetting::Granted), (&permissions.deny, PermissionSetting::Denied)]
        {
            for name in names.iter().flatten() {
                let parts =
                    if name == "clipboard" { vec!["clipboard-read", "clipboard-write"] } else { vec![name.as_str()] };
                for part in parts {
                    self.set_permission(part, setting.clone(), origin).await?;
                }
            }
        }
        Ok(())
    }

    async fn set_permission(&self, name: &str, setting: PermissionSetting, origin: Option<&str>) -> Result<()> {
        let permission = PermissionDescriptor { user_visible_only: Some(true), ..PermissionDescriptor::new(name) };
        let command = SetPermissionParams {
            origin: origin.map(String::from),
            browser_context_id: self.to_cdp_id(),
            ..SetPermissionParams::new(permission, setting)
        };
        self.browser.cdp.send(command).await.map(drop).map_err(|error| match error.classify() {
            Some(ErrorCause::UnknownPermission) => {
                Error::invalid(format!("{} is not a permission", quote_truncated(name, 60)))
                    .hint("the names are those of the Permissions API, such as geolocation or clipboard-read")
            }
            _ => self.browser.convert_error(error),
        })
    }
}
