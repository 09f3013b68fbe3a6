//! Resolves the model, endpoint and API key for each role.

use std::collections::HashMap;

use genai::adapter::AdapterKind;
use genai::chat::ReasoningEffort;
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use tabd_protocol::caller::{Caller, Policy};
use tabd_protocol::host::ModelConfig;
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, ErrorKind, Result};
use url::Url;

use super::Role;

const MAX_DOTENV_BYTES: u64 = 1 << 20;
const OLLAMA_PORT: u16 = 11434;
pub const CONFIGURATION_HINT: &str = "set TABD_MODEL to openai:NAME or anthropic:NAME, with OPENAI_API_KEY or ANTHROPIC_API_KEY, or to \
    ollama:NAME or NAME@http://localhost:8080/v1 for a local server; or give `default` under [models] in the config";

pub struct Model {
    pub name: String,
    pub url: Url,
    /// The endpoint is an OpenAI-compatible server on the local machine or network, so the model may be small.
    pub is_self_hosted: bool,
    adapter: AdapterKind,
    pub key: Option<String>,
}

impl Model {
    pub fn to_service_target(&self) -> ServiceTarget {
        let has_effort_suffix = ReasoningEffort::from_model_name(&self.name).0.is_some();
        ServiceTarget {
            endpoint: Endpoint::from_owned(self.url.to_string()),
            // `genai` always sends a key; local servers ignore it.
            auth: AuthData::from_single(self.key.as_deref().unwrap_or("none")),
            // `genai` strips a suffix such as `-max` from the name. `extra_body` carries the unmodified name.
            model: ModelIden::new(
                self.adapter,
                if has_effort_suffix { format!("{}.", self.name) } else { self.name.clone() },
            ),
        }
    }
}

pub struct Settings<'a> {
    pub caller: &'a Caller,
    pub config: &'a ModelConfig,
}

fn parse_base_url(text: &str, adapter: AdapterKind) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url = url.ok_or_else(|| {
        Error::invalid(format!("the model's address {} is not an http or https URL", quote_truncated(text, 100)))
    })?;
    let path = url.path().trim_end_matches('/').to_owned();
    // By convention, Anthropic base URLs omit `/v1` and OpenAI base URLs include it.
    let lacks_version = path.is_empty() || (adapter == AdapterKind::Anthropic && !path.ends_with("/v1"));
    url.set_path(&format!("{path}{}/", if lacks_version { "/v1" } else { "" }));
    Ok(url)
}

/// Reads `OLLAMA_HOST`, in which the scheme and the port are optional.
fn to_ollama_url(host: &str) -> String {
    match host.trim().trim_end_matches('/') {
        url if url.contains("://") => url.into(),
        host if host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok()) => format!("http://{host}"),
        host => format!("http://{host}:{OLLAMA_PORT}"),
    }
}

