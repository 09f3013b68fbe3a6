//! Attaches files to a file input or a file chooser.

use std::time::Duration;

use tabd_cdp::CdpSession;
use tabd_cdp::domains::dom::{BackendNodeId, SetFileInputFilesParams};
use tabd_cdp::domains::runtime::RemoteObjectId;
use tabd_protocol::element::Target;
use tabd_protocol::methods::{Acted, Upload};
use tabd_protocol::text::{quote_truncated, size};
use tabd_protocol::{Error, ErrorKind, Result};

use super::Action;
use crate::call_context::Response;
use crate::injected::calls::{ActionabilityCheck, FieldKind};
use crate::input::Press;
use crate::locator::{SearchOptions, search};
use crate::session::Call;

const CHOOSER_TIMEOUT: Duration = Duration::from_secs(2);

/// The input that receives the files. It has one of the two ids.
struct FileInput {
    cdp: CdpSession,
    backend_node_id: Option<BackendNodeId>,
    object_id: Option<RemoteObjectId>,
    is_multiple: bool,
    label: String,
}

async fn wait_for_chooser(action: &Action<'_>, label: String, timeout: Duration) -> Result<Option<FileInput>> {
    let dialogs = &action.tab.dialogs;
    action.tab.wait_until_deadline(action.call.get_deadline_within(timeout), || dialogs.has_chooser()).await?;
    Ok(dialogs.take_chooser().map(|chooser| FileInput {
        cdp: chooser.cdp,
        backend_node_id: Some(BackendNodeId::new(chooser.backend_node_id)),
        object_id: None,
        is_multiple: chooser.is_multiple,
        label,
    }))
}

/// The only hidden match of a query that has no visible one. File inputs are usually hidden behind a button.
async fn find_hidden_match(action: &Action<'_>, target: &Target) -> Result<Option<Target>> {
    let Target::Query(query) = target else { return Ok(None) };
    if !search(action.call, &action.tab, query, SearchOptions::default()).await?.is_empty() {
        return Ok(None);
    }
    let options = SearchOptions { hidden: true, fields: true, any_one: false };
    let matches = search(action.call, &action.tab, query, options).await?;
    let [hidden] = matches.as_slice() else { return Ok(None) };
    Ok(Some(Target::Id(action.register(hidden).id)))
}

async fn find_file_input(action: &mut Action<'_>, target: Option<Target>) -> Result<FileInput> {
    let Some(target) = target else {
        action.start_tracking().await?;
        let input = wait_for_chooser(action, "the file chooser".into(), Duration::ZERO).await?;
        return input.ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "no file chooser is open")
                .hint("name the file input, or the button that opens a chooser")
        });
    };
    let hidden_match = find_hidden_match(action, &target).await?;
    let target = hidden_match.unwrap_or(target);
    let element = action.wait_for_actionable(&target, ActionabilityCheck::Presence).await?;
    if element.field.kind == FieldKind::File {
        if element.resolved.info.states.disabled.is_some() {
            return Err(Error::new(ErrorKind::Disabled, format!("{} is disabled", element.label)));
        }
        element.document.release_objects();
        let object_id = action.tab.get_object_id(action.call, &element.document, element.field.key).await?;
        return Ok(FileInput {
            cdp: element.document.cdp,
            backend_node_id: None,
            object_id: Some(object_id),
            is_multiple: element.field.is_multiple,
            label: element.label,
        });
    }
    // Discard a chooser that an earlier action opened.
    action.tab.dialogs.take_chooser();
    let label = action.press_element(&Target::Id(element.id), Press::CLICK).await?.label;
    let error = Error::new(ErrorKind::Unsuitable, format!("{label} was clicked, and opened no file chooser"));
    wait_for_chooser(action, label, CHOOSER_TIMEOUT).await?.ok_or(error)
}

pub async fn upload(call: &Call, Upload { element, paths }: Upload) -> Response<Acted> {
    let mut files = Vec::new();
    let mut descriptions = Vec::new();
    for requested_path in &paths {
        let path = call.path(requested_path)?;
        let metadata = std::fs::metadata(&path).map_err(|error| Error::io("read", &path, error))?;
        if !metadata.is_file() {
            return Err(Error::io("upload", &path, "it is not a file"));
        }
        std::fs::File::open(&path).map_err(|error| Error::io("read", &path, error))?;
        let name = quote_truncated(&path.file_name().unwrap_or_default().to_string_lossy(), 100);
        descriptions.push(format!("{name} ({})", size(metadata.len())));
        files.push(path.display().to_string());
    }
    if files.is_empty() {
        return Err(Error::invalid("`paths` names no file"));
    }
    let mut action = Action::begin(call, element.as_ref()).await?;
    let FileInput { cdp, backend_node_id, object_id, is_multiple, label } =
        match find_file_input(&mut action, element).await {
            Ok(input) => input,
            Err(error) => return Err(action.abort(error).await),
        };
    if files.len() > 1 && !is_multiple {
        return Err(Error::new(ErrorKind::Unsuitable, format!("{label} takes one file; nothing was attached")));
    }
    let command = SetFileInputFilesParams { files, node_id: None, backend_node_id, object_id };
    action.dispatch_input(vec![cdp.send(command)]).await?;
    action.finish(format!("attached {} to {label}", descriptions.join(", "))).await
}
