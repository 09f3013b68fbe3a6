//! The method table. Everything that offers a method derives from its declaration here.

mod acting;
mod agent;
mod daemon;
mod debugging;
mod environment;
mod live;
mod navigation;
mod raw;
mod seeing;
mod sessions;
mod state;
mod tabs;
mod tasks;

pub use acting::*;
pub use agent::*;
pub use daemon::*;
pub use debugging::*;
pub use environment::*;
pub use live::*;
pub use navigation::*;
pub use raw::*;
pub use seeing::*;
pub use sessions::*;
pub use state::*;
pub use tabs::*;
pub use tasks::*;

use crate::{Group, MethodInfo};

pub const GROUPS: &[Group] = &[
    navigation::GROUP,
    seeing::GROUP,
    acting::GROUP,
    agent::GROUP,
    tabs::GROUP,
    raw::GROUP,
    debugging::GROUP,
    environment::GROUP,
    tasks::GROUP,
    live::GROUP,
    sessions::GROUP,
    state::GROUP,
    daemon::GROUP,
];

pub fn all() -> impl Iterator<Item = &'static MethodInfo> {
    GROUPS.iter().flat_map(|group| group.methods)
}

/// The method of this name, with or without `browser_`.
pub fn find_method(name: &str) -> Option<&'static MethodInfo> {
    all().find(|method| method.name == name || method.short_name() == name)
}

/// The name of the method that `name` is most like.
pub fn nearest(name: &str) -> &'static str {
    let name = name.strip_prefix("browser_").unwrap_or(name);
    let name = &name[..name.floor_char_boundary(60)];
    all().min_by_key(|method| strsim::levenshtein(method.short_name(), name)).map_or("", |method| method.name)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_are_unique_and_every_param_is_documented() {
        assert_eq!(all().map(MethodInfo::command).collect::<HashSet<_>>().len(), all().count());
        for method in all() {
            let params = method.param_list();
            for param in &params {
                assert!(!param.description().is_empty(), "{} {}", method.name, param.name);
            }
            for arg in method.usage.args.iter().flat_map(|arg| arg.split('|')) {
                assert!(params.iter().any(|param| param.name == arg), "{} {arg}", method.name);
            }
        }
    }
}
