//! Reports the fingerprints of elements.

use tabd_protocol::Reply;
use tabd_protocol::element::Target;
use tabd_protocol::methods::{Fingerprints, Identify};
use tabd_protocol::text::{count, escape_truncated};

use crate::call_context::Response;
use crate::locator::{SearchOptions, compute_fingerprint, compute_fingerprints, locate, search};
use crate::session::Call;

const MAX_FINGERPRINTS: usize = 2000;

pub async fn identify(call: &Call, Identify { element, all }: Identify) -> Response<Fingerprints> {
    let tab = call.get_tab_for(Some(&element)).await?;
    let elements = match (&element, all) {
        (Target::Query(query), Some(true)) => {
            let mut matches = search(call, &tab, query, SearchOptions::default()).await?;
            matches.truncate(MAX_FINGERPRINTS);
            compute_fingerprints(call, &tab, &matches, false).await?
        }
        _ => {
            let resolved = locate(call, &tab, &element).await?;
            vec![compute_fingerprint(call, &tab, &resolved).await?]
        }
    };
    let query = elements.first().and_then(|first| first.query.as_ref());
    let text = query.map_or_else(|| count(elements.len(), "element"), |query| escape_truncated(query, 500));
    Ok(Reply::new(text, Fingerprints { elements }))
}
