//! `${secret.NAME}` in text.

use std::process::Stdio;

use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};
use url::Url;

use tabd_protocol::caller::Caller;
use tabd_protocol::template::{Segment, Syntax, parse_template};

use super::{SecretSet, Sites};
use crate::settings::SecretSource;

/// The secrets that one caller may use: those of its environment, and those of the config.
pub struct SecretResolver<'a> {
    pub caller: &'a Caller,
    pub sources: &'a std::collections::BTreeMap<String, SecretSource>,
    /// Takes each value that is resolved, so that it is masked from then on.
    pub named: &'a SecretSet,
    /// Told the name of a secret whose command is about to run.
    pub on_command: &'a (dyn Fn(&str) + Sync),
}

/// Text with its secrets filled in.
pub struct Expanded {
    pub text: String,
    pub has_secret: bool,
}

/// An origin with a scheme must be met exactly; one without is a site rule.
fn matches_origin(allowed: &str, recipient: &Url) -> bool {
    match Url::parse(allowed).ok().filter(|url| url.host_str().is_some_and(|host| !host.contains('*'))) {
        Some(origin) => origin.origin() == recipient.origin(),
        None => {
            let has_scheme = allowed.split_once("://").is_none_or(|(scheme, _)| scheme == recipient.scheme());
            let rules = Sites::default().and(&[allowed.into()], &[]);
            has_scheme && recipient.has_host() && rules.is_ok_and(|rules| rules.permits(recipient))
        }
    }
}

fn create_not_set_error(name: &str) -> Error {
    let error = Error::new(ErrorKind::NotFound, format!("the secret {} is not set", escape_truncated(name, 80)));
    error
        .hint(format!("set TABD_SECRET_{0}, or give [secrets.{0}] a command in the config", escape_truncated(name, 80)))
}

impl SecretResolver<'_> {
    /// Fills in the secrets that `recipient`, an origin or a URL, may have. What is filled in is not read again.
    /// `encode` gets the text so far, and a secret's value.
    pub async fn expand(
        &self,
        text: &str,
        recipient: &str,
        encode: impl Fn(&str, String) -> String,
    ) -> Result<Expanded> {
        let mut expanded = Expanded { text: String::new(), has_secret: false };
        for segment in parse_template(text, Syntax::Secrets).map_err(Error::invalid)? {
            match segment {
                Segment::Text(text) | Segment::Variable(text) => expanded.text.push_str(text),
                Segment::Secret(name) => {
                    let value = self.secret(name, recipient).await?;
                    expanded.text.push_str(&encode(&expanded.text, value));
                    expanded.has_secret = true;
                }
            }
        }
        Ok(expanded)
    }

    /// The origins that the config and the caller each tie a secret to. An empty list ties it to none.
    fn list_allowed_origins(&self, name: &str) -> [Vec<&str>; 2] {
        let configured = self.sources.get(name).into_iter().flat_map(|source| &source.origins).map(String::as_str);
        let given = self.caller.variable(&format!("TABD_ORIGINS_{name}")).into_iter().flat_map(|list| list.split(','));
        [configured.collect(), given.map(str::trim).collect()]
    }

    pub fn is_tied(&self, name: &str) -> bool {
        self.list_allowed_origins(name).iter().any(|origins| !origins.is_empty())
    }

    /// The names of the secrets that are tied to this URL's origin, after the redactor has learnt their values.
    pub async fn list_secrets_for(&self, recipient: &str) -> Vec<String> {
        let Ok(url) = Url::parse(recipient) else { return Vec::new() };
        let given = self.caller.env.keys().filter_map(|variable| variable.strip_prefix("TABD_SECRET_"));
        let admits =
            |origins: &Vec<&str>| origins.is_empty() || origins.iter().any(|allowed| matches_origin(allowed, &url));
        let names = given.chain(self.sources.keys().map(String::as_str));
        let tied: Vec<&str> =
            names.filter(|name| self.is_tied(name) && self.list_allowed_origins(name).iter().all(admits)).collect();
        let mut usable = Vec::new();
        for name in tied {
            usable.extend(self.secret(name, recipient).await.map(|_| name.to_owned()));
        }
        usable
    }

    pub fn check_is_set(&self, name: &str) -> Result<()> {
        let has_command = self.sources.get(name).is_some_and(|source| source.command.is_some());
        if has_command || self.caller.variable(&format!("TABD_SECRET_{name}")).is_some() {
            Ok(())
        } else {
            Err(create_not_set_error(name))
        }
    }

    async fn secret(&self, name: &str, recipient: &str) -> Result<String> {
        let source = self.sources.get(name).cloned().unwrap_or_default();
        let variable = format!("TABD_SECRET_{name}");
        let [configured, tied] = self.list_allowed_origins(name);
        let given = self.caller.variable(&variable);
        // The config's own secret is tied by the config alone.
        if self.caller.is_confined() && configured.is_empty() && (tied.is_empty() || given.is_none()) {
            let error = Error::new(
                ErrorKind::Denied,
                format!("a confined caller may not use the secret {name}: it is tied to no origin"),
            );
            return Err(error.hint(format!("the user can list its origins under [secrets.{name}] in the config")));
        }
        let url = Url::parse(recipient).ok();
        for origins in [&configured, &tied].into_iter().filter(|origins| !origins.is_empty()) {
            if !url.as_ref().is_some_and(|url| origins.iter().any(|allowed| matches_origin(allowed, url))) {
                let message = format!(
                    "the secret {name} is tied to {}, not {}",
                    origins.join(", "),
                    quote_truncated(recipient, 120)
                );
                return Err(Error::new(ErrorKind::Denied, message));
            }
        }
        let value = match (given, &source.command) {
            (Some(value), _) => value.to_owned(),
            (None, Some(command)) => self.run_secret_command(name, command).await?,
            (None, None) => return Err(create_not_set_error(name)),
        };
        self.named.add_named(&value);
        Ok(value)
    }

    async fn run_secret_command(&self, name: &str, command: &str) -> Result<String> {
        (self.on_command)(name);
        let failed = |cause: String| {
            Error::new(
                ErrorKind::Io,
                format!("the command of the secret {name} failed: {}", escape_truncated(&cause, 200)),
            )
        };
        let mut shell = tokio::process::Command::new("sh");
        let output = shell.args(["-c", command]).stdin(Stdio::null()).kill_on_drop(true).output().await;
        let output = output.map_err(|error| failed(error.to_string()))?;
        let value = String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned();
        match output.status.success() {
            true if value.is_empty() => Err(failed("it printed nothing".into())),
            true => Ok(value),
            false => Err(failed(output.status.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_met_exactly() {
        let url = |text: &str| Url::parse(text).unwrap();
        assert!(
            matches_origin("https://a.test", &url("https://a.test/login"))
                && matches_origin("https://*.a.test", &url("https://x.a.test"))
        );
        assert!(matches_origin("localhost:8000", &url("http://localhost:8000")));
        assert!(
            !matches_origin("https://a.test", &url("http://a.test"))
                && !matches_origin("a.test", &url("data:text/html,"))
        );
    }
}
