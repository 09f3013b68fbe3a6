//! Screenshots and prints of a tab, in which secrets are masked.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::try_join_all;
use tabd_cdp::domains::page::{CaptureScreenshotParams, StopScreencastParams};
use tabd_cdp::types::BinaryData;
use tabd_protocol::{Error, ErrorKind, Result};

use super::Tab;
use super::screencast::create_start_command;
use crate::call_context::CallContext;
use crate::injected::ExecutionContext;
use crate::injected::calls::{MaskSecrets, MaskText, UnmaskSecrets};
use crate::security::Redactor;

const FRAME_TIMEOUT: Duration = Duration::from_millis(500);

/// The index of each text that holds part of a secret, with that part's start and end in UTF-16 units.
fn find_secret_ranges(redactor: &Redactor, texts: &[String]) -> BTreeSet<[usize; 3]> {
    let mut ranges = BTreeSet::new();
    // A secret may be one text whole, or span several.
    for separator in ["\n", ""] {
        let advance =
            |offset: &mut usize, text: &String| Some(std::mem::replace(offset, *offset + text.len() + separator.len()));
        let starts: Vec<usize> = texts.iter().scan(0, advance).collect();
        for found in redactor.find(&texts.join(separator)) {
            let first = starts.partition_point(|start| *start <= found.start) - 1;
            for index in (first..texts.len()).take_while(|index| starts[*index] < found.end) {
                let text = &texts[index];
                let to_units =
                    |offset: usize| text[..offset.saturating_sub(starts[index]).min(text.len())].encode_utf16().count();
                ranges.insert([index, to_units(found.start), to_units(found.end)]);
            }
        }
    }
    ranges
}

/// Removed from the page when it is dropped.
pub struct SecretMask {
    id: u32,
    documents: Vec<ExecutionContext>,
}

impl Drop for SecretMask {
    fn drop(&mut self) {
        for document in &self.documents {
            document.send(UnmaskSecrets { mask_id: self.id });
        }
    }
}

impl Tab {
    pub async fn mask_secrets(&self, call: &CallContext, is_print: bool) -> Result<SecretMask> {
        self.check_available()?;
        let redactor = self.get_scope()?.redactor();
        let mask = SecretMask { id: fastrand::u32(..), documents: self.frames.list_documents() };
        let mask_id = mask.id;
        // The text comes here, so that no secret goes to a frame that does not have it.
        let mask_document = async |document: &ExecutionContext| {
            let texts =
                self.call_page(call, document, MaskSecrets { mask_id, lists_text: redactor.has_secrets() }).await?;
            let ranges = Vec::from_iter(find_secret_ranges(&redactor, &texts));
            if !ranges.is_empty() {
                call.effects.mark_masked();
                self.call_page(call, document, MaskText { mask_id, ranges, is_print }).await?;
            }
            Ok::<_, Error>(())
        };
        let mask_if_present = async |document: &ExecutionContext| {
            if document.cdp.id() == self.cdp.id() {
                match mask_document(document).await {
                    // A document that has gone shows nothing.
                    Err(error) if error.kind != ErrorKind::DocumentGone => return Err(error),
                    _ => {}
                }
            } else if !self.is_frame_unresponsive(document) {
                self.run_with_frame_timeout(document, FRAME_TIMEOUT, mask_document(document)).await;
            }
            self.check_available()
        };
        try_join_all(mask.documents.iter().map(mask_if_present)).await?;
        Ok(mask)
    }

    pub async fn capture_screenshot(&self, call: &CallContext, command: CaptureScreenshotParams) -> Result<BinaryData> {
        let _mask = self.mask_secrets(call, false).await?;
        // A tab behind another draws only while it is being cast.
        let _cast = (!self.browser.is_headless() && !self.screencast.is_active()).then(|| {
            self.cdp.send(create_start_command(1, 16));
            scopeguard::guard((), |()| {
                if !self.screencast.is_active() {
                    self.cdp.send(StopScreencastParams::default());
                }
            })
        });
        self.request(call, command).await
    }
}
