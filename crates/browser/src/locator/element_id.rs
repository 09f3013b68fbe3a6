//! Resolves an element id, and detects that it is stale.

use tabd_protocol::element::Element;
use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};

use super::get_frame_view;
use crate::call_context::CallContext;
use crate::injected::ExecutionContext;
use crate::injected::calls::{DescribeElement, ListDuplicates};
use crate::snapshot::{ElementRef, ResolvedElement, mark_duplicates};
use crate::tab::Tab;

const MAX_REPLACEMENTS: usize = 3;

/// The registry's entry for `id`, and its document. Fails if that document no longer exists.
pub async fn get_element_ref(call: &CallContext, tab: &Tab, id: u64) -> Result<(ElementRef, ExecutionContext)> {
    let element_ref = tab.get_scope()?.get_registry(call).get(id)?;
    if element_ref.document.tab != tab.id {
        return Err(Error::invalid(format!("[{id}] is in another tab than `targetId`")));
    }
    if let Some(document) = tab.frames.find_document(&element_ref.document) {
        return Ok((element_ref, document));
    }
    tab.check_available()?;
    let error = Error::new(ErrorKind::Stale, format!("{} was on a page that is gone", element_ref.describe(id)));
    Err(suggest_replacements(call, tab, error, &element_ref, None).await?)
}

/// The elements of `document` with the role and name of `element_ref`.
async fn list_duplicates(
    call: &CallContext,
    tab: &Tab,
    document: &ExecutionContext,
    element_ref: &ElementRef,
) -> Result<Vec<ResolvedElement>> {
    let view = get_frame_view(call, tab, document).await?;
    let request = ListDuplicates { role: element_ref.role.clone(), name: element_ref.name.clone() };
    let infos = tab.call_page(call, document, request).await?;
    let mut duplicates: Vec<ResolvedElement> = infos.into_iter().map(|info| view.resolve_element(info)).collect();
    mark_duplicates(duplicates.iter_mut());
    Ok(duplicates)
}

/// Adds to `error` the elements that could replace `element_ref`, except the one with `excluded_key`.
async fn suggest_replacements(
    call: &CallContext,
    tab: &Tab,
    error: Error,
    element_ref: &ElementRef,
    excluded_key: Option<u64>,
) -> Result<Error> {
    let document = match tab.frames.get_document(&element_ref.document.frame) {
        Some(document) => document,
        None => tab.get_main_document(call).await?,
    };
    let mut duplicates = list_duplicates(call, tab, &document, element_ref).await?;
    duplicates.retain(|resolved| Some(resolved.info.key) != excluded_key);
    let has_same_context = |resolved: &ResolvedElement| resolved.info.context == element_ref.context;
    let requires_context = element_ref.context.is_some() && (element_ref.has_duplicate_name || duplicates.len() > 1);
    if requires_context || duplicates.iter().any(has_same_context) {
        duplicates.retain(has_same_context);
    }
    let scope = tab.get_scope()?;
    // A reused node needs a new id, because the caller associates its current id with the old content.
    let candidates: Vec<Element> = duplicates
        .iter()
        .take(MAX_REPLACEMENTS)
        .map(|resolved| scope.get_registry(call).register_as_new(resolved))
        .collect();
    if candidates.is_empty() {
        return Ok(error.hint("take a new snapshot"));
    }
    let lines: Vec<_> = candidates.iter().map(Element::line).collect();
    Ok(error.hint(format!("if it is what you mean, use {}", lines.join(" or "))).with("candidates", candidates))
}

/// Fails with `stale` if `current` is no longer the element that `id` was reported as.
pub async fn verify_element(
    call: &CallContext,
    tab: &Tab,
    id: u64,
    element_ref: &ElementRef,
    current: &ResolvedElement,
    has_live_counter: bool,
) -> Result<()> {
    let scope = tab.get_scope()?;
    let registry = scope.get_registry(call);
    let mut element_ref = element_ref.clone();
    // An element that was reported on its own may have duplicates that were never counted.
    let has_moved =
        !element_ref.has_duplicate_name && element_ref.context.is_some() && element_ref.context != current.info.context;
    if has_moved && let Some(document) = tab.frames.find_document(&current.document) {
        element_ref.has_duplicate_name = list_duplicates(call, tab, &document, &element_ref).await?.len() > 1;
    }
    if registry.is_same_element(&element_ref, &current.info, &current.url, has_live_counter) {
        return Ok(());
    }
    let element = registry.register_as_new(current);
    let detail = if current.info.name != element_ref.name || current.info.context != element_ref.context {
        String::new()
    } else if let Some(href) = &current.info.states.href {
        format!(" to {}", escape_truncated(href, 120))
    } else {
        format!(" under {}", quote_truncated(current.info.heading.as_deref().unwrap_or_default(), 80))
    };
    let message = format!("{} has changed, and is now {}{detail}", element_ref.describe(id), element.line());
    let error = Error::new(ErrorKind::Stale, message).with("now", &element);
    let error = suggest_replacements(call, tab, error, &element_ref, Some(current.info.key)).await?;
    if error.details.contains_key("candidates") {
        return Err(error);
    }
    Err(error.hint(format!("if that is what you mean, use [{}]", element.id)))
}

/// Binds `id`, whose node was removed, to a new node if the page has exactly one that is equivalent.
pub async fn rebind_element(
    call: &CallContext,
    tab: &Tab,
    id: u64,
    element_ref: &ElementRef,
    document: &ExecutionContext,
) -> Result<()> {
    let scope = tab.get_scope()?;
    let registry = scope.get_registry(call);
    let mut candidates = list_duplicates(call, tab, document, element_ref).await?;
    let is_unique = candidates.len() == 1 && !element_ref.has_duplicate_name;
    candidates.retain(|resolved| {
        registry.is_same_element(element_ref, &resolved.info, &resolved.url, false)
            && (is_unique || resolved.info.context == element_ref.context)
    });
    // Among duplicates, an absent context does not identify an element.
    let is_distinguishable = is_unique || element_ref.context.is_some() || element_ref.href.is_some();
    if let [replacement] = candidates.as_slice()
        && is_distinguishable
        && !element_ref.has_exact_duplicate
    {
        registry.rebind(id, replacement.info.key);
        return Ok(());
    }
    let error = Error::new(ErrorKind::Stale, format!("{} is no longer on the page", element_ref.describe(id)));
    Err(suggest_replacements(call, tab, error, element_ref, None).await?)
}

/// The registry's entry for `id`, the current state of its element, and whether that has a live counter.
pub async fn resolve_id(call: &CallContext, tab: &Tab, id: u64) -> Result<(ElementRef, ResolvedElement, bool)> {
    loop {
        let (element_ref, document) = get_element_ref(call, tab, id).await?;
        if let Some(current) = tab.call_page(call, &document, DescribeElement { key: element_ref.key }).await? {
            let view = get_frame_view(call, tab, &document).await?;
            return Ok((element_ref, view.resolve_element(current.info), current.has_live_counter));
        }
        rebind_element(call, tab, id, &element_ref, &document).await?;
    }
}
