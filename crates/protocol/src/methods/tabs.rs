use super::Navigated;
use crate::PageUse;
use crate::{Done, SecretKind};

choices! {
    DialogAction { Accept = "accept", Dismiss = "dismiss" }
}

outputs! {
    TabInfo {
        target_id: String,
        url: String,
        title: String,
        /// It is the session's current tab.
        current: bool,
        /// The session that owns it. A tab with none is the user's.
        session: Option<String>,
        opener_id: Option<String>,
    }

    TabList {
        tabs: Vec<TabInfo>,
    }

    OpenedUrl {
        url: String,
        ok: bool,
        target_id: Option<String>,
        title: Option<String>,
        status: Option<u16>,
        error: Option<String>,
    }

    OpenedUrls {
        /// One for each URL, in their order.
        results: Vec<OpenedUrl>,
    }

    /// An open alert, confirm, prompt or beforeunload dialog.
    Dialog {
        r#type: String,
        message: String,
        default_prompt: Option<String>,
    }

    PageMetrics {
        width: f64,
        height: f64,
        scroll_x: f64,
        scroll_y: f64,
        page_width: f64,
        page_height: f64,
    }

    PageDescription {
        url: String,
        title: String,
        #[serde(flatten)]
        metrics: Option<PageMetrics>,
        /// Present in place of the sizes while a dialog blocks the page.
        dialog: Option<Dialog>,
    }
}

methods! { "Tabs and dialogs";
    /// Open a tab and make it the current one.
    "browser_new_tab" NewTab -> Navigated [args: &["url"], secret_params: &[("url", SecretKind::Url)]] {
        /// Default: a blank page.
        url: Option<String>,
    }

    /// Open URLs in parallel, each in a new tab. The current tab stays.
    "browser_open_urls" OpenUrls -> OpenedUrls [
        args: &["urls"], timeout_ms: 60_000,
        secret_params: &[("urls", SecretKind::Url)]
    ] {
        /// At most 100.
        urls: Vec<String>,
    }

    /// List the session's tabs, and the user's tabs that it could adopt.
    "browser_list_tabs" ListTabs -> TabList [read_only: true] {}

    /// Name the session's current tab.
    "browser_current_tab" CurrentTab -> TabInfo [read_only: true] {}

    /// Make a tab the current one, adopting it if it is the user's.
    "browser_switch_tab" SwitchTab -> TabInfo [args: &["targetId"], recorded: Some(false)] {
        /// The tab's id, or a unique prefix of it.
        target_id: String,
        /// Also raise the tab in its window.
        raise: Option<bool>,
    }

    /// Close a tab, even one that is stuck.
    "browser_close_tab" CloseTab -> Done [args: &["targetId"], page_use: PageUse::Acts] {
        /// The tab's id, or a unique prefix of it. Default: the current tab.
        target_id: Option<String>,
    }

    /// Give the page's URL, title, size and scroll position, or its open dialog.
    "browser_page_info" PageInfo -> PageDescription [read_only: true] {}

    /// Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed.
    "browser_handle_dialog" HandleDialog -> super::Acted [
        args: &["action", "promptText"], page_use: PageUse::Acts,
        secret_params: &[("promptText", SecretKind::Input)]
    ] {
        /// `accept` is OK; `dismiss` is Cancel.
        action: DialogAction,
        /// The answer to a prompt. Default: what the prompt suggests.
        prompt_text: Option<String>,
    }
}
