//! Stores a session after each call, and restores one that an earlier daemon held.

use std::sync::Arc;

use serde_json::json;
use tabd_protocol::events::SessionChange;
use tabd_protocol::methods::{Failure, Route, SessionInfo};
use tabd_protocol::text::{count, escape_truncated, quote_truncated};
use tabd_protocol::{FilePath, LogError, Result};

use super::store::{StoredRoute, StoredSession, VERSION, Volatile};
use super::{Call, Session};
use crate::network::{Effect, Rule, build_rule};
use crate::security::{MASK, Redactor, mask_headers};

const LISTED_TABS: usize = 5;
/// The stored bound on element ids is a multiple of this, so that few calls cause a write.
const ELEMENT_ID_BLOCK: u64 = 100;

fn to_stored_route(rule: &Rule, redactor: &Redactor) -> StoredRoute {
    let mut params = Route { body: None, path: None, ..Route::clone(&rule.source) };
    let mut is_incomplete = rule.has_secret_body;
    if let Effect::Mock { status, headers, .. } = &rule.effect {
        params.status = Some(*status);
        params.content_type = headers.get("Content-Type").cloned();
    }
    for headers in [&mut params.headers, &mut params.response_headers].into_iter().flatten() {
        headers.retain(|name, value| {
            let is_credential =
                mask_headers(&mut [(name.clone(), String::new())].into()) && !value.contains("${secret.");
            let is_secret = is_credential || redactor.contains_secret(value);
            is_incomplete |= is_secret;
            !is_secret
        });
    }
    if redactor.contains_secret(&params.pattern) {
        params.pattern = redactor.mask_text(&params.pattern).replace(MASK, "*");
        is_incomplete = true;
    }
    let has_body = matches!(rule.effect, Effect::Mock { .. });
    // Without `times`, the count would only cause writes.
    StoredRoute { id: rule.id, hits: rule.times.map_or(0, |_| rule.hits), params, has_body, is_incomplete }
}

impl StoredSession {
    pub fn info(&self) -> SessionInfo {
        SessionInfo {
            session: self.name.clone(),
            isolated: self.has_own_context,
            profile: self.options.profile.clone(),
            recording: self.is_recording,
            ..SessionInfo::default()
        }
    }

    fn describe_restart(&self, lost_routes: Vec<String>, step_count: usize) -> String {
        let Volatile {
            tab_urls, has_own_storage, downloads, authenticated_origins, has_proxy_password, has_trace, ..
        } = &self.volatile;
        let mut lost = Vec::new();
        if !tab_urls.is_empty() {
            lost.push(format!(
                "{} ({})",
                count(tab_urls.len(), "tab"),
                tab_urls[..tab_urls.len().min(LISTED_TABS)].join(", ")
            ));
        }
        lost.extend(has_own_storage.then(|| "this session's cookies and storage".into()));
        lost.extend(downloads.iter().map(|(name, _)| format!("the download of {}", quote_truncated(name, 100))));
        lost.extend(authenticated_origins.iter().map(|origin| format!("the HTTP login of {origin}")));
        lost.extend(has_proxy_password.then(|| "the proxy's password, which session-new gives again".into()));
        lost.extend(has_trace.then(|| "the running trace".into()));
        let route_count = self.routes.len() - lost_routes.len();
        lost.extend(lost_routes);
        let mut kept = Vec::new();
        let has_site_policy = !self.options.isolated
            || [&self.options.allow, &self.options.deny, &self.creator.policy.allow, &self.creator.policy.deny]
                .iter()
                .any(|hosts| !hosts.is_empty());
        kept.extend(
            self.has_own_context
                .then(|| if has_site_policy { "its isolation and site policy" } else { "its isolation" }.to_owned()),
        );
        kept.extend((route_count > 0).then(|| count(route_count, "route")));
        kept.extend(self.is_recording.then(|| format!("its recording of {}", count(step_count, "step"))));
        let parts = [("lost", lost), ("kept", kept)].into_iter().filter(|(_, items)| !items.is_empty());
        parts.fold("the daemon was restarted".into(), |text, (verb, items)| {
            format!("{text}; {verb} {}", items.join(", "))
        })
    }
}

