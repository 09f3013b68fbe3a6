//! Cookies, and the sites that a call about them covers.

use std::sync::Arc;

use tabd_cdp::domains::network::{CookieParam, CookieSameSite, TimeSinceEpoch};
use tabd_cdp::types::Cookie as CdpCookie;
use tabd_protocol::methods::*;
use tabd_protocol::text::{count, escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Done, Error, ErrorKind, Reply, Result};
use url::Url;

use super::addresses::parse_address;
use crate::browser::BrowserContext;
use crate::call_context::Response;
use crate::session::{Call, Session};

pub(super) const LIST_BYTES: usize = 3000;
/// An expiry in the past, in seconds since 1970. Chrome deletes a cookie that is set with it.
const PAST_EXPIRY: f64 = 1.0;

/// The cookies and origins that a call applies to.
pub(super) struct SiteScope {
    pub session: Arc<Session>,
    pub context: BrowserContext,
    /// None is every site.
    host: Option<String>,
}

impl SiteScope {
    pub async fn resolve(call: &Call, url: Option<&str>, all: Option<bool>) -> Result<Self> {
        let session = call.get_session()?;
        let context = session.get_context(call).await?;
        let is_shared = context.id.is_none();
        if is_shared && call.caller.is_confined() && (all == Some(true) || url.is_some()) {
            let message = "a confined caller reaches only the current site's cookies in a shared context";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        if let Some(tab) = session.tabs.current().filter(|tab| !tab.is_gone())
            && !context.contains(&tab).await?
        {
            let error = Error::new(
                ErrorKind::Unsuitable,
                "the tab is private or of another profile, whose cookies are out of reach",
            );
            return Err(error.hint("open the site with new-tab, which uses the profile that was last in use"));
        }
        let site = match url {
            Some(url) => Some(parse_address(call, url)?),
            None if all == Some(true) || !is_shared => return Ok(Self { session, context, host: None }),
            None => Url::parse(&call.get_tab().await?.url()).ok(),
        };
        let host = site.and_then(|url| url.host_str().map(String::from)).ok_or_else(|| {
            Error::invalid("the tab is on no site, and other sessions share these cookies")
                .hint("open the site first, or pass `all`")
        })?;
        Ok(Self { session, context, host: Some(host) })
    }

    pub fn covers_domain(&self, domain: &str) -> bool {
        self.host.as_ref().is_none_or(|host| {
            host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain))
        })
    }

    pub fn covers_origin(&self, origin: &str) -> bool {
        let url =
            Url::parse(origin).ok().filter(|url| url.scheme().starts_with("http") && self.session.sites.permits(url));
        url.is_some_and(|url| url.host_str().is_some_and(|host| self.covers_domain(host)))
    }

    pub async fn list_cookies(&self) -> Result<Vec<CdpCookie>> {
        let mut cookies = self.context.get_cookies().await?;
        cookies.retain(|cookie| self.covers_domain(&cookie.domain));
        Ok(cookies)
    }
}

pub(super) fn to_cdp_same_site(same_site: SameSite) -> CookieSameSite {
    match same_site {
        SameSite::Lax => CookieSameSite::Lax,
        SameSite::Strict => CookieSameSite::Strict,
        SameSite::None => CookieSameSite::None,
    }
}

pub(super) fn from_cdp_cookie(cookie: CdpCookie) -> Cookie {
    Cookie {
        name: cookie.name,
        value: cookie.value,
        domain: cookie.domain,
        path: cookie.path,
        expires: cookie.expires,
        http_only: cookie.http_only,
        secure: cookie.secure,
        same_site: match cookie.same_site {
            Some(CookieSameSite::Lax) | None => SameSite::Lax,
            Some(CookieSameSite::Strict) => SameSite::Strict,
            Some(CookieSameSite::None) => SameSite::None,
        },
        has_cross_site_ancestor: cookie.partition_key.as_ref().map(|key| key.has_cross_site_ancestor),
        partition_key: cookie.partition_key.map(|key| key.top_level_site),
    }
}

