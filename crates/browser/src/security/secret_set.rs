//! The values to mask, and where an occurrence of each counts. No I/O.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Weak};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use parking_lot::Mutex;

use super::Redactor;
use super::encodings::list_encodings;

const MAX_PASSWORDS: usize = 1000;
const MAX_CREDENTIALS: usize = 300;
/// A credential is recognised by its start, which keeps the automaton small.
const CREDENTIAL_PREFIX_BYTES: usize = 24;
const MIN_COOKIE_BYTES: usize = 6;
/// The least of a secret that is masked where a budget has truncated it.
const TRUNCATED_PREFIX_BYTES: Range<usize> = 6..200;
/// A shorter named secret is too likely to be an ordinary word or an element id.
const MIN_WORD_BYTES: usize = 4;

/// Where an occurrence of a value counts as the secret.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rule {
    Anywhere,
    /// A short named secret: as a whole value under any key, or as a word of its own.
    WholeValue,
    /// A short password, or an API key: as the value of a key that names a credential.
    AfterCredentialKey,
    /// `name=value` in a list of cookies, or `Bearer token`. The first `kept_bytes` are the name, and stay.
    Credential {
        kept_bytes: usize,
    },
}

pub(super) struct Matcher {
    automaton: AhoCorasick,
    rules: Vec<Rule>,
    pub passwords: Vec<String>,
    pub has_secrets: bool,
}

#[derive(Default)]
struct Values {
    named: BTreeSet<String>,
    passwords: VecDeque<String>,
    credentials: VecDeque<(String, Rule)>,
    matcher: Option<Arc<Matcher>>,
}

#[derive(Default)]
pub struct SecretSet(Mutex<Values>);

/// Named secrets hold everywhere. Passwords and cookies hold only in their own browser context.
#[derive(Default)]
pub struct SecretStore {
    pub named: Arc<SecretSet>,
    /// Those of each profile's default context.
    shared: Mutex<HashMap<String, Arc<SecretSet>>>,
    isolated: Mutex<Vec<Weak<SecretSet>>>,
}

impl SecretStore {
    pub(crate) fn get_shared_set(&self, profile: &str) -> Arc<SecretSet> {
        self.shared.lock().entry(profile.into()).or_default().clone()
    }

    pub(crate) fn create_isolated_set(&self) -> Arc<SecretSet> {
        let set = Arc::new(SecretSet::default());
        let mut isolated = self.isolated.lock();
        isolated.retain(|known| known.strong_count() > 0);
        isolated.push(Arc::downgrade(&set));
        set
    }

    pub fn create_redactor(&self, contexts: &[Arc<SecretSet>]) -> Redactor {
        Redactor::new(contexts.iter().chain([&self.named]))
    }

    /// For the log, which is about every context.
    pub fn create_global_redactor(&self) -> Redactor {
        let mut contexts: Vec<_> = self.shared.lock().values().cloned().collect();
        contexts.extend(self.isolated.lock().iter().filter_map(Weak::upgrade));
        self.create_redactor(&contexts)
    }
}

/// Whether text could hardly occur by chance.
fn is_distinctive(value: &str) -> bool {
    let has = |test: fn(char) -> bool| value.chars().any(test);
    value.len() >= 12 || (value.len() >= 6 && has(char::is_alphabetic) && has(|c| !c.is_alphabetic()))
}

fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.=%+/~:|".contains(c)
}

/// Whether text ends with something like `password=` or `"pwd": "`.
fn ends_with_credential_key(before: &str) -> bool {
    let assignment = before.trim_end_matches(['"', '\'', '\\', ' ']);
    // In a multipart form, a blank line stands for the equals sign.
    let Some(key) = assignment.strip_suffix(['=', ':']).or(before.strip_suffix("\r\n\r\n")) else { return false };
    let key = key.trim_end_matches(['"', '\'', '\\', ' ']);
    let name =
        key.rsplit(|c: char| !c.is_alphanumeric() && !"_-[]".contains(c)).next().unwrap_or_default().to_lowercase();
    ["pass", "pw", "secret", "token", "pin", "key", "otp", "code", "credential"].iter().any(|word| name.contains(word))
}

fn is_whole_value(before: &str, after: &str) -> bool {
    let starts = before.is_empty() || before.ends_with(['"', '\'', '=', ':', '>', '\n']) || before.ends_with(": ");
    starts && (after.is_empty() || after.starts_with(['"', '\'', '\\', '&', ';', '<', '\r', '\n', ',', '}', '#', ' ']))
}

/// A part of a path, a host name or an address is not a word of its own.
fn is_whole_word(before: &str, after: &str) -> bool {
    let is_joined = |c: char| c.is_alphanumeric() || "/-_@".contains(c);
    !before.trim_end_matches('.').ends_with(is_joined) && !after.trim_start_matches('.').starts_with(is_joined)
}