impl Settings<'_> {
    fn read_dotenv(&self) -> HashMap<String, String> {
        let file = self.caller.cwd.iter().map(|cwd| cwd.join(".env"));
        let file = file.filter(|file| {
            file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_DOTENV_BYTES)
        });
        let bytes: Vec<u8> = file.filter_map(|file| std::fs::read(file).ok()).flatten().collect();
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        // Parse each line separately, so that invalid syntax in unrelated lines is ignored.
        // Hide `$` from `dotenvy`, which would expand `${NAME}` from the daemon's environment.
        let text = text.replace('$', "\0");
        let pairs = text.lines().flat_map(|line| dotenvy::from_read_iter(line.as_bytes()).flatten());
        pairs.filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name, value.replace('\0', "$"))).collect()
    }

    /// Returns the API key and base URL. `.env` may set the URL only with its own key, and only if the user has no key.
    fn get_credentials(&self, prefix: &str, configured: &Option<String>) -> (Option<String>, Option<String>) {
        let key_name = format!("{prefix}_API_KEY");
        let url_name = format!("{prefix}_BASE_URL");
        let get_variable = |name: &str| self.caller.variable(name).map(String::from);
        if get_variable(&key_name).is_some() {
            return (get_variable(&key_name), get_variable(&url_name));
        }
        let mut file = self.read_dotenv();
        match (file.remove(&key_name), file.remove(&url_name)) {
            (Some(key), url) if url.is_none() || configured.is_none() => (Some(key), get_variable(&url_name).or(url)),
            _ => (configured.clone(), get_variable(&url_name)),
        }
    }

    /// Parses `[provider:]NAME[@URL]`.
    fn parse_spec(&self, spec: &str) -> Result<Model> {
        let (name, url) = spec.find("@http").map_or((spec, None), |index| (&spec[..index], Some(&spec[index + 1..])));
        let (provider, name) = match name.split_once(':') {
            Some((provider @ ("openai" | "anthropic" | "ollama"), name)) => (provider, name),
            _ if url.is_none() && name.starts_with("claude") => ("anthropic", name),
            _ => ("openai", name),
        };
        let (adapter, prefix, default_url, configured) = match provider {
            "anthropic" => {
                (AdapterKind::Anthropic, "ANTHROPIC", "https://api.anthropic.com", &self.config.anthropic_key)
            }
            _ => (AdapterKind::OpenAI, "OPENAI", "https://api.openai.com", &self.config.openai_key),
        };
        let ollama_url =
            (provider == "ollama").then(|| to_ollama_url(self.caller.variable("OLLAMA_HOST").unwrap_or("localhost")));
        // A provider's API key is sent only to that provider's URL.
        let (key, url) = match url.or(ollama_url.as_deref()) {
            Some(url) => {
                let key = self.caller.variable("TABD_MODEL_KEY").map(String::from);
                (
                    key.or_else(|| self.config.key.clone()).or_else(|| self.read_dotenv().remove("TABD_MODEL_KEY")),
                    url.into(),
                )
            }
            None => match self.get_credentials(prefix, configured) {
                (None, None) => {
                    let error =
                        Error::new(ErrorKind::Model, format!("the model {} has no key", quote_truncated(spec, 100)));
                    return Err(error.hint(format!("set {prefix}_API_KEY in the environment or in .env, or {provider}_key under [models] in the config")));
                }
                (key, url) => (key, url.unwrap_or(default_url.into())),
            },
        };
        if name.is_empty() {
            return Err(
                Error::invalid(format!("{} names no model", quote_truncated(spec, 100))).hint(CONFIGURATION_HINT)
            );
        }
        let url = parse_base_url(&url, adapter)?;
        Ok(Model {
            name: name.into(),
            // Hosted providers and gateways use TLS and public domain names.
            is_self_hosted: provider == "ollama"
                || (adapter == AdapterKind::OpenAI
                    && (url.scheme() == "http" || url.domain().is_none_or(|name| !name.contains('.')))),
            url,
            adapter,
            key: key.map(|key| key.trim().into()),
        })
    }

    /// Precedence: `requested`, environment, config. In each source, a role-specific value overrides the default.
    pub fn select_spec(&self, role: Role, requested: Option<String>) -> Result<Option<String>> {
        if self.caller.policy != Policy::default() && requested.as_ref().is_some_and(|spec| spec.contains("@http")) {
            let error = Error::new(ErrorKind::Denied, "a caller under a policy cannot choose a model's address");
            return Err(error.hint("the user can set it in TABD_MODEL or in the config"));
        }
        let configured = match role {
            Role::Planner => &self.config.planner,
            Role::Executor => &self.config.executor,
            Role::Vision => &self.config.vision,
        };
        let get_variable = |name: &str| self.caller.variable(name).map(String::from);
        let spec =
            requested.or(get_variable(&format!("TABD_{}", role.name().to_uppercase()))).or(get_variable("TABD_MODEL"));
        Ok(spec.or(configured.clone()).or(self.config.default.clone()).filter(|spec| spec != "none"))
    }

    pub fn resolve(&self, spec: &str) -> Result<Model> {
        self.parse_spec(spec.trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_providers_key_goes_only_to_that_provider() {
        let env = [("OPENAI_API_KEY", "sk-1"), ("ANTHROPIC_API_KEY", "sk-2")]
            .map(|(name, value)| (name.into(), value.into()));
        let settings =
            Settings { caller: &Caller { env: env.into(), ..Caller::default() }, config: &ModelConfig::default() };
        for (spec, name, url, key) in [
            ("openai:big", "big", "https://api.openai.com/v1/", Some("sk-1")),
            ("claude-x", "claude-x", "https://api.anthropic.com/v1/", Some("sk-2")),
            ("ollama:small:1b", "small:1b", "http://localhost:11434/v1/", None),
            ("small:1b@http://127.0.0.1:8080", "small:1b", "http://127.0.0.1:8080/v1/", None),
            ("anthropic:m@http://127.0.0.1:8080/proxy", "m", "http://127.0.0.1:8080/proxy/v1/", None),
        ] {
            let model = settings.resolve(spec).unwrap();
            assert_eq!((model.name.as_str(), model.url.as_str(), model.key.as_deref()), (name, url, key));
        }
    }
}
