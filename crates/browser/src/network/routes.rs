//! A session's routes and credentials: what its interceptor does with a request. No I/O.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabd_cdp::domains::fetch::{HeaderEntry, RequestPattern};
use tabd_cdp::domains::network::{ErrorReason, ResourceType};
use tabd_cdp::types::HttpRequest;
use tabd_protocol::methods::{Failure, Headers, Route, RouteInfo};
use tabd_protocol::text::{escape_truncated, size};
use tabd_protocol::{Error, Result};

const MAX_ROUTES: usize = 200;

/// A part of a URL; or with `*`, the whole URL or its path, with or without the query.
pub fn matches_url(pattern: &str, url: &str) -> bool {
    if !pattern.contains('*') {
        return url.contains(pattern);
    }
    let path = url.splitn(4, '/').nth(3).map(|rest| &url[url.len() - rest.len() - 1..]);
    let subject = path.filter(|_| pattern.starts_with('/')).unwrap_or(url);
    let fits = |text: &str| {
        let mut parts = pattern.split('*');
        let rest = text
            .strip_prefix(parts.next().unwrap_or_default())
            .and_then(|rest| rest.strip_suffix(parts.next_back().unwrap_or_default()));
        rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))).is_some()
    };
    fits(subject) || fits(subject.split('?').next().unwrap_or_default())
}

#[derive(Clone)]
pub enum Effect {
    Mock {
        status: u16,
        headers: Headers,
        body: Arc<[u8]>,
    },
    Fail(Failure),
    /// It goes to the network, with these headers added.
    Pass(Headers),
}

#[derive(Clone)]
pub struct Rule {
    pub id: u64,
    /// The params that made it, with its secrets still as references.
    pub source: Arc<Route>,
    /// Its body holds a secret, and so is not stored.
    pub has_secret_body: bool,
    pub pattern: String,
    pub method: Option<String>,
    /// The only origin that it applies to, when its headers hold a secret.
    pub origin: Option<String>,
    pub effect: Effect,
    pub delay_ms: u64,
    pub times: Option<u64>,
    pub hits: u64,
}

/// What to do with a paused request.
pub enum Decision {
    /// With these headers in place of its own.
    Continue(Option<Vec<HeaderEntry>>),
    Fulfill {
        status: u16,
        headers: Vec<HeaderEntry>,
        body: Arc<[u8]>,
    },
    Fail(ErrorReason),
}

#[derive(Default)]
struct Routes {
    rules: Vec<Rule>,
    last_id: u64,
    /// A name and a password for each origin.
    credentials: BTreeMap<String, (String, String)>,
    /// The origins whose login Chrome has cached.
    logged_in_origins: HashSet<String>,
    /// Percent-encoded, as in the proxy's URL.
    proxy_password: Option<String>,
}

#[derive(Default)]
pub struct Router(Mutex<Routes>);

/// A later header replaces an earlier one of the same name.
fn to_header_entries<'a>(headers: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<HeaderEntry> {
    let unique: HashMap<String, (&str, &str)> =
        headers.map(|(name, value)| (name.to_lowercase(), (name, value))).collect();
    unique.into_values().map(|(name, value)| HeaderEntry::new(name, value)).collect()
}

