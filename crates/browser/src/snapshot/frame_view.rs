//! Where a frame's viewport lies in its tab's.

use std::sync::Arc;

use kurbo::Affine;
use tabd_protocol::element::Rect;

use super::{ResolvedElement, ResolvedToken};
use crate::injected::calls::ChildFrame;
use crate::injected::{ElementInfo, ExecutionContext, Text, WalkToken};

#[derive(Clone)]
pub struct FrameView {
    pub document: ExecutionContext,
    pub url: Arc<str>,
    /// From the frame's coordinates to the tab's.
    transform: Affine,
    /// The part of the tab's viewport that it shows in. None is nowhere.
    clip: Option<Rect>,
    occluded: bool,
}

impl FrameView {
    pub fn top(document: ExecutionContext, url: &str) -> Self {
        let everywhere = Rect { x: 0.0, y: 0.0, width: f64::MAX, height: f64::MAX };
        Self { document, url: url.into(), transform: Affine::IDENTITY, clip: Some(everywhere), occluded: false }
    }

    /// For a document whose frame is hidden.
    pub fn hidden(document: ExecutionContext, url: &str) -> Self {
        Self { clip: None, ..Self::top(document, url) }
    }

    pub fn is_top(&self) -> bool {
        self.document.is_main_frame()
    }

    fn transform_box(&self, [x, y, width, height]: [f64; 4]) -> Rect {
        let bounds = self.transform.transform_rect_bbox(kurbo::Rect::new(x, y, x + width, y + height));
        Rect {
            x: bounds.x0.round(),
            y: bounds.y0.round(),
            width: bounds.width().round(),
            height: bounds.height().round(),
        }
    }

    pub fn create_child(&self, document: ExecutionContext, frame: &ChildFrame) -> Self {
        let has_area = frame.clip[2] > 0.0 && frame.clip[3] > 0.0;
        let clip = self.clip.filter(|_| has_area).and_then(|clip| clip.intersection(&self.transform_box(frame.clip)));
        let transform = self.transform * Affine::new(frame.matrix);
        Self { document, url: self.url.clone(), transform, clip, occluded: self.occluded || frame.occluded }
    }

    /// Resolves an element of this document to the tab's viewport.
    pub fn resolve_element(&self, mut info: ElementInfo) -> ResolvedElement {
        if !self.is_top() {
            let rect = self.transform_box(info.r#box);
            info.r#box = [rect.x, rect.y, rect.width, rect.height];
            info.on_screen &= self.clip.is_some_and(|clip| clip.intersection(&rect).is_some());
            info.occluded = info.on_screen && (info.occluded || self.occluded);
        }
        ResolvedElement {
            info,
            document: self.document.id.clone(),
            url: self.url.clone(),
            has_duplicate_name: false,
            has_exact_duplicate: false,
        }
    }

    pub fn resolve_tokens(&self, tokens: Vec<WalkToken>) -> Vec<ResolvedToken> {
        let resolve = |token: WalkToken| match token {
            WalkToken::Element(info) => ResolvedToken::Element(Box::new(self.resolve_element(*info))),
            WalkToken::Text(text) => {
                ResolvedToken::Text(Text { on_screen: text.on_screen && self.clip.is_some(), ..text })
            }
            WalkToken::Close => ResolvedToken::Close,
            WalkToken::Break => ResolvedToken::Break,
            WalkToken::Cell => ResolvedToken::Cell,
            WalkToken::OpenRow => ResolvedToken::OpenRow,
            WalkToken::Skipped(control_count) => ResolvedToken::Skipped(control_count),
        };
        tokens.into_iter().map(resolve).collect()
    }
}
