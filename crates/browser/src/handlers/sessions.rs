//! Creates, lists and closes sessions.

use tabd_protocol::methods::{
    BrowserInfo, Permissions, SessionClose, SessionInfo, SessionList, SessionNew, Sessions, Stopped, TabInfo,
};
use tabd_protocol::text::{count, escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Done, Error, ErrorKind, Reply, Result};

use crate::call_context::Response;
use crate::session::{Call, SessionOptions};

const LIST_BYTES: usize = 3000;

fn format_session(info: &SessionInfo) -> String {
    let profile = info.profile.as_ref().map(|profile| format!(" profile {profile}")).unwrap_or_default();
    let url = info.url.as_ref().map(|url| format!(", at {}", escape_truncated(url, 120))).unwrap_or_default();
    let handoff =
        info.handoff.as_ref().map(|reason| format!(", waiting for a person: {}", quote_truncated(reason, 120)));
    let handoff = handoff.unwrap_or_default();
    format!(
        "session {}{}{profile}: {}{url}{handoff}",
        quote_truncated(&info.session, 80),
        if info.isolated { " isolated" } else { "" },
        count(info.tabs, "tab")
    )
}

pub(super) fn format_browser(info: &BrowserInfo) -> String {
    match (&info.endpoint, info.pid) {
        (Some(endpoint), _) => format!("browser {} attached at {endpoint}", escape_truncated(&info.product, 60)),
        (_, pid) => format!(
            "browser {}, pid {}, {}",
            escape_truncated(&info.product, 60),
            pid.unwrap_or_default(),
            if info.headless { "headless" } else { "with a window" }
        ),
    }
}

/// The sessions that the caller could use.
fn list_visible_sessions(call: &Call) -> Vec<SessionInfo> {
    let all = call.manager.list_sessions();
    let live = all
        .iter()
        .filter(|session| !call.caller.is_confined() || session.admit(call).is_ok())
        .map(|session| session.info());
    let dormant = call.manager.store.list_dormant().into_iter().filter(|stored| {
        stored.has_safeguards()
            && !stored.is_ephemeral
            && (!call.caller.is_confined() || stored.creator.matches(&call.caller))
    });
    let mut sessions: Vec<SessionInfo> = live.chain(dormant.map(|stored| stored.info())).collect();
    sessions.sort_by(|a, b| a.session.cmp(&b.session));
    sessions
}

/// What stopping the daemon now would take from its sessions.
pub fn describe_stop(call: &Call) -> Reply<Stopped> {
    let live = call
        .manager
        .list_sessions()
        .into_iter()
        .filter(|session| session.browser_key().is_some())
        .map(|session| session.info());
    let sessions: Vec<SessionInfo> = live.filter(|info| info.tabs > 0 || info.isolated).collect();
    let lines: Vec<String> = sessions.iter().map(format_session).collect();
    let text = match sessions.is_empty() {
        true => "stopped".into(),
        false => format!(
            "stopped; these sessions lost their tabs, and isolated ones their cookies and storage:\n{}",
            lines_within(&lines, LIST_BYTES, "see `sessions` in the JSON")
        ),
    };
    Reply::new(text, Stopped { sessions })
}

/// The browser crate's part of the daemon's status.
pub struct BrowserStatus {
    /// That of the caller's session.
    pub browser: Option<BrowserInfo>,
    pub browsers: Vec<BrowserInfo>,
    pub sessions: Vec<SessionInfo>,
    pub page: Option<TabInfo>,
    pub lines: Vec<String>,
}

pub async fn describe_browsers(call: &Call) -> BrowserStatus {
    let session = call.find_session().ok().flatten();
    let pool = &call.manager.browsers;
    let key = session.as_ref().and_then(|session| session.browser_key()).unwrap_or_else(|| pool.get_default_key(call));
    let current = session.and_then(|session| session.tabs.current()).filter(|tab| !tab.is_gone());
    if let Some(tab) = &current {
        tab.browser.refresh_titles().await;
    }
    let browsers: Vec<BrowserInfo> = pool.list_running().iter().map(|browser| browser.info()).collect();
    let sessions = list_visible_sessions(call);
    let mut lines: Vec<String> = browsers.iter().map(format_browser).collect();
    lines.extend(browsers.is_empty().then(|| "no browser is running".into()));
    if let Some(tab) = &current {
        lines.push(format!("current tab {}", tab.describe()));
        lines.extend(tab.check_available().err().map(|error| error.message));
    }
    lines.extend(sessions.iter().map(format_session));
    BrowserStatus {
        browser: pool.find_running(&key).map(|browser| browser.info()),
        browsers,
        sessions,
        page: current.map(|tab| tab.info()),
        lines,
    }
}

