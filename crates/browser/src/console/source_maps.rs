//! Source maps, and those that a tab has loaded.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use sourcemap::DecodedMap;
use tabd_protocol::methods::SourcePlace;
use tabd_protocol::text::truncate;
use url::Url;

const MAX_CACHED: usize = 32;
const MAX_CACHED_BYTES: usize = 48 << 20;

pub struct SourceMap {
    decoded: DecodedMap,
    /// What its sources are relative to.
    base: Url,
    byte_count: usize,
}

impl SourceMap {
    pub fn decode(bytes: &[u8], base: Url) -> Option<Self> {
        Some(Self { decoded: sourcemap::decode_slice(bytes).ok()?, base, byte_count: bytes.len() })
    }

    /// Replaces a location in a served file with that in its source, if the map has one.
    pub fn apply(&self, location: &mut SourcePlace) -> Option<()> {
        let line = location.line.checked_sub(1)?;
        let token = self
            .decoded
            .lookup_token(line, location.column.checked_sub(1)?)
            .filter(|token| token.get_dst_line() == line)?;
        let text = token.get_source_view().and_then(|source| source.get_line(token.get_src_line()));
        // A minifier's name for the function is in no source.
        let is_original = |name: &String| {
            token.get_source_view().is_none_or(|source| name.len() > 2 && source.source().contains(name.as_str()))
        };
        *location = SourcePlace {
            url: self.base.join(token.get_source()?).ok()?.into(),
            line: token.get_src_line() + 1,
            column: token.get_src_col() + 1,
            function: location.function.take().filter(is_original),
            source: text.map(|text| truncate(text.trim(), 200).into()),
        };
        Some(())
    }
}

/// None is a file that has no map.
type CachedMap = Option<Arc<SourceMap>>;

/// The maps of the current document, by the URL of what they map.
#[derive(Default)]
pub struct SourceMapCache(Mutex<VecDeque<(String, CachedMap)>>);

impl SourceMapCache {
    pub fn get(&self, url: &str) -> Option<CachedMap> {
        self.0.lock().iter().find(|(known, _)| known == url).map(|(_, map)| map.clone())
    }

    pub fn insert(&self, url: &str, map: CachedMap) {
        let mut maps = self.0.lock();
        maps.push_front((url.into(), map));
        let mut total_bytes = 0;
        let fits = |(_, map): &&(String, CachedMap)| {
            total_bytes += map.as_ref().map_or(0, |map| map.byte_count);
            total_bytes <= MAX_CACHED_BYTES
        };
        let kept_count = maps.iter().take(MAX_CACHED).take_while(fits).count();
        maps.truncate(kept_count);
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
