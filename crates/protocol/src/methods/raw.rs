use std::collections::BTreeMap;

use crate::{PageUse, SecretKind};
use serde_json::{Map, Value};

pub type Headers = BTreeMap<String, String>;

outputs! {
    Evaluated {
        /// The result as JSON; `undefined` is null.
        value: Value,
    }

    HttpResponse {
        /// The URL after redirects.
        url: String,
        status: u16,
        headers: Headers,
        body: String,
        /// The body was longer than `maxBytes`.
        truncated: bool,
    }

    CdpResult {
        result: Value,
    }
}

methods! { "JavaScript, HTTP and raw protocol";
    /// Run JavaScript in the page and give its value.
    ///
    /// Promises are awaited, and top-level `await` and `return` work. A script that is still
    /// running at the deadline is stopped.
    "browser_execute_js" ExecuteJs -> Evaluated [command: Some("eval"), args: &["expression"], page_use: PageUse::Evaluates] {
        /// An expression, or statements.
        expression: String,
    }

    /// Fetch a URL outside the browser, without its cookies. An HTTP error status is a result.
    "browser_http_get" HttpGet -> HttpResponse [
        args: &["url"], read_only: true, timeout_ms: 20_000, recorded: Some(true),
        secret_params: &[("url", SecretKind::Url), ("headers", SecretKind::Headers)]
    ] {
        /// An http or https URL.
        url: String,
        /// Request headers. Values may name secrets.
        headers: Option<Headers>,
        /// In seconds. Default: 20.
        timeout: Option<f64>,
        /// The most of the body to keep. Default: 1 MB; at most 32 MB.
        max_bytes: Option<usize>,
    }

    /// Send one Chrome DevTools Protocol command to the tab, or for browser-wide domains to the browser.
    "browser_cdp" Cdp -> CdpResult [args: &["method", "params"], privileged: true, reveals: true, page_use: PageUse::Evaluates] {
        /// Such as `Page.getFrameTree`.
        method: String,
        /// The command's params.
        params: Option<Map<String, Value>>,
    }
}
