//! The machinery of the method table. The declarations are in `methods`.

use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, SecretKind};

/// Declares objects that callers send: camelCase, and strict about unknown members.
macro_rules! inputs {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ident $(<$($inner:ty),+>)?,)*
    })*) => {$(
        #[serde_with::skip_serializing_none]
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type $(<$($inner),+>)?,)*
        }
    )*};
}

/// Declares objects that the daemon answers with: camelCase, with absent members left out.
macro_rules! outputs {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ident $(<$inner:ty>)?,)*
    })*) => {$(
        #[serde_with::skip_serializing_none]
        #[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type $(<$inner>)?,)*
        }
    )*};
}

/// Declares a choice between words. The first is the default.
macro_rules! choices {
    ($($(#[$meta:meta])* $name:ident {
        $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* $(,)?
    })*) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        pub enum $name {
            #[default]
            #[serde(rename = $first_word)]
            $first,
            $(#[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self {
                    Self::$first => $first_word,
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    )*};
}

/// Declares a group of methods: for each its doc, name, params type, result, [`Usage`] and params.
macro_rules! methods {
    ($title:literal; $(
        $(#[doc = $doc:literal])+
        $(@derive($($derive:path),*))?
        $wire:literal $name:ident -> $output:ty [$($key:ident: $value:expr),*] {
            $($(#[$field_meta:meta])* $field:ident: $type:ident $(<$($inner:ty),+>)?,)*
        }
    )*) => {
        inputs! {$($(#[doc = $doc])+ $(#[derive($($derive),*)])? $name { $($(#[$field_meta])* $field: $type $(<$($inner),+>)?,)* })*}

        $(impl $crate::Method for $name {
            type Output = $output;
            const INFO: $crate::MethodInfo = $crate::MethodInfo {
                name: $wire,
                doc: concat!($($doc, "\n"),+),
                fields: &[$(stringify!($field)),*],
                usage: $crate::Usage { $($key: $value,)* ..$crate::Usage::DEFAULT },
                check: |params| $crate::decode::<$name>(params).map(drop),
                params: <$name as schemars::JsonSchema>::json_schema,
                result: <$crate::Reply<$output> as schemars::JsonSchema>::json_schema,
            };
        })*

        pub(super) const GROUP: $crate::Group = $crate::Group {
            title: $title,
            methods: &[$(<$name as $crate::Method>::INFO),*],
        };
    };
}

/// A method, by the type of its params.
pub trait Method: Serialize + DeserializeOwned + Send + 'static {
    type Output: Serialize + DeserializeOwned + Send;
    const INFO: MethodInfo;
}

/// Methods that belong together in help and in the reference.
pub struct Group {
    pub title: &'static str,
    pub methods: &'static [MethodInfo],
}

/// All that is declared about a method. Schemas are built on demand, so that the CLI starts fast.
pub struct MethodInfo {
    pub name: &'static str,
    pub doc: &'static str,
    /// The params, as Rust spells them.
    pub fields: &'static [&'static str],
    pub usage: Usage,
    /// Decodes params only to see that they would do.
    pub check: fn(Value) -> Result<()>,
    pub params: fn(&mut SchemaGenerator) -> Schema,
    pub result: fn(&mut SchemaGenerator) -> Schema,
}

/// How a method is offered and run.
pub struct Usage {
    /// The CLI command, where it is not the method's own name.
    pub command: Option<&'static str>,
    /// Params given by position. `a|b` is `a` if the word can be one, else `b`.
    pub args: &'static [&'static str],
    /// The method changes nothing in any page.
    pub read_only: bool,
    /// A confined caller may not call it.
    pub privileged: bool,
    /// The result may show cookie values to a caller that is not confined.
    pub reveals: bool,
    /// Only the socket offers it.
    pub plumbing: bool,
    pub page_use: PageUse,
    /// A read that shows the page's content, and so brings a client up to date with another client's changes.
    pub shows_page: bool,
    /// Its `element` is a form field, which a label may name.
    pub sets_field: bool,
    /// The params that name elements, the main one first. `a[].b` is the field `b` of each item of the array `a`.
    pub element_params: &'static [&'static str],
    /// The params that may hold secrets, in the same syntax.
    pub secret_params: &'static [(&'static str, SecretKind)],
    /// The params that a recording omits: they only affect the response, or are meaningless in another run.
    pub transient_params: &'static [&'static str],
    /// Whether a recording holds it. By default one holds every method that is not read-only.
    pub recorded: Option<bool>,
    pub traced: bool,
    /// A task file may call it.
    pub task_step: bool,
    /// The deadline when the call names none.
    pub timeout_ms: u64,
}

/// How a method depends on the page that its tab shows, which matters when clients share a session.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PageUse {
    None,
    /// It loads another page, whatever the tab showed.
    Replaces,
    /// It acts on the page that the caller last saw.
    Acts,
    /// It runs in that page, and usually only reads it.
    Evaluates,
}

impl Usage {
    pub const DEFAULT: Self = Self {
        command: None,
        args: &[],
        read_only: false,
        privileged: false,
        reveals: false,
        plumbing: false,
        page_use: PageUse::None,
        shows_page: false,
        sets_field: false,
        element_params: &[],
        secret_params: &[],
        transient_params: &[],
        recorded: None,
        traced: true,
        task_step: true,
        timeout_ms: 30_000,
    };

    pub fn is_recorded(&self) -> bool {
        self.recorded.unwrap_or(!self.read_only && !self.plumbing)
    }
}

impl MethodInfo {
    pub fn short_name(&self) -> &'static str {
        self.name.strip_prefix("browser_").unwrap_or(self.name)
    }

    pub fn command(&self) -> String {
        self.usage.command.map_or_else(|| self.short_name().replace('_', "-"), String::from)
    }

    /// The doc's paragraphs, each on one line.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> {
        self.doc.split("\n\n").map(crate::text::normalize_whitespace)
    }

    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }
}

inputs! {
    /// The params that every method takes.
    #[derive(Default)]
    Common {
        /// The session to act in. Default: "default".
        session: Option<String>,
        /// The tab to act on, or a unique prefix of its id. Default: the session's current tab.
        target_id: Option<String>,
        /// The deadline of the call, in milliseconds.
        timeout_ms: Option<u64>,
    }
}

outputs! {
    /// A result that has only its text.
    Done {}
}

/// A result: structured members, and the short rendering that the CLI prints.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Reply<T> {
    /// The answer in words, within its budget.
    pub text: String,
    #[serde(flatten)]
    pub data: T,
}

impl<T> Reply<T> {
    pub fn new(text: impl Into<String>, data: T) -> Self {
        Self { text: text.into(), data }
    }
}

impl Reply<Done> {
    pub fn done(text: impl Into<String>) -> Self {
        Self::new(text, Done {})
    }
}

/// A path on the daemon's machine. Clients make it absolute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, description = "", extend("format" = "path"))]
pub struct FilePath(pub PathBuf);

/// Decodes params, naming the one that is wrong.
pub fn decode<T: DeserializeOwned>(params: Value) -> Result<T> {
    serde_path_to_error::deserialize(params).map_err(|error| {
        let cause = crate::text::truncate(&error.inner().to_string(), 400).into_owned();
        match error.path().to_string() {
            path if path == "." || cause.starts_with("unknown field") => Error::invalid(cause),
            path => Error::invalid(format!("`{path}`: {cause}")),
        }
    })
}
