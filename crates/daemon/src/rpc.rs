//! The method table as a JSON-RPC module, for the line protocol and for HTTP alike.

use std::sync::{Arc, LazyLock};

use jsonrpsee::types::ErrorObjectOwned;
use jsonrpsee::{Methods, RpcModule};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tabd_protocol::{Error, LogError, methods, openrpc};

use crate::Daemon;
use crate::dispatch::RequestMetadata;

pub fn create_error_object(code: i32, error: &Error) -> ErrorObjectOwned {
    let mut data = json!(error);
    if let Some(fields) = data.as_object_mut() {
        fields.shift_remove("message");
    }
    ErrorObjectOwned::owned(code, error.message.clone(), Some(data))
}

pub fn register_methods(daemon: Arc<Daemon>) -> Methods {
    static DOCUMENT: LazyLock<Option<Box<RawValue>>> =
        LazyLock::new(|| serde_json::value::to_raw_value(&openrpc::document()).log_error());
    let mut module = RpcModule::from_arc(daemon);
    let mut are_all_registered = module.register_method("rpc.discover", |_, _, _| DOCUMENT.as_deref()).is_ok();
    for method in methods::all() {
        let callback =
            module.register_async_method(method.name, move |params, daemon: Arc<Daemon>, mut extensions| async move {
                let metadata = extensions.remove::<RequestMetadata>().unwrap_or_else(|| RequestMetadata {
                    caller: crate::connection::create_default_caller(),
                    ..RequestMetadata::default()
                });
                let params = serde_json::from_str::<Value>(params.as_str().unwrap_or("null"))
                    .map_err(|error| Error::invalid(format!("params: {error}")));
                let result = async { daemon.dispatch_call(&metadata, method, params?).await };
                result.await.map_err(|error| create_error_object(error.code(), &error))
            });
        are_all_registered &= callback.is_ok();
    }
    debug_assert!(are_all_registered, "method names are unique");
    module.into()
}
