//! What keeps a caller within its policy, and secrets out of what tabd writes.

mod encodings;
mod file_policy;
mod redactor;
mod secret_set;
mod secrets;
mod site_policy;

pub use file_policy::write_atomically;
pub(crate) use file_policy::{confine, create_private_directory, read_file, write_file};
pub use redactor::{MASK, Redactor, mask_headers};
pub use secret_set::{SecretSet, SecretStore};
pub(crate) use secrets::{Expanded, SecretResolver};
pub(crate) use site_policy::Sites;
use tabd_protocol::caller::Policy;
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, Result};
use url::Url;

/// Refuses a URL that this policy and these sites do not reach.
pub(crate) fn check_url(policy: &Policy, sites: &Sites, url: &Url) -> Result<()> {
    let refuse =
        |why: &str| Err(Error::new(ErrorKind::Denied, format!("{} {why}", escape_truncated(url.as_str(), 200))));
    let is_limited = policy.confine.is_some() || sites.restricts();
    match url.scheme() {
        "http" | "https" | "ws" | "wss" if !sites.permits(url) => refuse("is blocked by the site policy"),
        "http" | "https" | "ws" | "wss" | "data" | "blob" => Ok(()),
        "about" if url.path() == "blank" => Ok(()),
        "file" if policy.confine.is_none() && sites.is_allow_list() => refuse("is not on the list of allowed sites"),
        "file" => confine(policy, &url.to_file_path().unwrap_or_default()).map(drop),
        _ if is_limited => refuse("is not a web page, and the policy allows nothing else"),
        _ => Ok(()),
    }
}
