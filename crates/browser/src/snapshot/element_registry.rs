//! The ids of a session: which element each names, and what the caller was last shown of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use tabd_protocol::element::{Element, label};
use tabd_protocol::{Error, ErrorKind, Result};

use parking_lot::Mutex;

use super::ResolvedElement;
use crate::injected::{DocumentId, ElementInfo};

/// At least this many ids are issued between two sweeps, and the newest so many outlast one.
const SWEEP_EVERY: usize = 256;
const MAX_IDS: usize = 250_000;
/// A context this long was cut, so its end may differ.
const CUT_CONTEXT_CHARS: usize = 190;

#[derive(Debug, Clone)]
pub struct ElementRef {
    pub document: Arc<DocumentId>,
    pub key: u64,
    pub role: String,
    pub name: String,
    pub context: Option<String>,
    heading: Option<String>,
    pub href: Option<String>,
    /// Other elements had its role and name.
    pub has_duplicate_name: bool,
    /// Others had its context too, so nothing would tell its replacement from them.
    pub has_exact_duplicate: bool,
    url: Arc<str>,
    moment: u64,
}

type ElementKey = (Arc<DocumentId>, u64);

#[derive(Default)]
pub struct ElementRegistry(Mutex<Table>);

#[derive(Default)]
struct Table {
    last: u64,
    shown: BTreeMap<u64, ElementRef>,
    by_element: HashMap<ElementKey, u64>,
    /// How many ids the last sweep left, and the newest of them.
    swept: (usize, u64),
    /// Counts the answers that told of changes.
    moment: u64,
}

impl Table {
    fn find_id(&self, document: &Arc<DocumentId>, key: u64) -> Option<u64> {
        self.by_element.get(&(document.clone(), key)).copied()
    }

    fn issue_id(&mut self, resolved: &ResolvedElement) -> u64 {
        self.last += 1;
        self.by_element.insert((resolved.document.clone(), resolved.info.key), self.last);
        self.last
    }

    fn retain(&mut self, test: impl Fn(u64, &ElementRef) -> bool) {
        self.shown.retain(|id, shown| test(*id, shown));
        self.by_element.retain(|(_, key), id| self.shown.get(id).is_some_and(|shown| shown.key == *key));
        self.by_element.shrink_to_fit();
    }

    fn register(&mut self, resolved: &ResolvedElement) -> Element {
        let known = self.find_id(&resolved.document, resolved.info.key);
        let id = known.unwrap_or_else(|| self.issue_id(resolved));
        let before = self.shown.get(&id);
        let shown = ElementRef {
            document: resolved.document.clone(),
            key: resolved.info.key,
            role: resolved.info.role.clone(),
            name: resolved.info.name.clone(),
            context: resolved.info.context.clone(),
            heading: resolved.info.heading.clone(),
            href: resolved.info.states.href.clone(),
            has_duplicate_name: resolved.has_duplicate_name || before.is_some_and(|before| before.has_duplicate_name),
            has_exact_duplicate: resolved.has_exact_duplicate
                || before.is_some_and(|before| before.has_exact_duplicate),
            url: resolved.url.clone(),
            moment: self.moment,
        };
        self.shown.insert(id, shown);
        resolved.element(id)
    }
}

impl ElementRegistry {
    pub fn get(&self, id: u64) -> Result<ElementRef> {
        let table = self.0.lock();
        table.shown.get(&id).cloned().ok_or_else(|| {
            let error = if (1..=table.last).contains(&id) {
                Error::new(ErrorKind::Stale, format!("[{id}] is gone, or its page is"))
            } else {
                Error::new(ErrorKind::NotFound, format!("no element has been shown with the id {id}"))
            };
            error.hint("take a snapshot and use an id from it")
        })
    }

    pub fn find_id(&self, document: &Arc<DocumentId>, key: u64) -> Option<u64> {
        self.0.lock().find_id(document, key)
    }

    pub fn last_id(&self) -> u64 {
        self.0.lock().last
    }