impl Matcher {
    pub fn find(&self, text: &str, applies: impl Fn(Rule) -> bool) -> Vec<Range<usize>> {
        let select = |found: aho_corasick::Match| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            match Some(self.rules[found.pattern()]).filter(|rule| applies(*rule))? {
                Rule::Anywhere => Some(found.range()),
                Rule::WholeValue => {
                    // Masking a word such as `admin` in prose would reveal the secret, not hide it.
                    let is_ordinary = text[found.range()].chars().all(char::is_lowercase);
                    let is_word = found.len() >= MIN_WORD_BYTES && !is_ordinary && is_whole_word(before, after);
                    (is_word || is_whole_value(before, after)).then(|| found.range())
                }
                Rule::AfterCredentialKey => (ends_with_credential_key(before)
                    && !after.starts_with(char::is_alphanumeric))
                .then(|| found.range()),
                Rule::Credential { kept_bytes } => {
                    let is_prefix = found.len() - kept_bytes >= CREDENTIAL_PREFIX_BYTES;
                    let rest = after.find(|c| !is_token_character(c)).unwrap_or(after.len());
                    let is_in_query = before.ends_with(['?', '&']) || after[rest..].starts_with('&');
                    let is_whole =
                        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_') && (is_prefix || rest == 0);
                    (is_whole && !is_in_query).then(|| found.start() + kept_bytes..found.end() + rest)
                }
            }
        };
        self.automaton.find_iter(text).filter_map(select).collect()
    }
}

impl SecretSet {
    /// Never evicted.
    pub fn add_named(&self, value: &str) {
        let mut values = self.0.lock();
        if !value.trim().is_empty() && values.named.insert(value.into()) {
            values.matcher = None;
        }
    }

    /// Only for text that a caller or a person typed: a page must not choose what is masked by substring.
    pub fn add_password(&self, value: &str) {
        let mut values = self.0.lock();
        if !value.trim().is_empty() && !values.passwords.iter().any(|password| password == value) {
            values.passwords.push_front(value.into());
            values.passwords.truncate(MAX_PASSWORDS);
            values.matcher = None;
        }
    }

    pub fn add_cookie(&self, name: &str, value: &str) {
        if !name.is_empty() && value.len() >= MIN_COOKIE_BYTES {
            self.add_prefixed_credential(&format!("{name}="), value);
        }
    }

    fn add_prefixed_credential(&self, prefix: &str, token: &str) {
        let start = &token[..token.ceil_char_boundary(CREDENTIAL_PREFIX_BYTES)];
        self.add_credential(format!("{prefix}{start}"), Rule::Credential { kept_bytes: prefix.len() });
    }

    /// A value that is masked only after a key such as `token=`.
    pub fn add_keyed_credential(&self, value: &str) {
        for encoded in list_encodings(value).into_iter().filter(|encoded| !encoded.is_empty()) {
            self.add_credential(encoded, Rule::AfterCredentialKey);
        }
    }

    fn add_credential(&self, pattern: String, rule: Rule) {
        let mut values = self.0.lock();
        let credential = (pattern, rule);
        if !values.credentials.contains(&credential) {
            values.credentials.push_front(credential);
            values.credentials.truncate(MAX_CREDENTIALS);
            values.matcher = None;
        }
    }

    pub fn add_headers(&self, headers: &tabd_cdp::types::Headers) {
        for (name, value) in headers {
            let pairs: Vec<&str> = match (name.to_lowercase().as_str(), value.split_once(' ')) {
                ("cookie", _) => value.split(';').collect(),
                ("set-cookie", _) => value.lines().filter_map(|line| line.split(';').next()).collect(),
                ("authorization" | "proxy-authorization", Some((scheme, token))) if token.len() >= 8 => {
                    self.add_prefixed_credential(&format!("{scheme} "), token);
                    continue;
                }
                ("x-api-key", _) if value.len() >= 8 => {
                    self.add_keyed_credential(value);
                    continue;
                }
                _ => continue,
            };
            for (name, value) in pairs.iter().filter_map(|pair| pair.trim().split_once('=')) {
                self.add_cookie(name, value);
            }
        }
    }

    pub(super) fn matcher(&self) -> Option<Arc<Matcher>> {
        let mut values = self.0.lock();
        if values.matcher.is_none() {
            values.matcher = values.build_matcher().map(Arc::new);
        }
        values.matcher.clone()
    }
}

impl Values {
    fn build_matcher(&self) -> Option<Matcher> {
        let named = self.named.iter().map(|value| (value, Rule::WholeValue));
        let passwords = self.passwords.iter().map(|value| (value, Rule::AfterCredentialKey));
        let mut patterns: Vec<(String, Rule)> = Vec::new();
        for (value, short_rule) in named.chain(passwords) {
            let rule = if is_distinctive(value) { Rule::Anywhere } else { short_rule };
            patterns.extend(list_encodings(value).into_iter().map(|encoded| (encoded, rule)));
            let ends = TRUNCATED_PREFIX_BYTES
                .filter(|end| rule == Rule::Anywhere && *end < value.len() && value.is_char_boundary(*end));
            patterns.extend(ends.map(|end| (format!("{}…", &value[..end]), rule)));
        }
        let has_secrets = !patterns.is_empty();
        patterns.extend(self.credentials.iter().cloned());
        if patterns.is_empty() {
            return None;
        }
        let (texts, rules): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(texts)
            .ok()?;
        Some(Matcher { automaton, rules, passwords: self.passwords.iter().cloned().collect(), has_secrets })
    }
}
