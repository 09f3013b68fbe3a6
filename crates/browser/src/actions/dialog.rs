//! Accepts or dismisses a page's dialog.

use tabd_cdp::domains::page::HandleJavaScriptDialogParams;
use tabd_protocol::methods::{Acted, DialogAction, HandleDialog};
use tabd_protocol::{Error, ErrorKind};

use super::Action;
use crate::call_context::Response;
use crate::session::Call;

pub async fn handle_dialog(call: &Call, params: HandleDialog) -> Response<Acted> {
    let tab = call.get_tab().await?;
    let Some(open) = tab.dialogs.get_open() else {
        tab.check_available()?;
        return Err(Error::new(ErrorKind::NotFound, "no dialog is open in this tab"));
    };
    let accept = params.action == DialogAction::Accept;
    let summary = format!("{} the {}", if accept { "accepted" } else { "dismissed" }, open.describe());
    let prompt_text = match &params.prompt_text {
        Some(text) => call.expand(text, &open.url).await?.text,
        None => open.dialog.default_prompt.unwrap_or_default(),
    };
    let tracker = tab.dialogs.take_interrupted();
    let is_tracked = tracker.is_some();
    let mut action = Action::resume(call, tab.clone(), tracker, tab.action_lock.clone().try_lock_owned().ok())?;
    call.effects.mark_input();
    tab.dialogs.mark_handled_by_call();
    let command = HandleJavaScriptDialogParams { accept, prompt_text: Some(prompt_text) };
    tab.cdp.send(command).await.map_err(|error| tab.convert_error(error))?;
    if is_tracked {
        return action.finish(summary).await;
    }
    if !tab.navigation().is_pending() {
        let result = action.start_tracking().await;
        action.ignore_interruption(result)?;
    }
    // No action opened the dialog, so the page's immediate reaction was not tracked.
    action.finish_with_snapshot(summary).await
}
