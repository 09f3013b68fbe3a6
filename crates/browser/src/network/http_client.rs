//! The client for requests outside the browser.

use std::sync::LazyLock;

use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, Result};

pub const MAX_REDIRECTS: usize = 10;

/// It follows no redirect: each has to pass the caller's policy.
pub fn create_http_client(proxy: Option<&url::Url>) -> Result<reqwest::Client> {
    fn create_builder() -> reqwest::ClientBuilder {
        reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(format!("tabd/{}", tabd_protocol::VERSION))
    }
    static DIRECT: LazyLock<reqwest::Result<reqwest::Client>> = LazyLock::new(|| create_builder().build());
    let to_error = |error: &reqwest::Error| Error::new(ErrorKind::Network, format!("no HTTP client: {error}"));
    match proxy {
        Some(proxy) => reqwest::Proxy::all(proxy.as_str())
            .and_then(|proxy| create_builder().proxy(proxy).build())
            .map_err(|error| to_error(&error)),
        None => DIRECT.as_ref().cloned().map_err(to_error),
    }
}

pub fn describe_failure(url: &url::Url, error: &reqwest::Error) -> Error {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    Error::new(
        ErrorKind::Network,
        format!("cannot fetch {}: {}", escape_truncated(url.as_str(), 200), escape_truncated(&cause, 200)),
    )
}

/// At most `limit` bytes of a body, and whether there were more.
pub async fn read_body(response: &mut reqwest::Response, limit: usize) -> Result<(Vec<u8>, bool)> {
    let url = response.url().clone();
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| describe_failure(&url, &error))? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            body.truncate(limit);
            return Ok((body, true));
        }
    }
    Ok((body, false))
}
