//! The paths of tabd's socket, config, data directory and log.

use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use tabd_protocol::{Error, ErrorKind, Result};

/// The shortest limit on a socket's path among the systems that tabd runs on.
const MAX_SOCKET_PATH_BYTES: usize = 103;

#[derive(Debug, Clone)]
pub struct Paths {
    pub socket: PathBuf,
    pub config: PathBuf,
    /// Holds profiles, downloads and screenshots.
    pub data: PathBuf,
    pub log: PathBuf,
}

fn get_env_path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).and_then(|value| std::path::absolute(value).ok())
}

fn get_effective_uid() -> u32 {
    rustix::process::geteuid().as_raw()
}

impl Paths {
    pub fn from_env() -> Result<Self> {
        // MCP clients start their servers with a minimal environment, and those must resolve the same socket.
        let runtime_directory = get_env_path("XDG_RUNTIME_DIR")
            .or_else(|| Some(format!("/run/user/{}", get_effective_uid()).into()))
            .filter(|directory| directory.metadata().is_ok_and(|metadata| metadata.uid() == get_effective_uid()));
        let directory = runtime_directory.map_or_else(
            || format!("/tmp/tabd-{}", get_effective_uid()).into(),
            |runtime_directory| runtime_directory.join("tabd"),
        );
        let socket = get_env_path("TABD_SOCKET").unwrap_or_else(|| directory.join("tabd.sock"));
        if socket.as_os_str().len() > MAX_SOCKET_PATH_BYTES {
            let error = Error::new(ErrorKind::DaemonGone, format!("the socket path {} is too long", socket.display()));
            return Err(error.hint(format!("set TABD_SOCKET to a path of at most {MAX_SOCKET_PATH_BYTES} bytes")));
        }
        let (config, data, state) = match (get_env_path("TABD_HOME"), directories::ProjectDirs::from("", "", "tabd")) {
            (Some(home), _) => (home.clone(), home.clone(), home),
            (None, Some(project_directories)) => (
                project_directories.config_dir().into(),
                project_directories.data_dir().into(),
                project_directories.state_dir().unwrap_or(project_directories.data_dir()).into(),
            ),
            (None, None) => {
                return Err(Error::new(ErrorKind::DaemonGone, "there is no home directory").hint("set TABD_HOME"));
            }
        };
        Ok(Self { socket, config: config.join("config.toml"), data, log: state.join("logs/tabd.log") })
    }

    /// Creates `directory` and its missing parents with mode 0700.
    pub fn create_private_directories(directory: &Path) -> Result<()> {
        std::fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(directory)
            .map_err(|error| Error::io("create", directory, error))
    }

    /// Fails if another user owns the socket or its directory. Root may own the directory.
    pub fn check_owner(&self) -> Result<()> {
        let has_other_owner = |path: &&Path| {
            path.symlink_metadata().is_ok_and(|metadata| {
                metadata.uid() != get_effective_uid() && (metadata.uid() != 0 || *path == self.socket)
            })
        };
        match self.socket.ancestors().take(2).find(has_other_owner) {
            Some(path) => Err(Error::new(ErrorKind::DaemonGone, format!("{} belongs to another user", path.display()))
                .hint("set TABD_SOCKET to a path of your own")),
            None => Ok(()),
        }
    }
}
