//! Closes banners and popups, using only controls that reject or close.

use tabd_protocol::element::Target;
use tabd_protocol::methods::{DismissOverlays, Dismissed};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{LogError, Reply, Result};

use super::Action;
use crate::call_context::Response;
use crate::injected::calls::{ListContainers, ListOverlays, OverlayLayer, ReadContent};
use crate::injected::{ElementInfo, ExecutionContext};
use crate::input::Press;
use crate::locator::{SearchOptions, call_frame, list_frame_views, retry_on_navigation, search};
use crate::session::Call;
use crate::snapshot::{FrameView, ResolvedElement};

const MAX_OVERLAYS: usize = 5;
/// A longer name is a sentence, and not a label such as "Close dialog".
const MAX_CLOSE_LABEL_BYTES: usize = 39;
const PHRASES: &str = include_str!("overlay_phrases.txt");

struct Overlay {
    name: String,
    /// It is not part of the user's task, and may be closed without asking.
    is_dismissible: bool,
    control: Option<ResolvedElement>,
}

/// What a control does to its overlay. The first is preferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DismissKind {
    Reject,
    Close,
}

/// The phrases of one `[section]` of the list.
fn list_phrases(section: &str) -> impl Iterator<Item = &'static str> {
    let body = PHRASES
        .split_once(&format!("[{section}]\n"))
        .map_or("", |(_, rest)| rest.split("\n[").next().unwrap_or_default());
    body.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split(" | "))
        .filter(|phrase| !phrase.is_empty())
}

