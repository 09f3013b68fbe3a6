//! Reads the live page as Markdown, text or cleaned HTML.

use htmd::options::{BulletListMarker, Options};
use tabd_protocol::methods::*;
use tabd_protocol::text::escape_controls;
use tabd_protocol::{Error, ErrorKind, Reply, Result};

use super::page_info::describe_page;
use crate::call_context::Response;
use crate::injected::calls::{PageContent, ReadContent};
use crate::locator::{call_frame, list_frame_views, locate, retry_on_navigation};
use crate::session::Call;
use crate::snapshot::ResolvedElement;
use crate::tab::Tab;

const DEFAULT_CHUNK_BYTES: usize = 16_000;
/// The minimum distance between the end of a chunk and the end of truncated content.
const MARGIN_BYTES: usize = 1000;

/// Reads the content of `scope`, or at least its first `min_bytes`, and replaces each frame's marker with its content.
async fn read_with_frames(
    call: &Call,
    tab: &Tab,
    scope: Option<&ResolvedElement>,
    html: bool,
    min_bytes: Option<usize>,
) -> Result<PageContent> {
    let views = list_frame_views(call, tab).await?;
    let root = match scope {
        Some(scope) => views.iter().find(|view| view.document.id == scope.document),
        None => views.first(),
    };
    let root = root.ok_or_else(|| Error::new(ErrorKind::Hidden, "the element's frame is hidden or gone"))?;
    let request = ReadContent { key: scope.map(|scope| scope.info.key), html, min_bytes };
    let mut page = tab.call_page(call, &root.document, request).await?;
    let frame_ids: Vec<String> =
        views.iter().map(|view| view.document.id.frame.clone()).chain(tab.frames.list_ids()).collect();
    for frame_id in frame_ids {
        let marker =
            if html { format!("<tabd-frame id=\"{frame_id}\"></tabd-frame>") } else { format!("\0{frame_id}\0") };
        if !page.content.contains(&marker) {
            continue;
        }
        let view = views.iter().find(|view| view.document.id.frame == frame_id);
        let frame_content = match view {
            Some(view) => match call_frame(call, tab, view, ReadContent { html, ..ReadContent::default() }).await? {
                Some(frame) => frame.content,
                None => "(the frame does not answer)".to_owned(),
            },
            None => String::new(),
        };
        page.content = page.content.replace(&marker, &frame_content);
    }
    Ok(page)
}

/// Returns the page's main article, as HTML and as text.
fn extract_article(html: String, url: &str) -> Result<(String, String)> {
    let config =
        dom_smoothie::Config { keep_classes: true, text_mode: dom_smoothie::TextMode::Formatted, ..Default::default() };
    let article = dom_smoothie::Readability::new(html, Some(url).filter(|url| url.starts_with("http")), Some(config))
        .and_then(|mut reader| reader.parse())
        .map_err(|_| Error::new(ErrorKind::NotFound, "the page has no main article").hint("read it without `main`"))?;
    Ok((article.content.to_string(), article.text_content.to_string()))
}

fn convert_content(source: String, format: ReadFormat, is_main: bool, url: &str) -> Result<String> {
    let (html, text) = if is_main { extract_article(source, url)? } else { (source, String::new()) };
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    match format {
        ReadFormat::Text if is_main => Ok(text),
        ReadFormat::Text | ReadFormat::Raw => Ok(html),
        ReadFormat::Markdown => {
            htmd::HtmlToMarkdown::builder().options(options).build().convert(html.as_str()).map_err(Error::internal)
        }
    }
}

/// The end of the chunk at `start`: a paragraph, line or word boundary, if there is one in the second half of `limit`.
fn find_chunk_end(text: &str, start: usize, limit: usize) -> usize {
    if limit == 0 || text.len() - start <= limit {
        return text.len();
    }
    let chunk = &text[start..text.ceil_char_boundary(start + limit)];
    let find_boundary = |separator: &str| {
        chunk.rfind(separator).filter(|index| *index > limit / 2).map(|index| index + separator.len())
    };
    start + ["\n\n", "\n", " "].into_iter().find_map(find_boundary).unwrap_or(chunk.len())
}

pub async fn read(call: &Call, Read { element, format, main, offset, limit }: Read) -> Response<Content> {
    let format = format.unwrap_or_default();
    let is_main = main == Some(true);
    let tab = call.get_tab_for(element.as_ref()).await?;
    let scope = match &element {
        Some(target) => Some(locate(call, &tab, target).await?),
        None => None,
    };
    let url = tab.url();
    let title = describe_page(call, &tab).await?.title;
    let start = offset.unwrap_or(0);
    let limit = limit.unwrap_or(DEFAULT_CHUNK_BYTES);
    let required_bytes = start.saturating_add(limit).saturating_add(MARGIN_BYTES);
    let as_html = is_main || format != ReadFormat::Text;
    // Article extraction needs the whole page, and the wrapper tags of raw HTML depend on all of their content.
    let mut min_bytes = (limit > 0 && !is_main && format != ReadFormat::Raw).then_some(required_bytes);
    let (converted, is_truncated) = loop {
        let page =
            retry_on_navigation(&tab, || read_with_frames(call, &tab, scope.as_ref(), as_html, min_bytes)).await?;
        // Masked before Markdown escapes a secret, and before one could span two chunks.
        let source = call.mask_output(page.content);
        let base_url = url.clone();
        let conversion = tokio::task::spawn_blocking(move || convert_content(source, format, is_main, &base_url));
        let converted = conversion.await.map_err(Error::internal)??;
        if !page.is_truncated || converted.len() >= required_bytes {
            break (converted, page.is_truncated);
        }
        min_bytes = None;
    };
    if start > converted.len() {
        return Err(Error::invalid(format!("`offset` is past the end, which is at {}", converted.len())));
    }
    let start = converted.floor_char_boundary(start);
    let end = find_chunk_end(&converted, start, limit);
    let content = converted[start..end].to_owned();
    let next_offset = (end < converted.len()).then_some(end);
    let length = (!is_truncated).then_some(converted.len());
    let mut text =
        if converted.trim().is_empty() { "(nothing to read)".to_owned() } else { escape_controls(content.trim_end()) };
    if next_offset.is_some() {
        let total = length.map(|length| format!(" of {length}")).unwrap_or_default();
        text += &format!("\n\n(bytes {start} to {end}{total}: continue with offset {end})");
    }
    Ok(Reply::new(text, Content { url, title, format, content, length, next_offset }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_concatenate_to_the_original_text() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..60)).map(|_| ["é", "a", " ", "\n", "👩"][random.usize(..5)]).collect();
            let limit = random.usize(1..20);
            let mut joined = String::new();
            while joined.len() < text.len() {
                let end = find_chunk_end(&text, joined.len(), limit);
                assert!((1..limit + 4).contains(&(end - joined.len())));
                joined.push_str(&text[joined.len()..end]);
            }
        }
    }
}
