use super::{Dialog, PageSnapshot};
use crate::PageUse;
use crate::{Done, SecretKind};

choices! {
    WaitUntil { Load = "load", Commit = "commit", DomContentLoaded = "domcontentloaded", NetworkIdle = "networkidle" }
}

outputs! {
    Navigated {
        target_id: String,
        /// The HTTP status of the document.
        status: Option<u16>,
        /// The page, unless a dialog blocks it. With `snapshot: false`, only `url` and `title` are filled.
        #[serde(flatten)]
        page: PageSnapshot,
        dialog: Option<Dialog>,
        /// Exceptions, console errors and failed requests while it loaded.
        errors: Vec<String>,
        /// The URL was a download, and the tab stayed where it was.
        download: Option<super::Download>,
    }
}

methods! { "Navigation";
    /// Go to a URL and answer with the page's snapshot.
    ///
    /// Without `waitUntil`, it waits for the document, then up to 2 s for the page to finish
    /// loading and drawing. A network failure is an error; an HTTP error status is a result.
    "browser_navigate" Navigate -> Navigated [
        command: Some("open"), args: &["url"], page_use: PageUse::Replaces,
        secret_params: &[("url", SecretKind::Url)],
        transient_params: &["snapshot"]
    ] {
        /// As in an address bar: `example.com`, `localhost:8000/cart`, `/tmp/page.html`.
        url: String,
        /// The moment to wait for.
        wait_until: Option<WaitUntil>,
        /// False answers without the snapshot.
        snapshot: Option<bool>,
    }

    /// Go back in the tab's history.
    "browser_go_back" GoBack -> Navigated [page_use: PageUse::Acts] {}

    /// Go forward in the tab's history.
    "browser_go_forward" GoForward -> Navigated [page_use: PageUse::Acts] {}

    /// Load the page again.
    "browser_reload" Reload -> Navigated [page_use: PageUse::Acts] {
        /// Bypass the cache.
        hard: Option<bool>,
    }

    /// Wait until the page has fired its load event.
    "browser_wait_for_load" WaitForLoad -> Done [args: &["timeout"], read_only: true, timeout_ms: 15_000, recorded: Some(true)] {
        /// In seconds. Default: 15.
        timeout: Option<f64>,
    }

    /// Wait for a fixed time. `browser_wait_for` is quicker and surer.
    "browser_wait" Wait -> Done [args: &["seconds"], read_only: true, recorded: Some(true)] {
        /// At most 3600.
        seconds: f64,
    }
}
