//! A page's local and session storage.

use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Done, Reply};

use super::cookies::LIST_BYTES;
use crate::call_context::Response;
use crate::injected::calls::{OriginStorage, StorageChange};
use crate::session::{Call, access_storage};

/// The length to which each value is truncated when all keys are listed.
const LISTED_VALUE_BYTES: usize = 160;

pub async fn get_storage(call: &Call, GetStorage { key, area }: GetStorage) -> Response<Storage> {
    let tab = call.get_tab().await?;
    let OriginStorage { origin, mut items } = access_storage(call, &tab, area.unwrap_or_default(), None).await?;
    items.retain(|name, _| key.as_ref().is_none_or(|key| key == name));
    let value_bytes = if key.is_some() { LIST_BYTES } else { LISTED_VALUE_BYTES };
    let lines: Vec<String> = items
        .iter()
        .map(|(name, value)| format!("{} = {}", quote_truncated(name, 80), quote_truncated(value, value_bytes)))
        .collect();
    let text = if lines.is_empty() {
        "nothing is stored".into()
    } else {
        lines_within(&lines, LIST_BYTES, "see `items` in the JSON")
    };
    Ok(Reply::new(text, Storage { origin, items }))
}

pub async fn set_storage(call: &Call, SetStorage { key, value, area }: SetStorage) -> Response<Done> {
    let tab = call.get_tab().await?;
    let value = call.expand(&value, &tab.url()).await?.text;
    let change = StorageChange::Set { items: vec![(key.clone(), value)] };
    let origin = access_storage(call, &tab, area.unwrap_or_default(), Some(change)).await?.origin;
    Ok(Reply::done(format!("stored {} at {}", quote_truncated(&key, 80), escape_truncated(&origin, 120))))
}

pub async fn clear_storage(call: &Call, ClearStorage { key, area }: ClearStorage) -> Response<Done> {
    let tab = call.get_tab().await?;
    let change = StorageChange::Remove { key: key.clone() };
    let origin = access_storage(call, &tab, area.unwrap_or_default(), Some(change)).await?.origin;
    let deleted = key.map_or("every key".into(), |key| quote_truncated(&key, 80));
    Ok(Reply::done(format!("deleted {deleted} at {}", escape_truncated(&origin, 120))))
}