impl Session {
    fn to_stored(&self) -> StoredSession {
        let redactor = self.redactor();
        let context = self.find_context();
        // A query or a fragment may hold a token.
        let to_stored_url =
            |url: String| escape_truncated(&redactor.mask_text(url.split(['?', '#']).next().unwrap_or_default()), 120);
        StoredSession {
            version: VERSION,
            name: self.name.clone(),
            options: self.options.clone(),
            creator: self.creator(),
            has_own_context: self.has_own_context,
            is_ephemeral: self.lifetime.lock().is_ephemeral,
            is_recording: self.recorder.is_recording(),
            emulation: self.emulation().settings,
            routes: self.router.list_rules().iter().map(|rule| to_stored_route(rule, &redactor)).collect(),
            volatile: Volatile {
                tab_urls: self.tabs.list().iter().map(|tab| to_stored_url(tab.url())).collect(),
                has_own_storage: self.has_own_context && context.is_some(),
                downloads: context
                    .iter()
                    .flat_map(|context| context.browser.downloads.list_running(&self.name))
                    .collect(),
                authenticated_origins: self.router.list_authenticated_origins(),
                has_proxy_password: self.router.get_proxy_password().is_some(),
                has_trace: self.recorder.is_tracing(),
                element_id_bound: self.last_element_id().next_multiple_of(ELEMENT_ID_BLOCK),
            },
            last_used_day: StoredSession::get_current_day(),
        }
    }

    pub fn persist(&self) {
        let record = self.to_stored();
        if let Err(error) = self.storage.save(&record)
            && record.has_safeguards()
        {
            self.add_notice(format!("this session's options and routes will not outlive a restart: {}", error.message));
        }
    }
}

impl Call {
    pub fn persist_session(&self) {
        if let Ok(Some(session)) = self.find_session()
            && !self.manager.store.is_frozen()
        {
            session.persist();
        }
    }

    /// Forgets the stored session of this name. Says whether there was one.
    pub(crate) fn discard_dormant_session(&self) -> bool {
        let was_dormant = self.manager.store.remove_dormant(&self.session_name);
        if was_dormant {
            self.manager.store.get_storage(&self.session_name).remove();
        }
        was_dormant
    }

    /// Brings back the caller's session, if an earlier daemon held it.
    pub async fn restore_session(&self) -> Result<()> {
        let Some(stored) = self.manager.store.get_dormant(&self.session_name).transpose()? else { return Ok(()) };
        let session = Arc::new(Session::new(self, &stored.name, stored.options.clone(), stored.creator.clone())?);
        let mut rules = Vec::new();
        let mut lost_routes = Vec::new();
        for route in &stored.routes {
            let path = route.has_body.then(|| FilePath(session.storage.get_body_path(route.id)));
            let restored = match route.is_incomplete {
                true => None,
                false => build_rule(self, &route.params, path.as_ref().map(|path| path.0.as_path())).await.log_error(),
            };
            let rule = match restored {
                Some(rule) => Some(Rule { source: Arc::new(Route { path, ..route.params.clone() }), ..rule }),
                None => {
                    let pattern = quote_truncated(&route.params.pattern, 120);
                    // A request that was mocked must not reach the real server.
                    let failing = json!({"pattern": route.params.pattern, "method": route.params.method, "fail": Failure::Failed});
                    let consequence = if route.has_body { ", whose requests now fail" } else { "" };
                    lost_routes.push(format!("the route {pattern}{consequence}"));
                    build_rule(self, &tabd_protocol::decode(failing)?, None)
                        .await
                        .log_error()
                        .filter(|_| route.has_body)
                }
            };
            rules.extend(rule.map(|rule| Rule { id: route.id, hits: route.hits, ..rule }));
        }
        // A concurrent call may have restored it meanwhile.
        if !self.manager.store.remove_dormant(&stored.name) {
            return Ok(());
        }
        let step_count = if stored.is_recording { session.recorder.resume_recording() } else { 0 };
        session.add_notice(stored.describe_restart(lost_routes, step_count));
        session.set_emulation(session.emulation().merge(&stored.emulation)?);
        session.skip_element_ids(stored.volatile.element_id_bound);
        for rule in rules {
            session.router.add_rule(rule);
        }
        if stored.is_ephemeral {
            session.mark_ephemeral(self.connection.clone().filter(|_| !self.caller.observer));
        }
        self.manager.sessions.insert(stored.name, session.clone());
        session.publish_change(SessionChange::Opened);
        Ok(())
    }
}
