//! Allow-lists and deny-lists of sites.
//!
//! They are enforced by a context's proxy settings, which hold for every frame, worker, popup, redirect
//! and WebSocket: all traffic goes to a proxy that cannot exist, and the permitted hosts bypass it.

use std::collections::BTreeSet;

use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};
use url::{Host, Url};

/// Nothing can listen on port 0.
const DEAD_PROXY: &str = "socks5://127.0.0.1:0";
const HOST_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
const MAX_ALLOWED: usize = 200;
/// Each denied host takes some hundreds of bypass patterns, which Chrome tries for every request.
const MAX_DENIED: usize = 50;

#[derive(Debug, Clone, PartialEq)]
struct Rule {
    host: String,
    has_subdomains: bool,
    port: Option<u16>,
}

#[derive(Debug, Clone, PartialEq)]
struct Layer {
    allow: Vec<Rule>,
    deny: Vec<Rule>,
}

/// Rules from several sources. A site must pass them all.
#[derive(Debug, Clone, Default)]
pub struct Sites(Vec<Layer>);

impl Rule {
    fn parse(text: &str) -> Result<Self> {
        let wrong =
            || Error::invalid(format!("{} is not a site: write host, *.host or host:port", quote_truncated(text, 80)));
        let site = text.trim().split_once("://").map_or(text.trim(), |(_, rest)| rest).trim_end_matches('/');
        let (has_subdomains, site) = site.strip_prefix("*.").map_or((false, site), |rest| (true, rest));
        let (host, port) = match site.rsplit_once(':').filter(|_| !site.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong())?)),
            None => (site, None),
        };
        let host = Host::parse(host.trim_end_matches('.')).map_err(|_| wrong())?.to_string();
        let is_plain = host.starts_with('[') || host.chars().all(|c| HOST_CHARACTERS.contains(c));
        is_plain.then_some(Self { host, has_subdomains, port }).ok_or_else(wrong)
    }

    fn covers(&self, host: &str, port: Option<u16>) -> bool {
        let prefix = host.trim_end_matches('.').strip_suffix(&self.host);
        let is_host = prefix.is_some_and(|prefix| prefix.is_empty() || (self.has_subdomains && prefix.ends_with('.')));
        is_host && (self.port.is_none() || self.port == port)
    }
}

impl Sites {
    pub fn and(mut self, allow: &[String], deny: &[String]) -> Result<Self> {
        if allow.len() > MAX_ALLOWED || deny.len() > MAX_DENIED {
            return Err(Error::invalid(format!(
                "a site policy may allow at most {MAX_ALLOWED} sites, and deny at most {MAX_DENIED}"
            )));
        }
        let parse = |rules: &[String]| rules.iter().map(|rule| Rule::parse(rule)).collect::<Result<Vec<_>>>();
        let (allow, mut deny) = (parse(allow)?, parse(deny)?);
        if deny.iter().any(|rule| rule.port.is_some()) {
            let error = Error::invalid("a deny rule with a port cannot be enforced");
            return Err(error.hint("deny the whole host, or allow only the ports that may be reached"));
        }
        deny.iter_mut().for_each(|rule| rule.has_subdomains = true);
        if !allow.is_empty() || !deny.is_empty() {
            self.0.push(Layer { allow, deny });
        }
        Ok(self)
    }

    pub fn restricts(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_allow_list(&self) -> bool {
        self.0.iter().any(|layer| !layer.allow.is_empty())
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|layer| self.0.contains(layer))
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().flat_map(|layer| layer.allow.iter().chain(&layer.deny))
    }

    fn permits_host(&self, host: &str, port: Option<u16>) -> bool {
        let any = |rules: &[Rule]| rules.iter().any(|rule| rule.covers(host, port));
        // An IPv6 address has too many spellings of a denied host, so it has to be allowed by name.
        let is_open = |layer: &Layer| layer.allow.is_empty() && !host.starts_with('[');
        self.0.iter().all(|layer| (is_open(layer) || any(&layer.allow)) && !any(&layer.deny))
    }

    pub fn permits(&self, url: &Url) -> bool {
        url.host_str().is_none_or(|host| self.permits_host(host, url.port_or_known_default()))
    }

