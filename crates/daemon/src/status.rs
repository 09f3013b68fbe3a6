//! The handler of `browser_status`.

use tabd_browser::Call;
use tabd_browser::handlers::describe_browsers;
use tabd_protocol::methods::DaemonStatus;
use tabd_protocol::text::lines_within;
use tabd_protocol::{Reply, Result, VERSION};

use crate::Daemon;

const MAX_TEXT_BYTES: usize = 3000;

impl Daemon {
    pub(crate) async fn get_status(&self, call: &Call) -> Result<Reply<DaemonStatus>> {
        let browser_status = describe_browsers(call).await;
        let status = DaemonStatus {
            pid: std::process::id(),
            version: VERSION.into(),
            tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks(),
            socket: self.socket_path.display().to_string(),
            browser: browser_status.browser,
            browsers: browser_status.browsers,
            sessions: browser_status.sessions,
            page: browser_status.page,
        };
        let mut lines = vec![format!("tabd {VERSION}, pid {}, on {}", status.pid, status.socket)];
        lines.extend(browser_status.lines);
        Ok(Reply::new(lines_within(&lines, MAX_TEXT_BYTES, "see `sessions` in the JSON"), status))
    }
}
