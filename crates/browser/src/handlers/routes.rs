//! Routes and HTTP authentication.

use futures_util::future::join_all;
use tabd_protocol::methods::{Authenticate, ListRoutes, Route, RouteInfo, Routes, Unroute};
use tabd_protocol::text::{count, escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Done, Error, ErrorKind, FilePath, LogError, Reply};

use super::emulation::{TAB_TIMEOUT, resolve_origin};
use crate::call_context::Response;
use crate::network::{Effect, Rule, build_rule};
use crate::session::{Call, Session};

const LIST_BYTES: usize = 2800;

async fn refresh_interception(session: &Session) {
    let responses = join_all(session.tabs.list().iter().flat_map(|tab| tab.refresh_interception()));
    tokio::time::timeout(TAB_TIMEOUT, responses).await.log_error();
}

fn format_route(route: &RouteInfo) -> String {
    format!(
        "route {} {} {}; {}",
        route.id,
        quote_truncated(&route.pattern, 120),
        route.action,
        count(route.hits as usize, "hit")
    )
}

pub async fn route(call: &Call, mut params: Route) -> Response<RouteInfo> {
    let session = call.get_session()?;
    let body_file = params.path.as_ref().map(|path| call.path(path)).transpose()?;
    params.path = body_file.clone().map(FilePath);
    let mut rule = build_rule(call, &params, body_file.as_deref()).await?;
    rule.id = session.router.reserve_id()?;
    match &rule.effect {
        Effect::Pass(headers) => session.secrets.add_headers(headers),
        // A body that cannot be stored is reported as lost after a restart.
        Effect::Mock { body, .. } if !rule.has_secret_body => {
            session.storage.save_body(rule.id, body.to_vec()).await.log_error();
        }
        _ => {}
    }
    let info = rule.info();
    session.router.add_rule(rule);
    refresh_interception(&session).await;
    Ok(Reply::new(format_route(&info), info))
}

pub async fn list_routes(call: &Call, _: ListRoutes) -> Response<Routes> {
    let routes: Vec<RouteInfo> = call.get_session()?.router.list_rules().iter().map(Rule::info).collect();
    let lines: Vec<String> = routes.iter().map(format_route).collect();
    let text = if lines.is_empty() {
        "no routes".into()
    } else {
        lines_within(&lines, LIST_BYTES, "see `routes` in the JSON")
    };
    Ok(Reply::new(text, Routes { routes }))
}

pub async fn unroute(call: &Call, Unroute { id, pattern }: Unroute) -> Response<Routes> {
    let session = call.get_session()?;
    let is_named = |rule: &Rule| {
        id.is_none_or(|id| id == rule.id) && pattern.as_ref().is_none_or(|pattern| *pattern == rule.pattern)
    };
    let removed_ids = session.router.remove_rules(is_named);
    if removed_ids.is_empty() && (id.is_some() || pattern.is_some()) {
        return Err(Error::new(ErrorKind::NotFound, "there is no such route").hint("list-routes shows them"));
    }
    for id in &removed_ids {
        session.storage.remove_body(*id);
    }
    refresh_interception(&session).await;
    let remaining = list_routes(call, ListRoutes {}).await?;
    Ok(Reply::new(format!("removed {}\n{}", count(removed_ids.len(), "route"), remaining.text), remaining.data))
}

pub async fn authenticate(call: &Call, Authenticate { origin, username, password }: Authenticate) -> Response<Done> {
    let origin = resolve_origin(call, origin.as_deref()).await?;
    let session = call.get_session()?;
    let username = call.expand(&username, &origin).await?.text;
    let password = call.expand(&password, &origin).await?.text;
    session.secrets.add_password(&password);
    session.router.set_credentials(&origin, (username, password));
    refresh_interception(&session).await;
    Ok(Reply::done(format!("will answer the authentication of {}", escape_truncated(&origin, 200))))
}