    /// Whether a cookie of this domain is sent to any permitted site.
    pub fn covers_domain(&self, domain: &str) -> bool {
        let host = domain.trim_start_matches('.');
        let is_under = |rule: &Rule| rule.host == host || (domain.starts_with('.') && rule.host.ends_with(domain));
        self.permits_host(host, None)
            || self.rules().any(|rule| is_under(rule) && self.permits_host(&rule.host, rule.port))
    }

    /// Chrome's bypass list cannot say "all but". So every ending of a rule's host is extended by each
    /// character that leads to no rule: all hosts that end so are treated alike, and one pattern names them.
    fn bypass_patterns(&self) -> Vec<String> {
        let hosts = self
            .rules()
            .filter(|rule| !rule.host.starts_with('['))
            .flat_map(|rule| [format!(".{}", rule.host), format!(".{}.", rule.host)]);
        let mut endings: BTreeSet<String> =
            hosts.flat_map(|host| (0..host.len()).map(move |at| host[at..].to_owned())).collect();
        endings.insert(String::new());
        let is_host =
            |name: &&String| !name.starts_with('.') && Host::parse(name).is_ok_and(|host| host.to_string() == **name);
        let mut classes: Vec<(String, String)> =
            endings.iter().filter(is_host).map(|host| (host.clone(), host.clone())).collect();
        classes.extend(
            self.rules().filter(|rule| rule.host.starts_with('[')).map(|rule| (rule.host.clone(), rule.host.clone())),
        );
        for ending in &endings {
            let longer = HOST_CHARACTERS.chars().map(|c| format!("{c}{ending}"));
            let open = longer.filter(|longer| !endings.contains(longer) && !longer.contains(".."));
            classes.extend(open.map(|longer| (format!("*{longer}"), format!("~{longer}"))));
        }
        let ports: BTreeSet<u16> = self.rules().filter_map(|rule| rule.port).collect();
        let patterns = |(pattern, example): (String, String)| match self.permits_host(&example, None) {
            true => vec![pattern],
            false => ports
                .iter()
                .filter(|port| self.permits_host(&example, Some(**port)))
                .map(|port| format!("{pattern}:{port}"))
                .collect(),
        };
        classes.into_iter().flat_map(patterns).collect()
    }

    /// The proxy and bypass list that enforce the rules.
    pub fn proxy_settings(&self) -> Option<(String, String)> {
        // Loopback addresses bypass a proxy unless told not to; later rules win.
        self.restricts().then(|| (DEAD_PROXY.into(), format!("<-loopback>;{}", self.bypass_patterns().join(";"))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites(allow: &[&str], deny: &[&str]) -> Sites {
        let owned = |rules: &[&str]| rules.iter().map(|rule| rule.to_string()).collect::<Vec<_>>();
        Sites::default().and(&owned(allow), &owned(deny)).unwrap()
    }

    #[test]
    fn rules_name_hosts_and_not_their_lookalikes() {
        let rules = sites(&["*.a.test", "https://B.test:8443/"], &["bad.a.test"]);
        let permits = |url: &str| rules.permits(&url.parse().unwrap());
        assert!(permits("http://a.test") && permits("http://x.a.test:81") && permits("https://b.test:8443"));
        assert!(!permits("http://nota.test") && !permits("https://b.test") && !permits("http://x.bad.a.test."));
    }

    #[test]
    fn the_bypass_list_names_exactly_the_permitted_hosts() {
        let mut random = fastrand::Rng::with_seed(4);
        let host = |random: &mut fastrand::Rng| {
            (0..random.usize(1..4)).map(|_| ["a", "b", "ab", "ba"][random.usize(..4)]).collect::<Vec<_>>().join(".")
        };
        for _ in 0..60 {
            let allow: Vec<String> = (0..random.usize(..3))
                .map(|_| ["", "*."][random.usize(..2)].to_owned() + &host(&mut random) + ["", ":81"][random.usize(..2)])
                .collect();
            let rules = Sites::default().and(&allow, &[host(&mut random)]).unwrap();
            let patterns = rules.bypass_patterns();
            for _ in 0..60 {
                let (name, port) = (host(&mut random) + ["", "."][random.usize(..2)], random.u16(80..82));
                let fits = |pattern: &String| {
                    let pattern = pattern.strip_suffix(&format!(":{port}")).unwrap_or(pattern);
                    pattern.strip_prefix('*').map_or(name == pattern, |ending| name.ends_with(ending))
                };
                assert_eq!(patterns.iter().any(fits), rules.permits_host(&name, Some(port)), "{name}:{port} {rules:?}");
            }
        }
    }
}