fn parse_options(call: &Call, params: SessionNew) -> Result<SessionOptions> {
    let is_name = |name: &String| {
        (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    if params.profile.as_ref().is_some_and(|name| !is_name(name)) {
        return Err(Error::invalid("`profile` must be a name of letters, digits, - and _"));
    } else if call.caller.is_confined() && (params.profile.is_some() || params.proxy.is_some()) {
        return Err(Error::new(ErrorKind::Denied, "a confined caller cannot choose a profile or a proxy"));
    }
    let parse = |proxy: String| {
        let url = url::Url::parse(&if proxy.contains("://") { proxy } else { format!("http://{proxy}") }).ok();
        url.filter(|url| url.has_host())
            .ok_or_else(|| Error::invalid("`proxy` must be like http://host:3128 or socks5://host:1080"))
    };
    let options = SessionOptions {
        isolated: params.isolated.unwrap_or(false),
        profile: params.profile,
        proxy: params.proxy.map(parse).transpose()?,
        allow: params.allow.unwrap_or_default(),
        deny: params.deny.unwrap_or_default(),
        emulate: params.emulate.unwrap_or_default(),
        permissions: params.permissions.unwrap_or_default(),
    };
    let is_shared =
        !options.isolated && options.profile.is_none() && options.allow.is_empty() && options.deny.is_empty();
    if options.permissions != Permissions::default()
        && is_shared
        && (options.permissions.origin.is_none() || call.caller.is_confined())
    {
        let error = Error::new(
            ErrorKind::Denied,
            "these permissions would hold for every session that shares the browser's context",
        );
        return Err(error.hint("give their `origin`, or add `isolated`"));
    }
    if options.proxy.is_some() && !options.isolated {
        let error =
            Error::new(ErrorKind::Denied, "a proxy would affect every session that shares the browser's context");
        return Err(error.hint("add `isolated`"));
    }
    Ok(options)
}

pub async fn session_new(call: &Call, params: SessionNew) -> Response<SessionInfo> {
    let name = params.session.clone();
    let is_ephemeral = params.ephemeral == Some(true);
    // A task closes its own session, so it needs no connection.
    let connection = if is_ephemeral && call.masks_output {
        Some(call.get_connection()?.clone())
    } else {
        call.connection.clone().filter(|_| is_ephemeral)
    };
    let mut options = parse_options(call, params)?;
    let proxy_password = options.proxy.as_mut().and_then(|proxy| {
        let password = proxy.password().map(String::from);
        _ = proxy.set_password(None);
        password
    });
    if call
        .manager
        .store
        .get_dormant(&name)
        .is_some_and(|stored| stored.is_ok_and(|stored| stored.is_ephemeral || !stored.has_safeguards()))
    {
        call.discard_dormant_session();
    }
    call.restore_session().await?;
    let is_new = call.manager.find_session(&name).is_none();
    let session = call.create_session(&name, options.clone())?;
    if session.options != options {
        let error = Error::new(
            ErrorKind::Conflict,
            format!("the session {} exists with other options", quote_truncated(&name, 80)),
        );
        return Err(error.hint("choose another name, or close it first with session-close"));
    }
    // A session that others were using does not end with this caller.
    if is_new && is_ephemeral {
        session.mark_ephemeral(connection);
    }
    if let Some(password) = proxy_password {
        session.secrets.add_password(&percent_encoding::percent_decode_str(&password).decode_utf8_lossy());
        session.router.set_proxy_password(password);
    }
    if let Err(error) = session.get_context(call).await {
        if is_new {
            call.manager.discard_unused_session(&name);
        }
        return Err(error);
    }
    let info = session.info();
    Ok(Reply::new(format_session(&info), info))
}

pub async fn session_list(call: &Call, _: SessionList) -> Response<Sessions> {
    let sessions = list_visible_sessions(call);
    let lines: Vec<String> = sessions.iter().map(format_session).collect();
    let text = if lines.is_empty() {
        "no sessions".into()
    } else {
        lines_within(&lines, LIST_BYTES, "see `sessions` in the JSON")
    };
    Ok(Reply::new(text, Sessions { sessions }))
}

pub async fn session_close(call: &Call, _: SessionClose) -> Response<Done> {
    let name = quote_truncated(&call.session_name, 80);
    if let Err(error) = call.restore_session().await {
        let is_discarded = !call.caller.is_confined() && call.discard_dormant_session();
        return if is_discarded { Ok(Reply::done(format!("discarded the session {name}"))) } else { Err(error) };
    }
    // Closing loosens nothing, so a site policy is no bar to it.
    let session =
        if call.caller.is_confined() { call.find_session()? } else { call.manager.find_session(&call.session_name) };
    let session = session.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("there is no session {name}")))?;
    let tabs = session.tabs.list();
    let adopted = tabs.iter().filter(|tab| tab.is_adopted()).count();
    call.manager.close_session(&session).await?;
    let released = if adopted > 0 { format!(", and released {}", count(adopted, "tab")) } else { String::new() };
    Ok(Reply::done(format!("closed the session {name} and {}{released}", count(tabs.len() - adopted, "tab"))))
}
