//! Reports an element's styles, rules, listeners and visibility.

use tabd_protocol::element::Target;
use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Reply, Result};
use tokio::time::Instant;

use super::sources::SourceInspector;
use crate::actions::acquire_action_lock;
use crate::call_context::Response;
use crate::console::{format_location, is_library};
use crate::injected::calls::{ElementDetails, InspectElement};
use crate::locator::{
    SearchOptions, compute_fingerprint, get_frame_view, get_live_document, locate, resolve_query, search,
};
use crate::session::Call;
use crate::snapshot::ResolvedElement;
use crate::tab::Tab;

const RULES_BYTES: usize = 1300;
const LISTENERS_BYTES: usize = 450;

fn format_declarations<'a>(declarations: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    declarations.into_iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("; ")
}

fn format_rule(rule: &StyleRule) -> String {
    let selector = escape_truncated(&rule.selector, 80);
    let declarations = escape_truncated(&format_declarations(&rule.declarations), 260);
    let location = rule.place.as_ref().map(|location| format!(" {}", format_location(location))).unwrap_or_default();
    let inherited = if rule.inherited { " inherited" } else { "" };
    let overridden = if rule.overridden.is_empty() {
        String::new()
    } else {
        format!(" (overridden: {})", escape_truncated(&rule.overridden.join(", "), 100))
    };
    format!("  {selector} {{ {declarations} }}{location}{inherited}{overridden}")
}

fn format_listener(listener: &Listener) -> String {
    let ancestor = listener.on.as_ref().map(|name| format!(" on {}", escape_truncated(name, 60))).unwrap_or_default();
    let location =
        listener.place.as_ref().map(|location| format!(" at {}", format_location(location))).unwrap_or_default();
    format!("  {}{ancestor}{location}", escape_truncated(&listener.event, 40))
}

fn format_inspection(inspection: &Inspection, cover_label: &str) -> String {
    let element = &inspection.element;
    let bbox = element.bbox;
    let off_screen = if element.in_viewport { "" } else { ", off screen" };
    let mut lines = vec![
        element.line(),
        format!("html {}", quote_truncated(&inspection.html, 200)),
        format!("query {}", escape_truncated(&inspection.query, 300)),
        format!("box {}x{} at {},{}{off_screen}", bbox.width, bbox.height, bbox.x, bbox.y),
    ];
    if let Some(reason) = &inspection.hidden_because {
        lines.push(format!("hidden: {}", escape_truncated(reason, 200)));
    }
    if let Some(cover) = &inspection.covered_by {
        lines.push(format!("covered by {} ({})", cover.label(), escape_truncated(cover_label, 80)));
    }
    lines.push(format!("styles: {}", escape_truncated(&format_declarations(&inspection.styles), 600)));
    let rules: Vec<String> = inspection.rules.iter().map(format_rule).collect();
    if !rules.is_empty() {
        lines.push(format!("rules:\n{}", lines_within(&rules, RULES_BYTES, "name `properties`, or see the JSON")));
    }
    let listeners: Vec<String> = inspection.listeners.iter().map(format_listener).collect();
    if listeners.is_empty() {
        lines.push("no listeners".into());
    } else {
        lines.push(format!("listeners:\n{}", lines_within(&listeners, LISTENERS_BYTES, "see the JSON")));
    }
    lines.join("\n")
}

/// Like [`locate`], but a query with no visible match may match a hidden element.
async fn locate_including_hidden(call: &Call, tab: &Tab, target: &Target) -> Result<ResolvedElement> {
    let Target::Query(query) = target else { return locate(call, tab, target).await };
    let mut matches = search(call, tab, query, SearchOptions::default()).await?;
    if matches.len() == 1 {
        return Ok(matches.remove(0));
    }
    let options = SearchOptions { hidden: matches.is_empty(), ..SearchOptions::default() };
    resolve_query(call, tab, query, options, Instant::now()).await
}

pub async fn inspect(call: &Call, Inspect { element, properties }: Inspect) -> Response<Inspection> {
    let tab = call.get_tab_for(Some(&element)).await?;
    let properties = properties.unwrap_or_default();
    let resolved = locate_including_hidden(call, &tab, &element).await?;
    let key = resolved.info.key;
    let document = get_live_document(&tab, &resolved)?;
    let scope = tab.get_scope()?;
    let details = tab.call_page(call, &document, InspectElement { key, properties: properties.clone() }).await?;
    let ElementDetails { html, styles, hidden_because, covered_by, cover_label, path } =
        details.ok_or_else(|| Error::new(ErrorKind::Stale, "the element is no longer on the page"))?;
    let query = compute_fingerprint(call, &tab, &resolved).await?.query.unwrap_or_default();
    let _action_lock = acquire_action_lock(call, &tab).await?;
    let inspector = SourceInspector { tab: &tab, document: &document };
    let (rules, mut listeners) =
        tokio::try_join!(inspector.list_rules(call, key, &properties), inspector.list_listeners(call, &path))?;
    drop(inspector);
    let locations = listeners.iter_mut().filter_map(|listener| listener.place.as_mut()).collect();
    tab.map_locations(call, locations).await;
    listeners.sort_by_key(|listener| listener.place.as_ref().is_some_and(is_library));
    let view = get_frame_view(call, &tab, &document).await?;
    let registry = scope.get_registry(call);
    let inspection = Inspection {
        element: registry.register(&resolved),
        html,
        query,
        styles,
        rules,
        listeners,
        covered_by: covered_by.map(|info| registry.register_checking_row(&view.resolve_element(info))),
        hidden_because,
    };
    Ok(Reply::new(format_inspection(&inspection, &cover_label.unwrap_or_default()), inspection))
}
