//! Resolves the default session and policy of a client from the `defaultsFrom` param of `browser_hello`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tabd_protocol::caller::{Policy, ProcessEnvironment};
use tabd_protocol::{Error, Result};

/// Returns `TABD_SESSION` if it is not empty, and otherwise the session of the git work tree.
pub fn get_default_session(environment: &ProcessEnvironment) -> String {
    match environment.env.get("TABD_SESSION") {
        Some(name) if !name.is_empty() => name.clone(),
        _ => tabd_client::get_work_tree_session(environment.cwd.as_deref()),
    }
}

/// Sets each omitted field of `policy` from its environment variable.
///
/// `declared_policy` is the JSON of `policy`, which distinguishes an omitted list from an empty one.
pub fn apply_policy_defaults(
    policy: &mut Policy,
    declared_policy: &Value,
    environment: &ProcessEnvironment,
) -> Result<()> {
    if policy.allow.is_empty() && declared_policy["allow"].is_null() {
        policy.allow = split_variable(environment, "TABD_ALLOW", ',');
    }
    if policy.deny.is_empty() && declared_policy["deny"].is_null() {
        policy.deny = split_variable(environment, "TABD_DENY", ',');
    }
    let directories = split_variable(environment, "TABD_CONFINE", ':');
    if policy.confine.is_none() && !directories.is_empty() {
        let paths = directories.iter().map(|directory| resolve_directory(environment.cwd.as_deref(), directory));
        policy.confine = Some(paths.collect::<Result<Vec<PathBuf>>>()?);
    }
    Ok(())
}

fn split_variable(environment: &ProcessEnvironment, name: &str, separator: char) -> Vec<String> {
    let value = environment.env.get(name).map_or("", String::as_str);
    value.split(separator).filter(|item| !item.is_empty()).map(String::from).collect()
}

/// Resolves `directory` against the client's `cwd`, never against the daemon's.
fn resolve_directory(cwd: Option<&Path>, directory: &str) -> Result<PathBuf> {
    let path = cwd.unwrap_or(Path::new("")).join(directory);
    if path.is_relative() {
        return Err(Error::invalid("a relative path in TABD_CONFINE requires an absolute `defaultsFrom.cwd`"));
    }
    Ok(path.components().collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn resolve_policy(declared_policy: Value, environment: Value) -> Result<Value> {
        let mut policy: Policy = serde_json::from_value(declared_policy.clone()).unwrap();
        apply_policy_defaults(&mut policy, &declared_policy, &serde_json::from_value(environment).unwrap())?;
        Ok(json!(policy))
    }

    #[test]
    fn variables_supply_only_omitted_fields() {
        let env = json!({"TABD_ALLOW": "a.test,,b.test", "TABD_DENY": "c.test", "TABD_CONFINE": "./out::/data"});
        let environment = json!({"cwd": "/app", "env": env});
        assert_eq!(
            resolve_policy(json!({}), environment.clone()).unwrap(),
            json!({"allow": ["a.test", "b.test"], "deny": ["c.test"], "confine": ["/app/out", "/data"]})
        );
        let declared_policy = json!({"allow": ["d.test"], "deny": [], "confine": []});
        assert_eq!(resolve_policy(declared_policy.clone(), environment).unwrap(), declared_policy);
    }

    #[test]
    fn relative_directory_requires_cwd() {
        assert!(resolve_policy(json!({}), json!({"env": {"TABD_CONFINE": "out"}})).is_err());
    }

    #[test]
    fn empty_session_variable_is_ignored() {
        for (value, expected) in [("job", "job"), ("", "default")] {
            let environment = ProcessEnvironment { cwd: None, env: [("TABD_SESSION".into(), value.into())].into() };
            assert_eq!(get_default_session(&environment), expected);
        }
    }
}
