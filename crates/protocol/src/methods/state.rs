use std::collections::BTreeMap;

use crate::{Done, FilePath};
use crate::{PageUse, SecretKind};

choices! {
    SameSite { Lax = "Lax", Strict = "Strict", None = "None" }
    StorageArea { Local = "local", Session = "session" }
}

pub type StorageItems = BTreeMap<String, String>;

outputs! {
    /// A cookie, as in Playwright's `storageState`.
    Cookie {
        name: String,
        value: String,
        domain: String,
        path: String,
        /// Seconds since 1970; -1 for a cookie that ends with the browser.
        #[serde(default)]
        expires: f64,
        #[serde(default)]
        http_only: bool,
        #[serde(default)]
        secure: bool,
        #[serde(default)]
        same_site: SameSite,
        /// The top-level site of a partitioned cookie.
        partition_key: Option<String>,
        #[serde(rename = "_crHasCrossSiteAncestor")]
        has_cross_site_ancestor: Option<bool>,
    }

    Cookies {
        cookies: Vec<Cookie>,
    }

    Storage {
        origin: String,
        items: StorageItems,
    }

    StateSummary {
        path: String,
        cookies: usize,
        /// The origins whose local storage it has.
        origins: Vec<String>,
    }
}

methods! { "Cookies, storage and logins";
    /// List cookies: those of the current site, or in an isolated session all of them.
    "browser_get_cookies" GetCookies -> Cookies [args: &["url"], read_only: true, reveals: true] {
        /// Those of this site.
        url: Option<String>,
        /// Those of every site.
        all: Option<bool>,
    }

    /// Set a cookie.
    "browser_set_cookie" SetCookie -> Done [
        args: &["name", "value"],
        secret_params: &[("value", SecretKind::Input), ("url", SecretKind::Literal)]
    ] {
        /// The cookie's name.
        name: String,
        /// May name secrets.
        value: String,
        /// The site that it is for. Default: the current page.
        url: Option<String>,
        /// Share it with the subdomains of this domain.
        domain: Option<String>,
        /// Default: `/`.
        path: Option<String>,
        /// Seconds since 1970. Default: it ends with the browser.
        expires: Option<f64>,
        /// Hide it from the page's scripts.
        http_only: Option<bool>,
        /// Send it only over TLS.
        secure: Option<bool>,
        /// When it is sent across sites.
        same_site: Option<SameSite>,
    }

    /// Delete cookies: those of the current site, or in an isolated session all of them.
    "browser_clear_cookies" ClearCookies -> Done [args: &["name"], secret_params: &[("url", SecretKind::Literal)]] {
        /// Only those of this name.
        name: Option<String>,
        /// Those of this site.
        url: Option<String>,
        /// Those of every site.
        all: Option<bool>,
    }

    /// List the current page's web storage.
    "browser_get_storage" GetStorage -> Storage [args: &["key"], read_only: true] {
        /// Only this key.
        key: Option<String>,
        /// Default: local.
        area: Option<StorageArea>,
    }

    /// Set a key of the current page's web storage.
    "browser_set_storage" SetStorage -> Done [
        args: &["key", "value"], page_use: PageUse::Evaluates,
        secret_params: &[("value", SecretKind::Input)]
    ] {
        /// The key.
        key: String,
        /// May name secrets.
        value: String,
        /// Default: local.
        area: Option<StorageArea>,
    }

    /// Delete a key, or all, of the current page's web storage.
    "browser_clear_storage" ClearStorage -> Done [args: &["key"], page_use: PageUse::Evaluates] {
        /// Default: every key.
        key: Option<String>,
        /// Default: local.
        area: Option<StorageArea>,
    }

    /// Save a login, as a Playwright `storageState` file that only its owner can read.
    ///
    /// It covers the current site, or in an isolated session every site.
    "browser_save_state" SaveState -> StateSummary [args: &["path"], read_only: true, privileged: true] {
        /// The file to write.
        path: FilePath,
        /// Cover every site.
        all: Option<bool>,
    }

    /// Load a login from a Playwright `storageState` file.
    ///
    /// In a session that shares its logins and is on a site, it covers only that site.
    "browser_load_state" LoadState -> StateSummary [args: &["path"]] {
        /// The file to read.
        path: FilePath,
        /// Cover every site in the file.
        all: Option<bool>,
    }
}
