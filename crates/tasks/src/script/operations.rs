//! The host operations behind the script bindings. File and network access is subject to the caller's policy.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use md5::Digest;
use ring::rand::SecureRandom;
use serde_json::{Value, json};
use tabd_protocol::host::{FetchRequest, Host};
use tabd_protocol::{Error, Result, decode};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_RANDOM_BYTES: u64 = 1 << 20;

fn decode_base64(value: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(value.as_str().unwrap_or_default()).unwrap_or_default()
}

pub async fn run_async_operation(host: &dyn Host, operation: &str, mut request: Value) -> Result<Value> {
    match operation {
        "sleep" => {
            tokio::time::sleep(Duration::from_millis(request.as_f64().unwrap_or_default() as u64)).await;
            Ok(Value::Null)
        }
        "fetch" => {
            let body = Some(request["body"].take()).filter(Value::is_string).map(|body| decode_base64(&body));
            let response = host.fetch(FetchRequest { body, ..decode(request)? }).await?;
            Ok(
                json!({"url": response.url, "status": response.status, "statusText": response.status_text, "headers": response.headers, "body": BASE64_STANDARD.encode(response.body)}),
            )
        }
        method => host.call(method, request).await,
    }
}

fn digest(algorithm: &str, data: &[u8]) -> Result<Vec<u8>> {
    use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, SHA384, SHA512};
    let algorithm = match algorithm.to_lowercase().replace('-', "").as_str() {
        "md5" => return Ok(md5::Md5::digest(data).to_vec()),
        "sha1" => &SHA1_FOR_LEGACY_USE_ONLY,
        "sha256" => &SHA256,
        "sha384" => &SHA384,
        "sha512" => &SHA512,
        _ => return Err(Error::invalid("the hashes are md5, sha1, sha256, sha384 and sha512")),
    };
    Ok(ring::digest::digest(algorithm, data).as_ref().into())
}

pub fn run_sync_operation(host: &dyn Host, operation: &str, request: &Value) -> Result<Value> {
    match operation {
        "hash" => Ok(BASE64_STANDARD
            .encode(digest(request["algorithm"].as_str().unwrap_or_default(), &decode_base64(&request["data"]))?)
            .into()),
        "random" => {
            let length = request
                .as_u64()
                .filter(|length| *length <= MAX_RANDOM_BYTES)
                .ok_or_else(|| Error::invalid("at most 1 MB of random bytes"))?;
            let mut bytes = vec![0; length as usize];
            ring::rand::SystemRandom::new()
                .fill(&mut bytes)
                .map_err(|_| Error::invalid("there is no source of randomness"))?;
            Ok(BASE64_STANDARD.encode(bytes).into())
        }
        _ => run_file_operation(host, operation, request),
    }
}

fn run_file_operation(host: &dyn Host, operation: &str, request: &Value) -> Result<Value> {
    let get_path = |field: &str| Path::new(request[field].as_str().unwrap_or_default());
    // `lstat`, `remove` and `rename` act on a symlink itself, not on its target.
    let entry = |requested_path: &Path| match host.path(requested_path) {
        Ok(resolved_path) if !requested_path.is_symlink() => Ok(resolved_path),
        _ => Ok::<_, Error>(
            host.path(requested_path.parent().unwrap_or(requested_path))?
                .join(requested_path.file_name().unwrap_or_default()),
        ),
    };
    let path = if ["lstat", "remove", "rename"].contains(&operation) {
        entry(get_path("path"))?
    } else {
        host.path(get_path("path"))?
    };
    let get_masked_data = || {
        String::from_utf8(decode_base64(&request["data"]))
            .map_or_else(|binary| binary.into_bytes(), |text| host.mask(&text).into_bytes())
    };
    let to_null = |result: std::io::Result<()>| result.map(|()| Value::Null);
    let is_recursive = request["recursive"] == true;
    let outcome = match operation {
        "read" if path.is_dir() => Err(std::io::ErrorKind::IsADirectory.into()),
        "read" if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > MAX_FILE_BYTES) => {
            Err(std::io::Error::other("it is not a file of at most 64 MB"))
        }
        "read" => std::fs::read(&path).map(|bytes| BASE64_STANDARD.encode(bytes).into()),
        "write" => to_null(std::fs::write(&path, get_masked_data())),
        "append" => to_null(
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(&path)
                .and_then(|mut file| file.write_all(&get_masked_data())),
        ),
        "mkdir" => to_null(std::fs::DirBuilder::new().recursive(is_recursive).create(&path)),
        "list" => std::fs::read_dir(&path)
            .map(|entries| entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()),
        "stat" => path.metadata().map(|file| describe_file(&file)),
        "lstat" => entry(get_path("path"))?.symlink_metadata().map(|file| describe_file(&file)),
        "realpath" => path.metadata().map(|_| path.to_string_lossy().into()),
        "copy" => to_null(std::fs::copy(&path, host.path(get_path("to"))?).map(drop)),
        "rename" => to_null(std::fs::rename(entry(get_path("path"))?, entry(get_path("to"))?)),
        "rmdir" => to_null(std::fs::remove_dir(&path)),
        "remove" if is_recursive && path.is_dir() && !get_path("path").is_symlink() => {
            to_null(std::fs::remove_dir_all(&path))
        }
        "remove" => to_null(std::fs::remove_file(entry(get_path("path"))?)),
        _ => return Err(Error::invalid("no such operation")),
    };
    outcome.map_err(|error| Error::io(operation, &path, &error).with("code", get_error_code(&error)))
}

fn describe_file(file: &std::fs::Metadata) -> Value {
    use std::os::unix::fs::MetadataExt;
    let to_milliseconds = |time: std::io::Result<std::time::SystemTime>| {
        time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_secs_f64() * 1000.0
    };
    json!({
        "size": file.len(), "mode": file.mode(), "file": file.is_file(), "directory": file.is_dir(), "symlink": file.is_symlink(),
        "mtimeMs": to_milliseconds(file.modified()), "atimeMs": to_milliseconds(file.accessed()), "birthtimeMs": to_milliseconds(file.created()),
    })
}

/// Maps `error` to the Node.js error `code`.
fn get_error_code(error: &std::io::Error) -> &'static str {
    use std::io::ErrorKind;
    match error.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::DirectoryNotEmpty => "ENOTEMPTY",
        ErrorKind::CrossesDevices => "EXDEV",
        ErrorKind::StorageFull => "ENOSPC",
        _ => "EIO",
    }
}
