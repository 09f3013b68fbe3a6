//! Which origins may ask for an emulated position. No I/O but the command that sets one permission.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use tabd_cdp::domains::browser::{PermissionDescriptor, PermissionSetting, SetPermissionParams};
use tabd_protocol::methods::Permissions;

use super::BrowserConnection;

const PERMISSION: &str = "geolocation";

#[derive(Default)]
struct Origins {
    granted: BTreeSet<String>,
    /// None is every origin.
    denied: BTreeSet<Option<String>>,
}

#[derive(Default)]
pub struct GeolocationGrants(Mutex<Origins>);

impl GeolocationGrants {
    /// False for an origin that was denied.
    pub(super) fn try_grant(&self, origin: &str) -> bool {
        let mut origins = self.0.lock();
        let is_denied = origins.denied.iter().any(|denied| denied.as_ref().is_none_or(|denied| denied == origin));
        if !is_denied {
            origins.granted.insert(origin.into());
        }
        !is_denied
    }

    /// Takes note of explicit permissions. Gives the origins to deny one by one, as a grant outranks a denial for all.
    pub fn apply_permissions(&self, permissions: &Permissions, origin: Option<&str>) -> BTreeSet<String> {
        let mut origins = self.0.lock();
        let has_geolocation = |names: &Option<Vec<String>>| names.iter().flatten().any(|name| name == PERMISSION);
        if has_geolocation(&permissions.deny) {
            origins.denied.insert(origin.map(String::from));
            return if origin.is_none() { origins.granted.clone() } else { BTreeSet::new() };
        } else if has_geolocation(&permissions.grant) {
            origins.denied.remove(&origin.map(String::from));
            origins.granted.retain(|granted| origin.is_some_and(|origin| origin != granted));
        }
        BTreeSet::new()
    }

    pub fn take_granted(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.0.lock().granted)
    }
}

impl BrowserConnection {
    pub fn set_geolocation_permission(&self, context_id: Option<&str>, origin: &str, setting: PermissionSetting) {
        self.cdp.send(SetPermissionParams {
            origin: Some(origin.into()),
            browser_context_id: context_id.map(|id| id.to_owned().into()),
            ..SetPermissionParams::new(PermissionDescriptor::new(PERMISSION), setting)
        });
    }
}
