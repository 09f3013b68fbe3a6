//! An element, resolved to its document and to the tab's viewport.

use std::collections::HashMap;
use std::sync::Arc;

use tabd_protocol::element::{Element, VisualCues};

use super::rank::importance;
use crate::injected::{DocumentId, ElementInfo, WalkToken};

/// A token of a walk whose element is resolved.
pub type ResolvedToken = WalkToken<Box<ResolvedElement>>;

/// An element of some document, with its box in the coordinates of the tab's viewport.
#[derive(Debug, Clone)]
pub struct ResolvedElement {
    pub info: ElementInfo,
    pub document: Arc<DocumentId>,
    /// The URL of its document.
    pub url: Arc<str>,
    pub has_duplicate_name: bool,
    pub has_exact_duplicate: bool,
}

impl ResolvedElement {
    pub fn importance(&self) -> u16 {
        importance(&self.info)
    }

    pub fn element(&self, id: u64) -> Element {
        let info = &self.info;
        Element {
            id,
            role: info.role.clone(),
            text: info.name.clone(),
            importance: importance(info),
            bbox: info.rect(),
            visual_cues: VisualCues {
                is_primary: info.primary,
                is_clickable: info.clickable,
                background_color: info.background.clone(),
            },
            in_viewport: info.on_screen,
            is_occluded: info.occluded,
            z_index: info.z_index.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            context: info.context.clone(),
            states: info.states.clone(),
        }
    }
}

/// Notes which elements share a role and name, and which share their context too.
pub fn mark_duplicates<'a>(all: impl Iterator<Item = &'a mut ResolvedElement>) {
    let mut all: Vec<&mut ResolvedElement> = all.collect();
    let (mut names, mut wholes) = (HashMap::<_, u32>::new(), HashMap::<_, u32>::new());
    fn keys(resolved: &ResolvedElement) -> ((&str, &str), impl std::hash::Hash + Eq) {
        let name = (resolved.info.role.as_str(), resolved.info.name.as_str());
        (name, (name, &resolved.info.context, &resolved.info.states.href))
    }
    for (name, whole) in all.iter().map(|resolved| keys(resolved)) {
        *names.entry(name).or_default() += 1;
        *wholes.entry(whole).or_default() += 1;
    }
    let marks: Vec<_> =
        all.iter().map(|resolved| keys(resolved)).map(|(name, whole)| (names[&name] > 1, wholes[&whole] > 1)).collect();
    drop(wholes);
    all.iter_mut()
        .zip(marks)
        .for_each(|(resolved, marks)| (resolved.has_duplicate_name, resolved.has_exact_duplicate) = marks);
}
