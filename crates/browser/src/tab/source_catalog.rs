//! The style sheets and scripts that Chrome announces while an element is being inspected. No I/O.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabd_cdp::types::{ScriptParsed, StyleSheetHeader};

use crate::injected::DocumentId;

/// A script's document and id.
pub type ScriptKey = (Arc<DocumentId>, String);

#[derive(Default)]
pub struct SourceCatalog {
    style_sheets: Mutex<HashMap<String, StyleSheetHeader>>,
    script_urls: Mutex<HashMap<String, String>>,
    /// Those of the last inspection's listeners. Only the debugger knows them, which is slow to start.
    cached_script_urls: Mutex<HashMap<ScriptKey, String>>,
}

impl SourceCatalog {
    pub fn get_style_sheet(&self, id: &str) -> Option<StyleSheetHeader> {
        self.style_sheets.lock().get(id).cloned()
    }

    pub fn get_script_url(&self, id: &str) -> Option<String> {
        self.script_urls.lock().get(id).cloned()
    }

    pub fn get_cached_script_url(&self, key: &ScriptKey) -> Option<String> {
        self.cached_script_urls.lock().get(key).cloned()
    }

    pub fn set_cached_script_urls(&self, urls: HashMap<ScriptKey, String>) {
        *self.cached_script_urls.lock() = urls;
    }

    /// Frees what was announced. The cache stays.
    pub fn end_inspection(&self) {
        *self.style_sheets.lock() = HashMap::new();
        *self.script_urls.lock() = HashMap::new();
    }

    pub(super) fn add_style_sheet(&self, header: StyleSheetHeader) {
        self.style_sheets.lock().insert(header.style_sheet_id.clone(), header);
    }

    pub(super) fn add_script(&self, script: ScriptParsed) {
        self.script_urls.lock().insert(script.script_id, script.url);
    }
}