fn iterate_headers(headers: &Headers) -> impl Iterator<Item = (&str, &str)> {
    headers.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

fn to_error_reason(failure: Failure) -> ErrorReason {
    match failure {
        Failure::Failed => ErrorReason::Failed,
        Failure::Aborted => ErrorReason::Aborted,
        Failure::TimedOut => ErrorReason::TimedOut,
        Failure::Refused => ErrorReason::ConnectionRefused,
        Failure::Reset => ErrorReason::ConnectionReset,
        Failure::Unresolved => ErrorReason::NameNotResolved,
        Failure::Offline => ErrorReason::InternetDisconnected,
    }
}

impl Rule {
    pub fn info(&self) -> RouteInfo {
        let mut parts: Vec<String> =
            self.method.iter().map(|method| format!("for {}", escape_truncated(method, 12))).collect();
        parts.extend((self.delay_ms > 0).then(|| format!("waits {} ms", self.delay_ms)));
        parts.extend(match &self.effect {
            Effect::Mock { status, body, .. } => Some(format!("answers {status} with {}", size(body.len() as u64))),
            Effect::Fail(failure) => Some(format!("fails ({failure})")),
            Effect::Pass(headers) => (!headers.is_empty()).then(|| {
                format!("adds {}", escape_truncated(&headers.keys().cloned().collect::<Vec<_>>().join(", "), 100))
            }),
        });
        parts.extend(self.times.map(|times| format!("{times} times")));
        RouteInfo { id: self.id, pattern: self.pattern.clone(), action: parts.join(", "), hits: self.hits }
    }
}

impl Router {
    pub fn list_rules(&self) -> Vec<Rule> {
        self.0.lock().rules.clone()
    }

    pub fn has_rules(&self) -> bool {
        !self.0.lock().rules.is_empty()
    }

    pub fn reserve_id(&self) -> Result<u64> {
        let mut routes = self.0.lock();
        if routes.rules.len() >= MAX_ROUTES {
            return Err(Error::invalid(format!("a session may have at most {MAX_ROUTES} routes")));
        }
        routes.last_id += 1;
        Ok(routes.last_id)
    }

    pub fn add_rule(&self, rule: Rule) {
        let mut routes = self.0.lock();
        routes.last_id = routes.last_id.max(rule.id);
        routes.rules.push(rule);
    }

    /// Gives the ids of the rules that were removed.
    pub fn remove_rules(&self, test: impl Fn(&Rule) -> bool) -> Vec<u64> {
        self.0.lock().rules.extract_if(.., |rule| test(rule)).map(|rule| rule.id).collect()
    }

    pub fn get_credentials(&self, origin: &str) -> Option<(String, String)> {
        self.0.lock().credentials.get(origin).cloned()
    }

    pub fn set_credentials(&self, origin: &str, credentials: (String, String)) {
        let mut routes = self.0.lock();
        routes.logged_in_origins.remove(origin);
        routes.credentials.insert(origin.into(), credentials);
    }

    pub fn list_authenticated_origins(&self) -> Vec<String> {
        self.0.lock().credentials.keys().cloned().collect()
    }

    pub fn mark_logged_in(&self, origin: String) {
        self.0.lock().logged_in_origins.insert(origin);
    }

    /// A new browser has cached no login.
    pub fn clear_logins(&self) {
        self.0.lock().logged_in_origins.clear();
    }

    pub fn get_proxy_password(&self) -> Option<String> {
        self.0.lock().proxy_password.clone()
    }

    pub fn set_proxy_password(&self, password: String) {
        self.0.lock().proxy_password = Some(password);
    }

    /// `Fetch` patterns for the requests that a route or a login may apply to. Chrome copies the body of each match.
    pub fn list_interception_patterns(&self) -> Vec<RequestPattern> {
        let routes = self.0.lock();
        let escape = |pattern: &str| pattern.replace('\\', "\\\\").replace('?', "\\?");
        let routed = routes
            .rules
            .iter()
            .map(|rule| RequestPattern::builder().url_pattern(format!("*{}*", escape(&rule.pattern))).build());
        // After a page of the origin has logged in, Chrome authenticates its other requests from its own cache.
        let authenticated = routes.credentials.keys().map(|origin| RequestPattern {
            url_pattern: Some(format!("{origin}/*")),
            resource_type: routes.logged_in_origins.contains(origin).then_some(ResourceType::Document),
            request_stage: None,
        });
        routed.chain(authenticated).collect()
    }

    /// What to do with a request, and how long to hold it back first.
    pub fn decide(&self, request: &HttpRequest) -> (Decision, Duration) {
        let get_header = |name: &str| {
            iterate_headers(&request.headers).find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let preflight_method = get_header("access-control-request-method");
        let applies = |rule: &&mut Rule| {
            let is_its_origin = |origin: &String| {
                url::Url::parse(&request.url).is_ok_and(|url| url.origin().ascii_serialization() == *origin)
            };
            rule.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(preflight_method.unwrap_or(&request.method)))
                && rule.origin.as_ref().is_none_or(is_its_origin)
                && matches_url(&rule.pattern, &request.url)
        };
        // A mock stands for a server that lets the page read it.
        let fulfill = |status: u16, headers: &Headers, body: Arc<[u8]>| {
            let exposed = headers.keys().cloned().collect::<Vec<_>>().join(", ");
            let origin = get_header("origin");
            let cors = [
                ("Access-Control-Allow-Origin", origin),
                ("Access-Control-Allow-Credentials", origin.and(Some("true"))),
                ("Access-Control-Expose-Headers", origin.and(Some(exposed.as_str())).filter(|names| !names.is_empty())),
                ("Access-Control-Allow-Methods", preflight_method),
                ("Access-Control-Allow-Headers", get_header("access-control-request-headers")),
            ];
            let cors = cors.into_iter().filter_map(|(name, value)| Some((name, value?)));
            Decision::Fulfill { status, headers: to_header_entries(cors.chain(iterate_headers(headers))), body }
        };
        let routes = &mut *self.0.lock();
        let Some(rule) = routes.rules.iter_mut().rev().find(applies) else {
            return (Decision::Continue(None), Duration::ZERO);
        };
        let decision = match &rule.effect {
            Effect::Pass(_) if preflight_method.is_some() => return (Decision::Continue(None), Duration::ZERO),
            _ if preflight_method.is_some() => return (fulfill(204, &Headers::new(), Arc::default()), Duration::ZERO),
            Effect::Mock { status, headers, body } => fulfill(*status, headers, body.clone()),
            Effect::Pass(added) if added.is_empty() => Decision::Continue(None),
            Effect::Pass(added) => Decision::Continue(Some(to_header_entries(
                iterate_headers(&request.headers).chain(iterate_headers(added)),
            ))),
            Effect::Fail(failure) => Decision::Fail(to_error_reason(*failure)),
        };
        let delay = Duration::from_millis(rule.delay_ms);
        rule.hits += 1;
        routes.rules.retain(|rule| rule.times != Some(rule.hits));
        (decision, delay)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_fit_a_part_the_whole_or_the_path() {
        let url = "http://a.test:81/api/users?page=2";
        for pattern in ["/api/", "**/api/users", "/api/*", "*page=2", "http://a.test*/users", "*"] {
            assert!(matches_url(pattern, url), "{pattern}");
        }
        for pattern in ["/users*", "*/api", "https://*", "/api/users*users", "*.png"] {
            assert!(!matches_url(pattern, url), "{pattern}");
        }
    }
}