    /// New ids start after `last_id`.
    pub fn skip_ids(&self, last_id: u64) {
        let mut table = self.0.lock();
        table.last = table.last.max(last_id);
    }

    /// Records that the caller is being shown this element, and gives it as they will see it.
    pub fn register(&self, resolved: &ResolvedElement) -> Element {
        self.0.lock().register(resolved)
    }

    /// Like [`Self::register`], but an element that has an id gets a new one: the old id keeps its old meaning.
    pub fn register_as_new(&self, resolved: &ResolvedElement) -> Element {
        self.0.lock().by_element.remove(&(resolved.document.clone(), resolved.info.key));
        self.register(resolved)
    }

    /// Assigns a new id if the row text changed, because virtualized lists reuse DOM nodes.
    pub fn register_checking_row(&self, resolved: &ResolvedElement) -> Element {
        let before = self.find_id(&resolved.document, resolved.info.key).and_then(|id| self.get(id).ok());
        let has_other_row =
            before.is_some_and(|before| before.context.is_some() && before.context != resolved.info.context);
        if has_other_row { self.register_as_new(resolved) } else { self.register(resolved) }
    }

    /// The page rendered the same element again with a new node.
    pub fn rebind(&self, id: u64, key: u64) {
        let table = &mut *self.0.lock();
        if let Some(shown) = table.shown.get_mut(&id) {
            shown.key = key;
            table.by_element.insert((shown.document.clone(), key), id);
        }
    }

    /// The caller has been told what changed, so text around the elements shown so far may differ.
    pub fn mark_changes_reported(&self) {
        self.0.lock().moment += 1;
    }

    /// Frees the ids of documents that are gone. The newest stay, to explain their staleness.
    ///
    /// Gives the elements that have outlasted a whole period, for their pages to say which have been removed.
    pub fn sweep(&self, is_live: impl Fn(&DocumentId) -> bool) -> Vec<ElementKey> {
        let table = &mut *self.0.lock();
        let (remaining_count, newest_id) = table.swept;
        if table.last - newest_id < remaining_count.max(SWEEP_EVERY) as u64 {
            return Vec::new();
        }
        let recent_id = table.last - SWEEP_EVERY as u64;
        let oldest_id = table.last.saturating_sub(MAX_IDS as u64);
        table.retain(|id, shown| id > recent_id || (id > oldest_id && is_live(&shown.document)));
        table.swept = (table.shown.len(), table.last);
        table.shown.range(..=newest_id).map(|(_, shown)| (shown.document.clone(), shown.key)).collect()
    }

    /// Frees the ids of elements that a sweep found removed.
    pub fn remove(&self, document: &DocumentId, keys: &HashSet<u64>) {
        let table = &mut *self.0.lock();
        let count_before = table.shown.len();
        let (remaining_count, newest_id) = table.swept;
        table.retain(|id, shown| id > newest_id || *shown.document != *document || !keys.contains(&shown.key));
        table.swept.0 = remaining_count.saturating_sub(count_before - table.shown.len());
    }

    /// Whether an element still means what the caller was shown.
    pub fn is_same_element(&self, shown: &ElementRef, now: &ElementInfo, url: &str, has_live_counter: bool) -> bool {
        let moment = self.0.lock().moment;
        let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let is_named_so =
            now.name == shown.name || (has_live_counter && without_digits(&now.name) == without_digits(&shown.name));
        // What has no name is shown without one, and described by its text.
        let has_no_name = shown.name.is_empty() && !now.clickable;
        let context = now.context.as_deref().unwrap_or_default();
        let is_in_place = match shown.context.as_deref() {
            None => true,
            Some(before) if shown.has_duplicate_name => before == context,
            Some(before) => shown.moment < moment || is_extension(before, context) || is_extension(context, before),
        };
        // Under another heading it acts on something else, unless an answer has told of that change.
        let has_new_heading = match (&shown.heading, now.heading.as_deref().unwrap_or_default()) {
            (Some(before), after) if *shown.url != *url => before != after,
            (Some(before), after) => shown.moment == moment && without_digits(before) != without_digits(after),
            (None, _) => false,
        };
        // A link to a place on the same page changes its address along with the page's.
        let is_relative = |href: &Option<String>, url: &str| {
            href.as_ref().is_some_and(|href| href.split('#').next() == url.split('#').next())
        };
        let leads_there = shown.href == now.states.href
            || (is_relative(&shown.href, &shown.url) && is_relative(&now.states.href, url) && *shown.url != *url);
        now.role == shown.role && (is_named_so || has_no_name) && is_in_place && !has_new_heading && leads_there
    }
}

