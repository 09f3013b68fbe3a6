//! Commands: chromiumoxide's generated ones, and wrappers for what those cannot express.

use std::borrow::Cow;

use chromiumoxide::Method;
use serde::Serialize;
use serde_json::Value;

pub trait Command: Method + Serialize {}

impl<C: Method + Serialize> Command for C {}

/// A generated command with params that are newer than it.
#[derive(Clone, Serialize)]
pub struct Extended<C, E> {
    #[serde(flatten)]
    pub command: C,
    #[serde(flatten)]
    pub extra_params: E,
}

impl<C: Method, E> Method for Extended<C, E> {
    fn identifier(&self) -> Cow<'static, str> {
        self.command.identifier()
    }
}

/// A command of any type: for a list of different commands, and for one that a user wrote.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct AnyCommand {
    #[serde(skip)]
    pub method: Cow<'static, str>,
    pub params: Value,
}

impl AnyCommand {
    pub fn new(command: impl Command) -> Self {
        Self { method: command.identifier(), params: serde_json::json!(command) }
    }
}

impl Method for AnyCommand {
    fn identifier(&self) -> Cow<'static, str> {
        self.method.clone()
    }
}
