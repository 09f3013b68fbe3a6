//! Mouse and key presses, and the hit-target results that confirm them.

use std::time::Duration;

use tabd_protocol::element::Target;
use tabd_protocol::methods::Button;
use tabd_protocol::{Error, ErrorKind, LogError, Result};
use tokio::time::Instant;

use super::Action;
use super::actionability::ActionableElement;
use crate::call_context::DispatchedInput;
use crate::injected::calls::{ActionabilityCheck, FlushHitTargetResults};
use crate::injected::{ExecutionContext, HitTargetResult, Point};
use crate::input::{Chord, Press};
use crate::tab::AnimationFrames;

/// An element that moves under this many presses moves whenever it is pressed.
const MAX_TARGET_MOVES: usize = 2;
const HIT_RESULT_TIMEOUT: Duration = Duration::from_millis(500);

impl<'a> Action<'a> {
    /// Waits for animation frames, unless the page is interrupted.
    pub(super) async fn wait_for_frames(&self, frames: AnimationFrames) -> Result<()> {
        self.ignore_interruption(self.tab.wait_for_frames(self.call, frames).await).map(drop)
    }

    /// Whether a hit-target interceptor reported `result` for the last press.
    pub(super) fn has_hit_result(&self, result: HitTargetResult) -> bool {
        self.tab.signals.list_hit_results().contains(&result)
    }

    /// Results are not ordered with the input's acknowledgement, but they precede any later response.
    pub(super) async fn flush_hit_results(&self, document: &ExecutionContext) {
        tokio::select! {
            result = self.tab.call_page(self.call, document, FlushHitTargetResults {}) => { result.log_error(); }
            _ = self.tab.wait_until(|| self.tab.navigation().is_pending()) => {}
        }
    }

    /// Presses the modifiers, then the key, and releases them.
    pub(super) async fn press_chord(&self, chord: Chord) -> Result<DispatchedInput<'a>> {
        let input = self.call.effects.mark_input();
        self.wait_for_input_acks(self.tab.keyboard.press_chord(chord)).await?;
        Ok(input)
    }

    pub(super) async fn press_named_key(&self, name: &str) -> Result<()> {
        self.press_chord(Chord::parse(name, 0)?).await?;
        Ok(())
    }

    /// Clicks at `point`, or taps there if the tab emulates touch.
    pub(super) async fn press_at(&self, point: Point, press: Press) -> Result<DispatchedInput<'a>> {
        let input = self.call.effects.mark_input();
        if self.tab.emulation().has_touch() && press.button == Button::Left && !press.holds {
            self.wait_for_input_acks(self.tab.mouse.tap(point, press)).await?;
            // Chrome synthesizes a tap's click in the next frame.
            self.wait_for_frames(AnimationFrames::Two).await?;
        } else {
            self.wait_for_input_acks(self.tab.mouse.click(point, press)).await?;
        }
        Ok(input)
    }

    async fn wait_for_hit_results(&self, document: &ExecutionContext, press: Press) -> Vec<HitTargetResult> {
        let signals = &self.tab.signals;
        let results = signals.list_hit_results();
        let release_count = results.iter().filter(|result| **result == HitTargetResult::Released).count();
        if release_count < usize::from(press.clicks) || !results.contains(&HitTargetResult::Clicked) {
            self.flush_hit_results(document).await;
        }
        let deadline = self.call.get_deadline_within(HIT_RESULT_TIMEOUT);
        self.tab.wait_until_deadline(deadline, || !signals.list_hit_results().is_empty()).await.log_error();
        signals.list_hit_results()
    }

    /// Presses an element. If it moves first, the hit-target interceptor blocks the press, which is then retried.
    pub(super) async fn press_element(&mut self, target: &Target, press: Press) -> Result<ActionableElement> {
        let deadline = self.get_element_deadline();
        let check = if press.holds { ActionabilityCheck::Hold } else { ActionabilityCheck::Press };
        let mut move_count = 0;
        loop {
            let error_suffix = if move_count > 0 {
                "; it was pressed, but moved or changed before the click was complete"
            } else {
                "; nothing was clicked"
            };
            let element =
                self.wait_for_actionable_until(target, check, deadline).await.map_err(|error| match error.kind {
                    ErrorKind::Ambiguous | ErrorKind::InvalidParams | ErrorKind::DialogOpen => error,
                    _ => error.and(error_suffix),
                })?;
            if element.popup_select.is_some() {
                return Ok(element);
            }
            self.tab.signals.clear_hit_results();
            let last_request_number = self.tab.requests.last_number();
            let input = self.press_at(element.point, press).await?;
            let results = self.wait_for_hit_results(&element.document, press).await;
            let fail = |kind, problem: &str| Err(Error::new(kind, format!("{} {problem}", element.label)));
            if results.contains(&HitTargetResult::Interrupted) {
                return fail(ErrorKind::Unstable, "took the first click, and moved away before the next");
            } else if results.contains(&HitTargetResult::Hit) && !results.contains(&HitTargetResult::TargetMoved) {
                return Ok(element);
            } else if results.is_empty() {
                self.tab.check_available()?;
                return fail(ErrorKind::Rejected, "did not confirm the press, which may or may not have had an effect");
            }
            if press.holds {
                self.wait_for_input_acks(vec![self.tab.mouse.release_button(press, 1)]).await?;
            }
            // The release may have added a result.
            let has_moved = self.has_hit_result(HitTargetResult::TargetMoved);
            if !self.has_hit_result(HitTargetResult::Hit) && !has_moved {
                input.retract();
            } else if self.tab.requests.has_unsafe_request_after(last_request_number) {
                return fail(ErrorKind::Unstable, "moved under the press, after the page had sent a request for it");
            }
            move_count += usize::from(has_moved);
            if move_count >= MAX_TARGET_MOVES {
                return fail(
                    ErrorKind::Unstable,
                    "moves or is redrawn whenever it is pressed, so no click was completed",
                );
            } else if Instant::now() >= deadline {
                return fail(ErrorKind::Unstable, &format!("moves or is covered as the mouse arrives{error_suffix}"));
            }
        }
    }
}