/// Whether `longer` is `shorter` with words added, such as a validation message.
fn is_extension(shorter: &str, longer: &str) -> bool {
    let mut rest = longer.split(' ');
    let found = shorter.split(' ').take_while(|word| rest.any(|other| other == *word)).count();
    let all = shorter.split(' ').count();
    found == all || (longer.chars().count() >= CUT_CONTEXT_CHARS && found * 2 >= all)
}

impl ElementRef {
    pub fn describe(&self, id: u64) -> String {
        let context =
            self.context.as_ref().map(|context| format!(" in {}", tabd_protocol::text::quote_truncated(context, 80)));
        label(id, &self.role, &self.name) + &context.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::test_support::resolved;

    fn is_same(shown: &ResolvedElement, now: &ResolvedElement, has_live_counter: bool) -> bool {
        let registry = ElementRegistry::default();
        let id = registry.register(shown).id;
        registry.is_same_element(&registry.get(id).unwrap(), &now.info, &now.url, has_live_counter)
    }

    fn create_row_button(context: &str, has_duplicate_name: bool) -> ResolvedElement {
        let mut button = resolved("button", "Delete");
        (button.info.context, button.has_duplicate_name) = (Some(context.into()), has_duplicate_name);
        button
    }

    #[test]
    fn a_reused_node_gets_a_new_id_and_the_old_one_keeps_its_row() {
        let registry = ElementRegistry::default();
        let mut button = create_row_button("Sofa", true);
        let first_id = registry.register(&button).id;
        assert_eq!(registry.register_checking_row(&button).id, first_id);
        button.info.context = Some("Lamp".into());
        assert_ne!(registry.register_checking_row(&button).id, first_id);
        assert_eq!(registry.get(first_id).unwrap().context.as_deref(), Some("Sofa"));
    }

    #[test]
    fn a_sweep_frees_old_ids_of_closed_documents_and_keeps_them_stale() {
        let registry = ElementRegistry::default();
        let last_id = (0..SWEEP_EVERY * 2).map(|_| registry.register(&resolved("button", "Save")).id).max().unwrap();
        registry.sweep(|_| false);
        let get_kind = |id| registry.get(id).err().map(|error| error.kind);
        assert_eq!([1, last_id, last_id + 1].map(get_kind), [Some(ErrorKind::Stale), None, Some(ErrorKind::NotFound)]);
    }

    #[test]
    fn only_ticking_digits_may_differ_in_a_name() {
        assert!(!is_same(&resolved("button", "Pay $10"), &resolved("button", "Pay $1000"), false));
        assert!(is_same(&resolved("button", "Resend in 9s"), &resolved("button", "Resend in 8s"), true));
        assert!(!is_same(&resolved("button", "Resend in 1s"), &resolved("button", "Resend"), true));
    }

    #[test]
    fn a_row_must_be_the_same_where_there_are_others() {
        assert!(!is_same(&create_row_button("Sofa", true), &create_row_button("Sofa bed", true), false));
        assert!(is_same(
            &create_row_button("Remove A?", false),
            &create_row_button("Remove A? Try again", false),
            false
        ));
        assert!(!is_same(&create_row_button("Remove A?", false), &create_row_button("Remove B?", false), false));
    }
}
