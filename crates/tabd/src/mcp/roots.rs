//! The root directories that an MCP client allows its tools to access.
#![expect(deprecated, reason = "the protocol has deprecated roots, and clients still send them")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses, ListRootsResult, ProtocolVersion};
use rmcp::service::RequestContext;
use serde::Deserialize;
use tokio::sync::Mutex;

const LIST_ROOTS_TIMEOUT: Duration = Duration::from_secs(5);
const INPUT_REQUEST_KEY: &str = "roots";

pub struct Roots {
    /// The directories from `--confine`, which override the client's roots.
    configured: Option<Vec<PathBuf>>,
    cached: Mutex<Option<Vec<PathBuf>>>,
}

/// Returns the working directory, unless it is `/` or contains the home directory: some clients start servers there.
fn get_default_roots() -> Vec<PathBuf> {
    let contains_home =
        |cwd: &PathBuf| cwd.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(cwd));
    std::env::current_dir().into_iter().filter(|cwd| !contains_home(cwd)).collect()
}

fn parse_root_directories(roots_result: ListRootsResult) -> Vec<PathBuf> {
    roots_result.roots.iter().filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()).collect()
}

impl Roots {
    pub fn new(configured: Option<Vec<PathBuf>>) -> Self {
        Self { configured, cached: Mutex::default() }
    }

    pub async fn clear_cache(&self) {
        *self.cached.lock().await = None;
    }

    /// Newer clients accept no server requests. For them, `Err` holds an input request to return as the result of the
    /// call, which they then repeat with `input_responses`.
    pub async fn get_directories(
        &self,
        context: &RequestContext<RoleServer>,
        input_responses: Option<InputResponses>,
    ) -> Result<Vec<PathBuf>, Box<InputRequiredResult>> {
        let has_roots = context.client_capabilities().is_some_and(|client| client.roots.is_some());
        if self.configured.is_some() || !has_roots {
            return Ok(self.configured.clone().unwrap_or_else(get_default_roots));
        }
        if context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {
            let input_requests = [(INPUT_REQUEST_KEY.into(), InputRequest::ListRoots(Default::default()))].into();
            let input_responses =
                input_responses.ok_or_else(|| InputRequiredResult::from_input_requests(input_requests))?;
            let roots_result =
                input_responses.get(INPUT_REQUEST_KEY).and_then(|response| ListRootsResult::deserialize(response).ok());
            return Ok(roots_result.map(parse_root_directories).unwrap_or_default());
        }
        let mut cached = self.cached.lock().await;
        if cached.is_none() {
            let roots_result = tokio::time::timeout(LIST_ROOTS_TIMEOUT, context.peer.list_roots()).await;
            *cached = roots_result.ok().and_then(Result::ok).map(parse_root_directories);
        }
        Ok(cached.clone().unwrap_or_default())
    }
}
