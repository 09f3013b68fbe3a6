//! Reads `config.toml`, and reloads it when it changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use serde::Deserialize;
use tabd_browser::settings::{SecretSource, Settings};
use tabd_protocol::host::ModelConfig;
use tabd_protocol::methods::{Emulate, Permissions};
use tabd_protocol::{Error, ErrorKind, Result};

const CONFIG_VERSION: u32 = 1;
const DEFAULT_IDLE_SECONDS: u64 = 3600;

/// The keys of `config.toml`.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: u32,
    pub chrome: Option<PathBuf>,
    pub chrome_flags: Vec<String>,
    pub headless: Option<bool>,
    /// A browser to attach to instead of launching one: an endpoint, or the browser's data directory.
    pub connect: Option<String>,
    /// The idle timeout of a headless browser. 0 disables it.
    pub idle_seconds: u64,
    pub downloads: Option<PathBuf>,
    pub dismiss_phrases: Vec<String>,
    pub allow: Vec<String>,
    pub deny: Vec<String>,
    pub secrets: BTreeMap<String, SecretSource>,
    pub emulate: Emulate,
    pub permissions: Permissions,
    pub models: ModelConfig,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: CONFIG_VERSION,
            chrome: None,
            chrome_flags: Vec::new(),
            headless: None,
            connect: None,
            idle_seconds: DEFAULT_IDLE_SECONDS,
            downloads: None,
            dismiss_phrases: Vec::new(),
            allow: Vec::new(),
            deny: Vec::new(),
            secrets: BTreeMap::new(),
            emulate: Emulate::default(),
            permissions: Permissions::default(),
            models: ModelConfig::default(),
        }
    }
}

/// A [`Config`] converted to the types that calls share.
#[derive(Clone)]
pub struct LoadedConfig {
    pub settings: Arc<Settings>,
    pub models: Arc<ModelConfig>,
}

impl From<Config> for LoadedConfig {
    fn from(config: Config) -> Self {
        let settings = Settings {
            executable: config.chrome,
            flags: config.chrome_flags,
            headless: config.headless,
            connect: config.connect,
            idle_timeout: Duration::from_secs(config.idle_seconds),
            download_directory: config.downloads,
            dismiss_phrases: config.dismiss_phrases,
            allow: config.allow,
            deny: config.deny,
            secrets: config.secrets,
            emulate: config.emulate,
            permissions: config.permissions,
        };
        Self { settings: Arc::new(settings), models: Arc::new(config.models) }
    }
}

/// The file's modification time and size. None if the file is missing.
type FileStamp = Option<(SystemTime, u64)>;

pub struct ConfigFile {
    pub path: PathBuf,
    cache: Mutex<Option<(FileStamp, LoadedConfig)>>,
}

impl ConfigFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, cache: Mutex::default() }
    }

    /// Returns the cached config, unless the file has changed.
    pub fn load_config(&self) -> Result<LoadedConfig> {
        let stamp = self.path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
        let mut cache = self.cache.lock();
        if let Some((cached_stamp, config)) = &*cache
            && *cached_stamp == stamp
        {
            return Ok(config.clone());
        }
        let config = LoadedConfig::from(read_config(&self.path)?);
        *cache = Some((stamp, config.clone()));
        Ok(config)
    }
}

/// Returns the defaults if `path` does not exist.
pub fn read_config(path: &Path) -> Result<Config> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        result => result.map_err(|error| Error::io("read", path, error))?,
    };
    let create_error = |cause: String| Error::new(ErrorKind::Io, format!("{}: {}", path.display(), cause.trim_end()));
    let mut config: Config = toml::from_str(&text).map_err(|error| create_error(error.to_string()))?;
    if config.version != CONFIG_VERSION {
        let cause = format!("this tabd reads version {CONFIG_VERSION} of the config, not {}", config.version);
        return Err(create_error(cause));
    }
    // A program name with no directory is looked up on the PATH.
    let executable = config.chrome.as_mut().filter(|chrome| chrome.components().count() > 1);
    for configured_path in executable.into_iter().chain(&mut config.downloads) {
        *configured_path = match (configured_path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(relative_path), Some(home)) => home.join(relative_path),
            _ => path.with_file_name(&*configured_path),
        };
    }
    Ok(config)
}
