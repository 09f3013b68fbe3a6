//! Finds the params that a method's `Usage` declares as elements or as holding secrets.

use serde_json::{Map, Value};

use crate::{MethodInfo, methods};

/// How a param may hold a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecretKind {
    /// Text in which the daemon expands `${secret.NAME}`.
    Text,
    /// Such text that is entered into a page or stored for it. A trace masks it.
    Input,
    /// Input that is always a secret.
    Password,
    /// An object of HTTP headers, whose values are such text.
    Headers,
    /// A URL to load, in which the daemon expands `${secret.NAME}`.
    Url,
    /// Text that a recording conceals, but in which a task file may not reference a secret.
    Literal,
}

/// Splits `a[].b` into the param `a` and the field `b` of its items.
fn split_path(path: &str) -> (&str, Option<&str>) {
    match path.split_once("[].") {
        Some((name, item_field)) => (name, Some(item_field)),
        None => (path, None),
    }
}

impl MethodInfo {
    /// The value of the first declared element param. For an array, that of its first item.
    pub fn get_main_element<'a>(&self, params: &'a Map<String, Value>) -> Option<&'a Value> {
        let (name, item_field) = split_path(self.usage.element_params.first()?);
        let value = params.get(name)?;
        match item_field {
            Some(item_field) => value.get(0)?.get(item_field),
            None => Some(value),
        }
    }

    /// The JSON pointers of the elements in `params`, in declaration order.
    pub fn list_element_pointers(&self, params: &Value) -> Vec<String> {
        let mut pointers = Vec::new();
        for path in self.usage.element_params {
            match split_path(path) {
                (name, Some(item_field)) => {
                    let item_count = params[name].as_array().map_or(0, Vec::len);
                    pointers.extend((0..item_count).map(|index| format!("/{name}/{index}/{item_field}")));
                }
                (name, None) => pointers.push(format!("/{name}")),
            }
        }
        pointers.retain(|pointer| params.pointer(pointer).is_some());
        pointers
    }

    /// Whether `params` names any element by id, which is not valid in another run.
    pub fn has_element_id(&self, params: &Value) -> bool {
        self.list_element_pointers(params).iter().any(|pointer| params.pointer(pointer).is_some_and(Value::is_number))
    }

    /// The elements in `params`, in the order of `params`, each with whether it names a form field.
    pub fn list_elements_mut<'a>(&self, params: &'a mut Map<String, Value>) -> Vec<(&'a mut Value, bool)> {
        let paths = self.usage.element_params;
        let mut elements = Vec::new();
        for (name, value) in params {
            let Some(index) = paths.iter().position(|path| split_path(path).0 == name.as_str()) else { continue };
            let is_field = self.usage.sets_field && index == 0;
            if let Some(item_field) = split_path(paths[index]).1 {
                let items = value.as_array_mut().into_iter().flatten();
                elements.extend(items.filter_map(|item| Some((item.get_mut(item_field)?, is_field))));
            } else {
                elements.push((value, is_field));
            }
        }
        elements
    }

    /// `name` is a param, or a field of the items of an array param.
    pub fn find_secret_kind(&self, name: &str) -> Option<SecretKind> {
        self.usage.secret_params.iter().find_map(|(path, kind)| {
            let (param, item_field) = split_path(path);
            (item_field.unwrap_or(param) == name).then_some(*kind)
        })
    }
}

/// The kind that any method declares for `name`. Masking uses this, because it also covers what no schema describes:
/// the params of `cdp` and of scripts, aliases, and the params of invalid calls.
pub fn find_secret_kind_in_any_method(name: &str) -> Option<SecretKind> {
    methods::all().find_map(|method| method.find_secret_kind(name))
}

/// Whether any method declares `name` as an array whose items may hold secrets.
pub fn has_secret_items_in_any_method(name: &str) -> bool {
    let mut declarations = methods::all().flat_map(|method| method.usage.secret_params);
    declarations.any(|(path, _)| matches!(split_path(path), (param, Some(_)) if param == name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Method;
    use crate::methods::{Fill, FillForm};

    #[test]
    fn each_declared_param_exists_in_the_schema() {
        for method in methods::all() {
            let params = method.param_list();
            let usage = &method.usage;
            let secret_paths = usage.secret_params.iter().map(|(path, _)| path);
            for path in usage.element_params.iter().chain(usage.transient_params).chain(secret_paths) {
                let (name, item_field) = split_path(path);
                let exists = params.iter().any(|param| {
                    param.name == name
                        && item_field.is_none_or(|field| param.schema["items"]["properties"].get(field).is_some())
                });
                assert!(exists, "{} has no param `{path}`", method.name);
            }
        }
    }

    #[test]
    fn each_param_named_element_is_declared() {
        for method in methods::all().filter(|method| method.fields.contains(&"element")) {
            assert_eq!(method.usage.element_params.first(), Some(&"element"), "{}", method.name);
        }
    }

    #[test]
    fn elements_are_found_in_array_items() {
        let method = &FillForm::INFO;
        let mut params = json!({"submit": 7, "fields": [{"element": "a"}, {"element": "b"}]});
        assert_eq!(method.list_element_pointers(&params), ["/fields/0/element", "/fields/1/element", "/submit"]);
        assert!(method.has_element_id(&params));
        let params = params.as_object_mut().unwrap();
        assert_eq!(method.get_main_element(params), Some(&json!("a")));
        assert_eq!(json!(method.list_elements_mut(params)), json!([[7, false], ["a", true], ["b", true]]));
    }

    #[test]
    fn a_boolean_submit_is_not_an_element() {
        assert_eq!(Fill::INFO.list_element_pointers(&json!({"element": 1, "submit": true})), ["/element"]);
    }

    #[test]
    fn secret_kinds_are_found_by_name() {
        for name in ["text", "value", "promptText"] {
            assert_eq!(find_secret_kind_in_any_method(name), Some(SecretKind::Input), "{name}");
        }
        assert_eq!(find_secret_kind_in_any_method("password"), Some(SecretKind::Password));
        assert_eq!(find_secret_kind_in_any_method("headers"), Some(SecretKind::Headers));
        assert_eq!(find_secret_kind_in_any_method("element"), None);
        assert!(has_secret_items_in_any_method("fields"));
        assert!(!has_secret_items_in_any_method("text"));
    }
}
