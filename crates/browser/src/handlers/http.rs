//! HTTP requests outside the browser.

use reqwest::Method;
use reqwest::header::{CONTENT_TYPE, HeaderName, HeaderValue, LOCATION};
use tabd_protocol::host::{FetchRequest, FetchResponse};
use tabd_protocol::methods::*;
use tabd_protocol::text::{block, escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Reply, Result};

use super::addresses::{expand_address, parse_address};
use crate::call_context::{Response, parse_seconds};
use crate::network::{MAX_REDIRECTS, create_http_client, describe_failure, read_body};
use crate::security::check_url;
use crate::session::Call;

const DEFAULT_BODY_BYTES: usize = 1_000_000;
const MAX_BODY_BYTES: usize = 32_000_000;
const TEXT_BYTES: usize = 8000;

/// Whether a redirect with `status` changes `method` to GET, by the Fetch standard.
fn is_redirect_to_get(status: u16, method: &Method) -> bool {
    match status {
        301 | 302 => method == Method::POST,
        303 => ![Method::GET, Method::HEAD].contains(method),
        _ => false,
    }
}

/// Checks each redirect against the caller's policy. Sends `headers` only to the origin of `url`.
async fn send_request(
    call: &Call,
    FetchRequest { url, method, mut headers, mut body }: FetchRequest,
) -> Result<reqwest::Response> {
    let mut url = parse_address(call, &url)?;
    let mut method = method
        .map_or(Ok(Method::GET), |method| method.to_uppercase().parse())
        .map_err(|_| Error::invalid("that is not an HTTP method"))?;
    let session = call.find_session()?;
    let sites = session.as_ref().map_or_else(|| call.sites(), |session| Ok(session.sites.clone()))?;
    let client = create_http_client(session.as_ref().and_then(|session| session.get_proxy()).as_ref())?;
    let first_origin = url.origin();
    let secrets = session.as_ref().map(|session| session.secrets.clone()).unwrap_or_default();
    call.effects.add_secret_set(&secrets);
    if !method.is_safe() {
        call.effects.mark_input();
    }
    for _ in 0..=MAX_REDIRECTS {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::invalid(format!("{} is not an http or https URL", escape_truncated(url.as_str(), 200))));
        }
        check_url(&call.caller.policy, &sites, &url)?;
        let mut request = client.request(method.clone(), url.clone());
        if let Some(body) = &body {
            request = request.body(body.clone());
        }
        if url.origin() == first_origin {
            for (name, value) in &headers {
                let value = call.expand(value, url.as_str()).await?.text;
                secrets.add_headers(&[(name.clone(), value.clone())].into());
                let create_error =
                    || Error::invalid(format!("`headers`: {} is not a valid header", quote_truncated(name, 80)));
                request = request.header(
                    name.parse::<HeaderName>().map_err(|_| create_error())?,
                    value.parse::<HeaderValue>().map_err(|_| create_error())?,
                );
            }
        }
        call.set_wait_reason(escape_truncated(url.as_str(), 200));
        let response = request.send().await.map_err(|error| describe_failure(&url, &error))?;
        let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
        let Some(next_url) = location.and_then(|location| url.join(location.to_str().ok()?).ok()) else {
            return Ok(response);
        };
        url = next_url;
        if is_redirect_to_get(response.status().as_u16(), &method) {
            method = Method::GET;
            body = None;
            headers.retain(|name, _| !name.to_lowercase().starts_with("content-"));
        }
    }
    Err(Error::new(ErrorKind::Network, format!("more than {MAX_REDIRECTS} redirects")))
}

fn collect_headers(call: &Call, response: &reqwest::Response) -> Headers {
    let mut headers = Headers::new();
    for (name, value) in response.headers() {
        let value = String::from_utf8_lossy(value.as_bytes());
        headers
            .entry(name.to_string())
            .and_modify(|joined| joined.extend([", ", &value]))
            .or_insert_with(|| value.to_string());
    }
    if call.caller.is_confined() { call.mask_headers(headers) } else { headers }
}

/// Serves a script's `fetch`.
pub async fn fetch_whole(call: &Call, request: FetchRequest) -> Result<FetchResponse> {
    let mut response = send_request(call, request).await?;
    let (body, is_truncated) = read_body(&mut response, MAX_BODY_BYTES).await?;
    if is_truncated {
        return Err(Error::new(ErrorKind::TooLarge, format!("the response is longer than {MAX_BODY_BYTES} bytes")));
    }
    Ok(FetchResponse {
        url: response.url().to_string(),
        status: response.status().as_u16(),
        status_text: response.status().canonical_reason().unwrap_or_default(),
        headers: collect_headers(call, &response),
        body,
    })
}

/// Decodes `bytes` with the charset of `content_type`.
async fn decode_body(bytes: Vec<u8>, content_type: &str) -> String {
    let response = http::Response::builder().header(CONTENT_TYPE, content_type).body(bytes).unwrap_or_default();
    reqwest::Response::from(response).text().await.unwrap_or_default()
}

pub async fn http_get(call: &Call, HttpGet { url, headers, timeout, max_bytes }: HttpGet) -> Response<HttpResponse> {
    if let Some(timeout) = timeout {
        call.set_default_timeout(parse_seconds("timeout", timeout)?);
    }
    let limit = max_bytes.unwrap_or(DEFAULT_BODY_BYTES);
    if limit > MAX_BODY_BYTES {
        return Err(Error::invalid(format!("`maxBytes` may be at most {MAX_BODY_BYTES}")));
    }
    let url = expand_address(call, &url).await?.into();
    let mut response =
        send_request(call, FetchRequest { url, headers: headers.unwrap_or_default(), ..FetchRequest::default() })
            .await?;
    let (bytes, truncated) = read_body(&mut response, limit).await?;
    let headers = collect_headers(call, &response);
    let content_type = headers.get(CONTENT_TYPE.as_str()).cloned().unwrap_or_default();
    let body = decode_body(bytes, &content_type).await;
    let url = response.url().to_string();
    let status = response.status().as_u16();
    if let Some(session) = call.find_session()? {
        session.recorder.page_errors.add_response(status, "GET", &url);
    }
    let mut text = format!(
        "{status} {} {}\n{}",
        escape_truncated(&url, 200),
        escape_truncated(&content_type, 80),
        block(&body, TEXT_BYTES, "`body` in the JSON has it")
    );
    if truncated {
        text += &format!("\n(the body was cut at {limit} bytes: raise maxBytes)");
    }
    Ok(Reply::new(text, HttpResponse { url, status, headers, body, truncated }))
}
