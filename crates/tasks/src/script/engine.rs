//! QuickJS and its event loop. The bindings that a script sees are built in `script/src`.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, Context, Ctx, Function, Object, Runtime};
use serde_json::{Value, json};
use tabd_protocol::Result;
use tabd_protocol::host::Host;

const MEMORY_BYTES: usize = 256 << 20;
const STACK_BYTES: usize = 2 << 20;
/// The time allowed for a script's `abort` listeners to clean up.
const ABORT_GRACE: Duration = Duration::from_millis(100);
/// The hidden global of `prelude.js` that tracks rejected promises.
const REJECTION_TRACKER: &str = "__tabdTrackRejection";

const PRELUDE: &str = include_str!("../../script/generated/prelude.js");

pub enum Inbound {
    Settle(u32, Result<Value>),
    Abort,
}

pub enum Outbound {
    Start { id: u32, operation: String, request: Value },
    Log(String),
    Update(Value),
    End(std::result::Result<Value, String>),
}

pub struct Engine {
    pub host: Arc<dyn Host>,
    pub inbound: mpsc::Receiver<Inbound>,
    pub outbound_sender: tokio::sync::mpsc::Sender<Outbound>,
    pub cancelled_at: Arc<OnceLock<Instant>>,
}

fn encode_result(result: Result<Value>) -> String {
    result.map_or_else(|error| json!({"error": error}), |value| json!({"value": value})).to_string()
}

fn compile<'js>(context: Ctx<'js>, source: String, filename: String) -> rquickjs::Result<rquickjs::Value<'js>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(filename));
    context.eval_with_options(source, options)
}

impl Engine {
    pub fn run(self, config: &Value) {
        if let Err(cause) = self.run_event_loop(config) {
            _ = self.outbound_sender.blocking_send(Outbound::End(Err(cause)));
        }
    }

    fn create_interrupt_check(&self) -> impl Fn() -> bool + use<> {
        let cancelled_at = self.cancelled_at.clone();
        move || cancelled_at.get().is_some_and(|since| since.elapsed() > ABORT_GRACE)
    }

    fn create_natives<'js>(&self, context: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
        let natives = Object::new(context.clone())?;
        let host = self.host.clone();
        let outbound_sender = self.outbound_sender.clone();
        let parse = |json: &str| {
            serde_json::from_str::<Value>(json).map_err(|error| tabd_protocol::Error::invalid(error.to_string()))
        };
        // QuickJS polls for interrupts only periodically, and a cancelled script must not write files.
        let is_interrupted = self.create_interrupt_check();
        let call_sync = move |operation: String, json: String| {
            if is_interrupted() {
                return encode_result(Err(tabd_protocol::Error::new(
                    tabd_protocol::ErrorKind::Cancelled,
                    "the script was stopped",
                )));
            }
            encode_result(
                parse(&json).and_then(|request| super::operations::run_sync_operation(&*host, &operation, &request)),
            )
        };
        let send = move |id: u32, operation: String, json: String| {
            let message = match (operation.as_str(), parse(&json)) {
                (_, Err(error)) => Outbound::End(Err(format!("a value cannot be passed on: {error}"))),
                ("log", Ok(line)) => Outbound::Log(line.as_str().unwrap_or_default().into()),
                ("update", Ok(update)) => Outbound::Update(update),
                ("return", Ok(value)) => Outbound::End(Ok(value)),
                ("throw", Ok(text)) => Outbound::End(Err(text.as_str().unwrap_or_default().into())),
                (_, Ok(request)) => Outbound::Start { id, operation, request },
            };
            _ = outbound_sender.blocking_send(message);
        };
        natives.set("now", Function::new(context.clone(), call_sync)?)?;
        natives.set("send", Function::new(context.clone(), send)?)?;
        natives.set("compile", Function::new(context.clone(), compile)?)?;
        llrt_buffer::init(context)?;
        llrt_url::init(context)?;

        Ok(natives)
    }

    fn run_event_loop(&self, config: &Value) -> std::result::Result<(), String> {
        let runtime = Runtime::new().map_err(|error| error.to_string())?;
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        runtime.set_interrupt_handler(Some(Box::new(self.create_interrupt_check())));
        runtime.set_host_promise_rejection_tracker(Some(Box::new(|context, promise, reason, is_handled| {
            if let Ok(track) = context.globals().get::<_, Function>(REJECTION_TRACKER) {
                _ = track.call::<_, ()>((promise, reason, is_handled));
            }
        })));
        Context::full(&runtime).map_err(|error| error.to_string())?.with(|context| {
            let serve = || -> rquickjs::Result<()> {
                let start: Function = compile(
                    context.clone(),
                    format!("(() => {{ 'use strict'; {PRELUDE}; return start; }})()"),
                    "<tabd>".into(),
                )?
                .get()?;
                let handlers: Object = start.call((self.create_natives(&context)?, config.to_string()))?;
                let (settle, abort, check_stuck): (Function, Function, Function) =
                    (handlers.get("settle")?, handlers.get("abort")?, handlers.get("checkStuck")?);
                loop {
                    while self.cancelled_at.get().is_none() && context.execute_pending_job() {}
                    check_stuck.call::<_, ()>(())?;
                    match self.inbound.recv() {
                        Ok(Inbound::Settle(id, result)) => settle.call::<_, ()>((id, encode_result(result)))?,
                        Ok(Inbound::Abort) | Err(_) => return abort.call(()),
                    }
                }
            };
            serve().catch(&context).map_err(|error| error.to_string())
        })
    }
}
