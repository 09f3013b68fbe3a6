//! The files in which sessions outlive the daemon. They hold no secret value.
//!
//! Each session has a directory with `session.json`, a `route-ID.body` for each mock, and `recording.jsonl`.

use std::collections::HashMap;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use tabd_protocol::methods::{Emulate, Route};
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use super::SessionOptions;
use crate::security::{create_private_directory, write_atomically, write_file};
use crate::tab::Creator;

pub const VERSION: u32 = 1;
const DAY: Duration = Duration::from_hours(24);
const SAFEGUARDED_LIFETIME: Duration = Duration::from_hours(30 * 24);
const RECORD_FILE: &str = "session.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredRoute {
    pub id: u64,
    pub hits: u64,
    /// As it was given, without its body.
    pub params: Route,
    pub has_body: bool,
    /// It held a literal secret, which was left out.
    pub is_incomplete: bool,
}

/// What ends with the daemon, and is stored only so that its loss can be reported.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volatile {
    pub tab_urls: Vec<String>,
    pub has_own_storage: bool,
    /// Each with its partial file.
    pub downloads: Vec<(String, PathBuf)>,
    pub authenticated_origins: Vec<String>,
    pub has_proxy_password: bool,
    pub has_trace: bool,
    /// No element id so far is greater. The next daemon goes on from here, so that an old id never names a new element.
    pub element_id_bound: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredSession {
    pub version: u32,
    pub name: String,
    pub options: SessionOptions,
    pub creator: Creator,
    pub has_own_context: bool,
    pub is_ephemeral: bool,
    pub is_recording: bool,
    pub emulation: Emulate,
    pub routes: Vec<StoredRoute>,
    pub volatile: Volatile,
    /// Days since 1970. It changes so that a session in use is stored again before it expires.
    pub last_used_day: u64,
}

impl StoredSession {
    /// Whether a new session of the same name would behave differently.
    pub fn has_safeguards(&self) -> bool {
        self.has_own_context
            || self.options != SessionOptions::default()
            || self.creator.policy.confine.is_some()
            || self.is_recording
            || !self.routes.is_empty()
    }

    pub fn get_current_day() -> u64 {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY.as_secs()
    }
}

pub struct SessionStore {
    directory: PathBuf,
    /// What earlier daemons left and no call has restored yet, by directory.
    dormant: Mutex<HashMap<PathBuf, Result<StoredSession>>>,
    is_frozen: AtomicBool,
}

fn read_record(directory: &Path) -> Result<StoredSession> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let path = directory.join(RECORD_FILE);
    let invalid = |cause: String| {
        let message = format!("the session's safeguards cannot be restored from {}: {cause}", path.display());
        Error::new(ErrorKind::BadFile, message).hint("session-close discards the session")
    };
    let text = std::fs::read_to_string(&path).map_err(|error| invalid(error.to_string()))?;
    match serde_json::from_str::<Header>(&text) {
        Ok(Header { version }) if version > VERSION => {
            Err(invalid(format!("it has version {version}, and this tabd reads {VERSION}")))
        }
        _ => serde_json::from_str(&text).map_err(|error| invalid(error.to_string())),
    }
}

impl SessionStore {
    /// Reads what earlier daemons left, and removes expired sessions and partial downloads.
    pub fn open(directory: PathBuf) -> Self {
        let mut dormant = HashMap::new();
        for path in std::fs::read_dir(&directory).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let record = read_record(&path);
            for (_, partial_file) in record.iter().flat_map(|record| &record.volatile.downloads) {
                std::fs::remove_file(partial_file).log_error();
            }
            let is_short_lived = record.as_ref().is_ok_and(|record| record.is_ephemeral || !record.has_safeguards());
            let age = path
                .join(RECORD_FILE)
                .metadata()
                .and_then(|file| file.modified())
                .map(|time| time.elapsed().unwrap_or_default());
            if age.is_ok_and(|age| age < if is_short_lived { DAY } else { SAFEGUARDED_LIFETIME }) {
                dormant.insert(path, record);
            } else {
                std::fs::remove_dir_all(path).log_error();
            }
        }
        Self { directory, dormant: dormant.into(), is_frozen: false.into() }
    }

    /// FNV-1a of the name, which may be long and hold any character.
    fn get_directory(&self, name: &str) -> PathBuf {
        let hash = name
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        self.directory.join(format!("{hash:016x}"))
    }

    pub fn get_storage(&self, name: &str) -> SessionStorage {
        SessionStorage { directory: self.get_directory(name), last_saved: Mutex::default() }
    }

    pub fn get_dormant(&self, name: &str) -> Option<Result<StoredSession>> {
        let dormant = self.dormant.lock();
        if dormant.is_empty() { None } else { dormant.get(&self.get_directory(name)).cloned() }
    }

    /// Says whether it was still dormant.
    pub fn remove_dormant(&self, name: &str) -> bool {
        self.dormant.lock().remove(&self.get_directory(name)).is_some()
    }

    pub fn list_dormant(&self) -> Vec<StoredSession> {
        self.dormant.lock().values().flatten().cloned().collect()
    }

    /// From now on the files describe the sessions as they were when the daemon was told to stop.
    pub fn freeze(&self) {
        self.is_frozen.store(true, Ordering::Relaxed);
    }

    pub fn is_frozen(&self) -> bool {
        self.is_frozen.load(Ordering::Relaxed)
    }
}

/// One session's files.
pub struct SessionStorage {
    directory: PathBuf,
    last_saved: Mutex<Vec<u8>>,
}

impl SessionStorage {
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Writes the record if it has changed. A failure is reported once for each change.
    pub fn save(&self, record: &StoredSession) -> Result<()> {
        let bytes = serde_json::to_vec(record).map_err(Error::internal)?;
        let mut last_saved = self.last_saved.lock();
        if *last_saved == bytes {
            return Ok(());
        }
        *last_saved = bytes;
        if !record.has_safeguards() && record.volatile == Volatile::default() {
            std::fs::remove_dir_all(&self.directory).log_error();
            return Ok(());
        }
        create_private_directory(&self.directory)?;
        write_atomically(&self.directory.join(RECORD_FILE), &last_saved, 0o600)
    }

    pub fn remove(&self) {
        std::fs::remove_dir_all(&self.directory).log_error();
    }

    pub fn get_body_path(&self, route_id: u64) -> PathBuf {
        self.directory.join(format!("route-{route_id}.body"))
    }

    pub async fn save_body(&self, route_id: u64, body: Vec<u8>) -> Result<()> {
        create_private_directory(&self.directory)?;
        write_file(self.get_body_path(route_id), body, 0o600).await
    }

    pub fn remove_body(&self, route_id: u64) {
        std::fs::remove_file(self.get_body_path(route_id)).log_error();
    }
}