/// The words of `text` in lower case, separated by single spaces.
fn normalize_text(text: &str) -> String {
    let letters = text.to_lowercase().replace(['\'', '’'], "");
    letters.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn has_phrase(text: &str, phrase: &str) -> bool {
    // Chinese and Japanese put no spaces between words.
    if phrase.chars().any(|c| c >= '\u{3000}') {
        text.contains(phrase)
    } else {
        format!(" {text} ").contains(&format!(" {phrase} "))
    }
}

fn has_phrase_from(text: &str, section: &str) -> bool {
    list_phrases(section).any(|phrase| has_phrase(text, phrase))
}

fn is_extra_phrase(name: &str, extra_phrases: &[String]) -> bool {
    extra_phrases.iter().any(|phrase| normalize_text(phrase) == name)
}

/// None for a control that must not be pressed.
fn classify_control(control: &ElementInfo, extra_phrases: &[String]) -> Option<DismissKind> {
    let name = normalize_text(&control.name);
    let is_pressable =
        matches!(control.role.as_str(), "button" | "link" | "generic" | "image") && control.states.disabled.is_none();
    let leaves_page = control.role == "link"
        && control.states.href.as_ref().is_some_and(|href| href.starts_with("http") && !href.contains('#'));
    let rejection = list_phrases("refuse").filter(|phrase| has_phrase(&name, phrase)).max_by_key(|phrase| phrase.len());
    // "Continue without accepting" rejects; "Reject and subscribe" and "Accept and close" do not.
    let rest = rejection.map_or(name.clone(), |phrase| name.replacen(phrase, "", 1));
    let negates = rejection.is_some() && has_phrase_from(&rest, "negate");
    let commits = !negates && has_phrase_from(&rest, "commit");
    let markup = normalize_text(control.states.markup.as_deref().unwrap_or_default());
    let is_close_icon = ["×", "✕", "✖", "✗", "x", "X", "⨉"].contains(&control.name.trim())
        || (name.is_empty() && ["close", "dismiss"].iter().any(|word| markup.contains(word)));
    let has_close_label = list_phrases("close").any(|phrase| name == phrase)
        || (name.len() <= MAX_CLOSE_LABEL_BYTES && has_phrase_from(&name, "close") && has_phrase_from(&name, "thing"));
    if !is_pressable || commits {
        None
    } else if !name.is_empty() && is_extra_phrase(&name, extra_phrases) {
        Some(DismissKind::Reject)
    } else if leaves_page {
        None
    } else if rejection.is_some() {
        Some(DismissKind::Reject)
    } else {
        (is_close_icon || has_close_label).then_some(DismissKind::Close)
    }
}

/// The layers over `document`, except those that contain a match of a query in `keep`.
async fn list_layers(action: &Action<'_>, document: &ExecutionContext, keep: &[String]) -> Result<Vec<OverlayLayer>> {
    let call = action.call;
    let tab = &action.tab;
    let mut layers = tab.call_page(call, document, ListOverlays {}).await?;
    for query in keep {
        if layers.is_empty() {
            break;
        }
        let matches = search(call, tab, query, SearchOptions::default()).await?;
        let (in_document, in_frames): (Vec<ResolvedElement>, Vec<ResolvedElement>) =
            matches.into_iter().partition(|resolved| resolved.document == document.id);
        let request = ListContainers {
            outer: layers.iter().map(|overlay| overlay.layer.key).collect(),
            inner: in_document.iter().map(|resolved| resolved.info.key).collect(),
        };
        let containers = tab.call_page(call, document, request).await?;
        layers.retain(|overlay| {
            !containers.contains(&overlay.layer.key)
                && in_frames.iter().all(|resolved| !overlay.frames.contains(&resolved.document.frame))
        });
    }
    Ok(layers)
}

/// None for a layer that neither blocks the page nor asks for consent or a subscription.
async fn classify_layer(
    action: &Action<'_>,
    views: &[FrameView],
    OverlayLayer { layer, mut text, controls, frames, blocks }: OverlayLayer,
    extra_phrases: &[String],
) -> Result<Option<Overlay>> {
    let mut controls: Vec<ResolvedElement> = controls.into_iter().map(|info| views[0].resolve_element(info)).collect();
    for view in views {
        if !frames.contains(&view.document.id.frame) {
            continue;
        }
        let clickable = search(action.call, &action.tab, "clickable=true", SearchOptions::default()).await?;
        controls.extend(clickable.into_iter().filter(|resolved| resolved.document == view.document.id));
        if let Some(page) = call_frame(action.call, &action.tab, view, ReadContent::default()).await? {
            text.push_str(&page.content);
        }
    }
    let topic = normalize_text(&format!("{} {text}", layer.name));
    let is_soliciting = list_phrases("topic").any(|phrase| topic.contains(phrase));
    if !blocks && !is_soliciting {
        return Ok(None);
    }
    let control = controls
        .into_iter()
        .filter(|resolved| !resolved.info.occluded)
        .filter_map(|resolved| Some((classify_control(&resolved.info, extra_phrases)?, resolved)))
        .min_by_key(|(kind, _)| *kind)
        .map(|(_, resolved)| resolved);
    let has_declining_control = control.as_ref().is_some_and(|resolved| {
        let name = normalize_text(&resolved.info.name);
        has_phrase_from(&name, "decline offer") || is_extra_phrase(&name, extra_phrases)
    });
    let name = format!(
        "{} {}",
        layer.role,
        quote_truncated(if layer.name.is_empty() { text.trim() } else { &layer.name }, 60)
    );
    Ok(Some(Overlay { name, is_dismissible: is_soliciting || has_declining_control, control }))
}

async fn list_overlays(action: &Action<'_>, extra_phrases: &[String], keep: &[String]) -> Result<Vec<Overlay>> {
    let views = list_frame_views(action.call, &action.tab).await?;
    let layers = list_layers(action, &views[0].document, keep).await?;
    let mut overlays = Vec::new();
    for layer in layers {
        overlays.extend(classify_layer(action, &views, layer, extra_phrases).await?);
    }
    Ok(overlays)
}

/// The control that would close the topmost overlay, for a hint.
pub(super) async fn find_closing_control(action: &Action<'_>) -> Option<ResolvedElement> {
    let overlays = list_overlays(action, &action.call.settings.dismiss_phrases, &[]).await.log_error()?;
    overlays.into_iter().find_map(|overlay| overlay.control)
}

pub async fn dismiss_overlays(call: &Call, DismissOverlays { phrases, keep }: DismissOverlays) -> Response<Dismissed> {
    let keep = keep.unwrap_or_default();
    let mut extra_phrases: Vec<String> = phrases.unwrap_or_default();
    extra_phrases.extend_from_slice(&call.settings.dismiss_phrases);
    let mut action = Action::begin(call, None).await?;
    let mut overlays = list_overlays(&action, &extra_phrases, &keep).await?;
    // The name of each overlay, with the label of the control that was clicked.
    let mut clicked: Vec<(String, String)> = Vec::new();
    while clicked.len() < MAX_OVERLAYS {
        let next = overlays.iter().find(|overlay| {
            overlay.is_dismissible && overlay.control.is_some() && clicked.iter().all(|(name, _)| *name != overlay.name)
        });
        let Some(Overlay { name, control: Some(control), .. }) = next else { break };
        let target = Target::Id(action.register(control).id);
        let element = action.press_element(&target, Press::CLICK).await?;
        clicked.push((name.clone(), element.label));
        let document = action.tab.get_main_document(call).await?;
        action.wait_for_idle(&document).await?;
        overlays = retry_on_navigation(&action.tab, || list_overlays(&action, &extra_phrases, &keep)).await?;
    }
    let closed: Vec<String> = clicked
        .iter()
        .filter(|(name, _)| overlays.iter().all(|overlay| overlay.name != *name))
        .map(|(name, label)| format!("{name} with {label}"))
        .collect();
    let mut remaining = Vec::new();
    for Overlay { name, control, .. } in &overlays {
        remaining.push(if clicked.iter().any(|(clicked_name, _)| clicked_name == name) {
            format!("{name}: it stayed after its control was clicked")
        } else if let Some(control) = control {
            format!("{name}: it may be part of the task; {} closes it", action.register(control).label())
        } else {
            format!("{name}: it has no control that refuses or closes")
        });
    }
    let mut lines: Vec<String> = closed.iter().map(|line| format!("closed {line}")).collect();
    lines.extend(remaining.iter().map(|line| format!("left {line}")));
    if lines.is_empty() {
        lines.push("no overlay blocks the page".into());
    }
    Ok(Reply::new(lines.join("\n"), Dismissed { closed, remaining }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::test_support::resolved;

    #[test]
    fn only_controls_that_reject_or_close_may_be_pressed() {
        let classify_button = |name: &str| classify_control(&resolved("button", name).info, &[]);
        for name in [
            "Reject all",
            "No, thanks",
            "Continue without accepting",
            "Alle ablehnen",
            "Accept only necessary cookies",
            "No thanks, I don't want to subscribe",
            "拒绝全部",
        ] {
            assert_eq!(classify_button(name), Some(DismissKind::Reject), "{name}");
        }
        for name in ["×", "Close", "Close dialog", "Schließen"] {
            assert_eq!(classify_button(name), Some(DismissKind::Close), "{name}");
        }
        for name in [
            "Accept all",
            "OK",
            "Got it",
            "Accept and close",
            "Reject and subscribe",
            "Close account",
            "Buy now, pay later",
            "Manage options",
        ] {
            assert_eq!(classify_button(name), None, "{name}");
        }
    }
}