fn format_cookie(cookie: &Cookie) -> String {
    let flags = [(cookie.http_only, " httpOnly"), (cookie.secure, " secure"), (cookie.expires < 0.0, " session")];
    let flags: String = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, label)| *label).collect();
    let location = format!("{}{}", cookie.domain, cookie.path);
    format!(
        "{} = {} {}{flags}",
        escape_truncated(&cookie.name, 80),
        quote_truncated(&cookie.value, 120),
        escape_truncated(&location, 120)
    )
}

pub async fn get_cookies(call: &Call, GetCookies { url, all }: GetCookies) -> Response<Cookies> {
    let scope = SiteScope::resolve(call, url.as_deref(), all).await?;
    let mut cookies: Vec<Cookie> = scope.list_cookies().await?.into_iter().map(from_cdp_cookie).collect();
    for cookie in &mut cookies {
        scope.session.secrets.add_cookie(&cookie.name, &cookie.value);
        if call.caller.is_confined() {
            cookie.value = call.mask_whole().into();
        }
    }
    let lines: Vec<String> = cookies.iter().map(format_cookie).collect();
    let text = if lines.is_empty() {
        "no cookies".into()
    } else {
        lines_within(&lines, LIST_BYTES, "see `cookies` in the JSON")
    };
    Ok(Reply::new(text, Cookies { cookies }))
}

pub async fn set_cookie(call: &Call, params: SetCookie) -> Response<Done> {
    let domain = params.domain.as_deref().map(|domain| domain.trim_start_matches('.'));
    let site = params.url.as_deref().or(domain);
    let url = match site {
        Some(site) => parse_address(call, site)?,
        None => Url::parse(&call.get_tab().await?.url())
            .ok()
            .filter(Url::has_host)
            .ok_or_else(|| Error::invalid("the tab is on no site: give `url`"))?,
    };
    let mut scope = SiteScope::resolve(call, site, None).await?;
    scope.session.check_url(&call.caller, &url)?;
    scope.host = url.host_str().map(String::from);
    let value = call.expand(&params.value, url.as_str()).await?.text;
    scope.session.secrets.add_cookie(&params.name, &value);
    let cookie = CookieParam {
        url: Some(url.origin().ascii_serialization()),
        domain: domain.map(|domain| format!(".{domain}")),
        path: Some(params.path.clone().unwrap_or_else(|| "/".into())),
        expires: params.expires.map(TimeSinceEpoch::new),
        http_only: params.http_only,
        secure: params.secure,
        same_site: params.same_site.map(to_cdp_same_site),
        ..CookieParam::new(params.name.as_str(), value.as_str())
    };
    let name = quote_truncated(&params.name, 80);
    let create_rejected_error = || {
        Error::new(ErrorKind::Rejected, format!("the browser refused the cookie {name}"))
            .hint("check its name, value, domain and expiry; SameSite None needs secure")
    };
    if let Err(error) = scope.context.set_cookies(vec![cookie]).await {
        return Err(if error.kind == ErrorKind::Protocol { create_rejected_error() } else { error });
    }
    if !scope.list_cookies().await?.iter().any(|cookie| cookie.name == params.name && cookie.value == value) {
        return Err(create_rejected_error());
    }
    Ok(Reply::done(format!("set the cookie {name} for {}", scope.host.unwrap_or_default())))
}

pub async fn clear_cookies(call: &Call, ClearCookies { name, url, all }: ClearCookies) -> Response<Done> {
    let scope = SiteScope::resolve(call, url.as_deref(), all).await?;
    let cookies = scope.list_cookies().await?;
    let expired: Vec<CookieParam> = cookies
        .iter()
        .filter(|cookie| name.as_ref().is_none_or(|name| cookie.name == *name))
        .map(|cookie| CookieParam { expires: Some(TimeSinceEpoch::new(PAST_EXPIRY)), ..cookie.to_param() })
        .collect();
    let text =
        format!("deleted {} of {}", count(expired.len(), "cookie"), scope.host.as_deref().unwrap_or("every site"));
    scope.context.set_cookies(expired).await?;
    Ok(Reply::done(text))
}
