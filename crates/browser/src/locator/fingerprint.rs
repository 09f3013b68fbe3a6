//! Durable queries for elements, and the other properties by which a replay can find them.

use tabd_protocol::methods::Fingerprint;
use tabd_protocol::{Error, ErrorKind, Result};

use super::{SearchOptions, get_live_document, search};
use crate::call_context::CallContext;
use crate::injected::calls::ComputeFingerprints;
use crate::snapshot::ResolvedElement;
use crate::tab::Tab;

/// Omits the elements that have been removed. With `durable`, each fingerprint also gets a query.
pub async fn compute_fingerprints(
    call: &CallContext,
    tab: &Tab,
    elements: &[ResolvedElement],
    durable: bool,
) -> Result<Vec<Fingerprint>> {
    let scope = tab.get_scope()?;
    let registry = scope.get_registry(call);
    let mut fingerprints = Vec::new();
    for group in elements.chunk_by(|a, b| a.document == b.document) {
        let document = get_live_document(tab, &group[0])?;
        let keys = group.iter().map(|resolved| resolved.info.key).collect();
        let response = tab.call_page(call, &document, ComputeFingerprints { keys, durable }).await?;
        for (resolved, fingerprint) in group.iter().zip(response) {
            let known_id = registry.find_id(&resolved.document, resolved.info.key).filter(|_| durable);
            let id = known_id.unwrap_or_else(|| registry.register(resolved).id);
            fingerprints.extend(fingerprint.map(|fingerprint| Fingerprint { id: Some(id), ..fingerprint }));
        }
    }
    Ok(fingerprints)
}

/// The page checks that the query is unique in its own document. In a tab with frames, it is checked against all of them.
pub async fn compute_fingerprint(call: &CallContext, tab: &Tab, resolved: &ResolvedElement) -> Result<Fingerprint> {
    let fingerprint = compute_fingerprints(call, tab, std::slice::from_ref(resolved), true).await?.pop();
    let mut fingerprint =
        fingerprint.ok_or_else(|| Error::new(ErrorKind::Stale, "the element is no longer on the page"))?;
    if tab.frames.count() > 1
        && let Some(query) = &mut fingerprint.query
    {
        if resolved.document.frame != tab.id {
            query.insert_str(0, "role=iframe >> ");
        }
        let matches =
            search(call, tab, query, SearchOptions { hidden: resolved.info.hidden, ..SearchOptions::default() })
                .await?;
        let index =
            matches.iter().position(|each| each.document == resolved.document && each.info.key == resolved.info.key);
        if let Some(index) = index.filter(|_| matches.len() > 1) {
            query.push_str(&format!(" nth={index}"));
        }
    }
    Ok(fingerprint)
}
