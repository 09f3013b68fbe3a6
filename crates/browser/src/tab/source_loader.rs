//! Loads resources and source maps as the page's developer tools would, and maps locations back to their sources.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use tabd_cdp::domains::io::{CloseParams, ReadParams};
use tabd_cdp::domains::network::{LoadNetworkResourceOptions, LoadNetworkResourceParams};
use tabd_protocol::LogError;
use tabd_protocol::methods::SourcePlace;
use tokio::time::timeout_at;
use url::Url;

use super::Tab;
use crate::call_context::CallContext;
use crate::console::SourceMap;
use crate::network::{MAX_REDIRECTS, create_http_client, read_body};

const MAX_MAP_BYTES: usize = 32 << 20;
const MAPPING_TIMEOUT: Duration = Duration::from_secs(2);

impl Tab {
    /// Loads a URL with the page's cookies and proxy, and under its policy. None if it fails or exceeds `max_bytes`.
    pub async fn load_resource(&self, call: &CallContext, url: &Url, max_bytes: usize) -> Option<Vec<u8>> {
        self.find_scope()?.check_url(&call.caller, url).log_error()?;
        match url.scheme() {
            "data" => return BASE64_STANDARD.decode(url.path().split_once("base64,")?.1).log_error(),
            // A page from the web may not name a file.
            "file" if self.url().starts_with("file:") => {
                let path = url
                    .to_file_path()
                    .ok()
                    .filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= max_bytes as u64));
                return std::fs::read(path?).log_error();
            }
            "http" | "https" => {}
            _ => return None,
        }
        let options = LoadNetworkResourceOptions { disable_cache: false, include_credentials: true };
        let load = LoadNetworkResourceParams { frame_id: Some(self.id.clone().into()), url: url.to_string(), options };
        // The browser rejects what the page's Content Security Policy would.
        let Ok(loaded) = self.cdp.request(load).await else {
            return self.fetch_outside_browser(call, url.clone(), max_bytes).await;
        };
        let stream = loaded.resource.stream?;
        scopeguard::defer! { self.cdp.send(CloseParams::new(stream.clone())); }
        let mut bytes = Vec::new();
        while bytes.len() <= max_bytes {
            let chunk = self.cdp.request(ReadParams::new(stream.clone())).await.log_error()?;
            let is_last = chunk.eof;
            bytes.extend(chunk.into_bytes());
            if is_last {
                break;
            }
        }
        (bytes.len() <= max_bytes).then_some(bytes)
    }

    async fn fetch_outside_browser(&self, call: &CallContext, mut url: Url, max_bytes: usize) -> Option<Vec<u8>> {
        let scope = self.find_scope()?;
        let client = create_http_client(scope.get_proxy().as_ref()).log_error()?;
        for _ in 0..=MAX_REDIRECTS {
            scope.check_url(&call.caller, &url).log_error()?;
            let mut response = client.get(url.clone()).send().await.log_error()?;
            if !response.status().is_redirection() {
                let (body, is_truncated) = read_body(&mut response, max_bytes).await.log_error()?;
                return (!is_truncated).then_some(body);
            }
            url = url.join(response.headers().get("location")?.to_str().ok()?).ok()?;
        }
        None
    }

    /// The URL of a script's map: in a header, or in a comment at its end.
    async fn find_map_reference(&self, call: &CallContext, url: &Url) -> Option<String> {
        let mut source = None;
        if let Some(request) = self.requests.find(|request| request.summary.url == url.as_str()) {
            if request.kind() == "document" {
                return None;
            } else if let Some(header) =
                ["sourcemap", "x-sourcemap"].into_iter().find_map(|name| request.response_headers.get(name))
            {
                return Some(header);
            }
            source = request.read_response_body().await;
        }
        if source.is_none() {
            source = self.load_resource(call, url, MAX_MAP_BYTES).await;
        }
        let source = source?;
        let text = String::from_utf8_lossy(&source);
        let (_, rest) = text.rsplit_once("# sourceMappingURL=")?;
        rest.split_whitespace().next().map(|reference| reference.trim_end_matches("*/").into())
    }

    async fn load_source_map(&self, call: &CallContext, url: &str, reference: Option<&str>) -> Option<SourceMap> {
        let url = Url::parse(url).ok()?;
        let reference = match reference {
            Some(reference) => reference.into(),
            None => self.find_map_reference(call, &url).await?,
        };
        let map_url = url.join(&reference).ok()?;
        let bytes = self.load_resource(call, &map_url, MAX_MAP_BYTES).await?;
        let base = if map_url.scheme() == "data" { url } else { map_url };
        tokio::task::spawn_blocking(move || SourceMap::decode(&bytes, base)).await.log_error()?
    }

    async fn get_source_map(&self, call: &CallContext, url: &str) -> Option<Arc<SourceMap>> {
        if let Some(cached) = self.source_maps.get(url) {
            return cached;
        }
        // Cached first, so that a map that never arrives delays only one response.
        self.source_maps.insert(url, None);
        let map = Arc::new(self.load_source_map(call, url, None).await?);
        self.source_maps.insert(url, Some(map.clone()));
        Some(map)
    }

    /// Maps what can be mapped within a short time, and leaves the rest as it is.
    pub async fn map_locations(&self, call: &CallContext, locations: Vec<&mut SourcePlace>) {
        let mapping = async {
            for location in locations {
                if location.source.is_none()
                    && let Some(map) = self.get_source_map(call, &location.url).await
                {
                    map.apply(location);
                }
            }
        };
        if self.check_available().is_ok() {
            timeout_at(call.get_deadline_within(MAPPING_TIMEOUT), mapping).await.log_error();
        }
    }

    /// Maps a location in a style sheet, whose map the browser has named.
    pub async fn map_by_reference(
        &self,
        call: &CallContext,
        location: &mut SourcePlace,
        reference: &str,
    ) -> Option<()> {
        let loading = self.load_source_map(call, &location.url, Some(reference));
        timeout_at(call.get_deadline_within(MAPPING_TIMEOUT), loading).await.log_error()??.apply(location)
    }

    /// Maps the stacks of the errors that have not been reported yet.
    pub async fn map_pending_errors(&self, call: &CallContext) {
        let served = self.pending_events.list_stacks();
        let mut mapped = served.clone();
        self.map_locations(call, mapped.iter_mut().flatten().collect()).await;
        self.pending_events.replace_stacks(&served, &mapped);
    }
}
