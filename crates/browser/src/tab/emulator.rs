//! Applies an emulation to a tab, and to its frames and workers.

use parking_lot::Mutex;
use tabd_cdp::domains::browser::PermissionSetting;
use tabd_cdp::domains::emulation::{
    SetDeviceMetricsOverrideParams, SetLocaleOverrideParams, SetTimezoneOverrideParams,
};
use tabd_cdp::domains::network::SetUserAgentOverrideParams;
use tabd_cdp::{AnyCommand, CdpSession, ErrorCause, Pending};
use tabd_protocol::{Error, ErrorKind, Result};

use super::Tab;
use super::emulation::{DEFAULT_VIEWPORT, Emulation};
use crate::call_context::CallContext;

#[derive(Default)]
pub struct Emulator {
    current: Mutex<Emulation>,
    /// The responses to the commands that first applied it.
    initial_responses: Mutex<Vec<Pending>>,
}

impl Emulator {
    pub fn replace(&self, emulation: Emulation) -> Emulation {
        std::mem::replace(&mut *self.current.lock(), emulation)
    }
}

impl Tab {
    pub fn emulation(&self) -> Emulation {
        self.emulator.current.lock().clone()
    }

    fn list_emulation_commands(&self, emulation: &Emulation) -> Vec<AnyCommand> {
        emulation.to_commands(&self.browser.version(), self.browser.is_headless().then_some(DEFAULT_VIEWPORT))
    }

    /// Prepares a new target. A headless one needs a size and an ordinary user agent even with nothing emulated.
    pub(super) fn start_emulation(&self, cdp: &CdpSession, is_frame: bool) {
        let defaults = self.list_emulation_commands(&Emulation::default());
        let is_needed = |command: &AnyCommand| {
            let is_user_agent = command.method == SetUserAgentOverrideParams::IDENTIFIER;
            let is_headless_setup = self.browser.is_headless()
                && (is_user_agent || command.method == SetDeviceMetricsOverrideParams::IDENTIFIER);
            // A worker inherits its page's user agent, and would lose its client hints to one of its own.
            (is_headless_setup || !defaults.contains(command)) && (is_frame || !is_user_agent)
        };
        let responses = self
            .list_emulation_commands(&self.emulation())
            .into_iter()
            .filter(is_needed)
            .map(|command| cdp.send(command))
            .collect();
        if cdp.id() == self.cdp.id() {
            *self.emulator.initial_responses.lock() = responses;
        }
    }

    /// Sends what differs, and gives the tab's own responses. A frame or a worker rejects what does not apply to it.
    pub fn emulate(&self, emulation: &Emulation) -> Vec<Pending> {
        let before = self.list_emulation_commands(&self.emulator.replace(emulation.clone()));
        let mut responses = Vec::new();
        for command in self.list_emulation_commands(emulation).into_iter().filter(|command| !before.contains(command)) {
            responses.push(self.cdp.send(command.clone()));
            for child in self.frames.list_child_sessions() {
                child.send(command.clone());
            }
        }
        responses
    }

    pub async fn check_initial_emulation(&self, call: &CallContext) -> Result<()> {
        let responses = std::mem::take(&mut *self.emulator.initial_responses.lock());
        self.check_emulation(call, responses).await
    }

    pub async fn check_emulation(&self, call: &CallContext, responses: Vec<Pending>) -> Result<()> {
        for response in responses {
            let Err(error) = self.wait_for_raw_response(call, &self.cdp, response).await? else { continue };
            if error.classify() != Some(ErrorCause::OverrideInEffect) {
                let error = self.convert_error(error);
                return Err(if error.kind == ErrorKind::Protocol {
                    Error::invalid(format!("cannot emulate that: {}", error.message))
                } else {
                    error
                });
            }
        }
        Ok(())
    }

    /// A page that is given a position may ask for it, unless that was denied. In the user's own context it stays their choice.
    pub fn grant_geolocation(&self, url: &str) {
        let Some(scope) = self.find_scope().filter(|_| self.emulation().settings.geolocation.is_some()) else { return };
        let Ok(url) = url::Url::parse(url) else { return };
        let origin = url.origin().ascii_serialization();
        if (scope.has_own_context || self.browser.is_launched()) && scope.geolocation.try_grant(&origin) {
            self.browser.set_geolocation_permission(
                scope.has_own_context.then_some(&self.context_id),
                &origin,
                PermissionSetting::Granted,
            );
        }
    }

    /// A locale and a time zone that a closed tab had set for a shared process end with it.
    pub(super) fn reapply_locale(&self) {
        let settings = self.emulation().settings;
        if settings.locale.is_some() || settings.timezone.is_some() {
            self.cdp.send(SetLocaleOverrideParams { locale: settings.locale });
            self.cdp.send(SetTimezoneOverrideParams::new(settings.timezone.unwrap_or_default()));
        }
    }
}
