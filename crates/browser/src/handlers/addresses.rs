//! Converts the text of a `url` param to a URL that the caller may open.

use std::path::Path;

use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};
use url::Url;

use crate::session::Call;

const SCHEMES_WITHOUT_SLASHES: [&str; 7] = ["about", "data", "blob", "file", "view-source", "javascript", "mailto"];
const PATH_PREFIXES: [&str; 3] = ["/", "./", "../"];
const LOCAL_DOMAIN_SUFFIXES: [&str; 4] = [".localhost", ".local", ".test", ".internal"];
const HTTPS_PORT: u16 = 443;

/// Parses `text` as an address bar does, except that free text is an error and not a search.
pub(super) fn parse_address(call: &Call, text: &str) -> Result<Url> {
    infer_url(text.trim(), call.caller.cwd.as_deref()).ok_or_else(|| {
        Error::invalid(format!("{} is not a URL", quote_truncated(text, 200)))
            .hint("write it like example.com, localhost:8000/cart or ./page.html")
    })
}

fn is_local_domain(domain: &str) -> bool {
    !domain.contains('.') || LOCAL_DOMAIN_SUFFIXES.iter().any(|suffix| domain.ends_with(suffix))
}

fn infer_url(text: &str, cwd: Option<&Path>) -> Option<Url> {
    let scheme = text.split_once(':').filter(|(scheme, rest)| {
        rest.starts_with("//") || SCHEMES_WITHOUT_SLASHES.contains(&scheme.to_lowercase().as_str())
    });
    if scheme.is_some_and(|(scheme, _)| !scheme.contains(['/', '?'])) {
        return Url::parse(text).ok();
    }
    let file = cwd.map_or_else(|| text.into(), |cwd| cwd.join(text));
    let is_path = PATH_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    if is_path || (text.contains('.') && file.is_absolute() && file.is_file()) {
        return Url::from_file_path(file).ok().and_then(|url| Url::parse(url.as_str()).ok());
    }
    let implied_host = if text.starts_with(':') { "localhost" } else { "" };
    let mut url = Url::parse(&format!("http://{implied_host}{text}")).ok()?;
    let is_public = url.domain().is_some_and(|domain| !is_local_domain(domain));
    if url.port() == Some(HTTPS_PORT) || (url.port().is_none() && is_public) {
        url.set_scheme("https").ok()?;
    }
    Some(url)
}

/// Substitutes the secrets in `template`, and parses the result.
pub(super) async fn expand_address(call: &Call, template: &str) -> Result<Url> {
    let recipient = parse_address(call, template).map(String::from).unwrap_or_default();
    parse_address(call, &call.expand_url(template, &recipient).await?.text)
}

/// Like [`expand_address`], and fails unless the session's policy lets the caller open the URL.
pub(super) async fn resolve_page_url(call: &Call, template: &str) -> Result<Url> {
    let url = expand_address(call, template).await?;
    if matches!(url.scheme(), "javascript" | "mailto") {
        return Err(Error::invalid(format!("a {}: URL is not a page", url.scheme())));
    }
    let password = percent_encoding::percent_decode_str(url.password().unwrap_or_default());
    let session = call.get_session()?;
    session.secrets.add_password(&password.decode_utf8_lossy());
    session.check_url(&call.caller, &url)?;
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_parsed_as_in_an_address_bar() {
        for (text, expected) in [
            ("example.com/a?next=http://b", "https://example.com/a?next=http://b"),
            ("localhost:8000/cart", "http://localhost:8000/cart"),
            (":3000", "http://localhost:3000/"),
            ("127.0.0.1", "http://127.0.0.1/"),
            ("[::1]:81", "http://[::1]:81/"),
            ("shop.example.com:8080", "http://shop.example.com:8080/"),
            ("about:blank", "about:blank"),
            ("../my page.html", "file:///work/my%20page.html"),
        ] {
            assert_eq!(infer_url(text, Some("/work/site".as_ref())).map(String::from).as_deref(), Some(expected));
        }
        assert_eq!(infer_url("two words", None), None);
    }
}
