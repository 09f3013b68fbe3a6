"""Finding the daemon's socket, and starting a daemon when none listens."""

import os
import socket
import subprocess
from pathlib import Path

from tabd._generated.errors import DaemonGoneError

# The shortest limit among the systems that tabd runs on.
MAX_SOCKET_PATH_BYTES = 103
DOCTOR_HINT = "`tabd doctor` checks the set-up"


def _get_owner_uid(path: Path, *, follow_symlinks: bool) -> int | None:
    try:
        return path.stat(follow_symlinks=follow_symlinks).st_uid
    except OSError:
        return None


def socket_path() -> Path:
    runtime = os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.geteuid()}"
    if _get_owner_uid(Path(runtime), follow_symlinks=True) == os.geteuid():
        directory = Path(runtime, "tabd")
    else:
        directory = Path(f"/tmp/tabd-{os.geteuid()}")
    path = Path(os.environ.get("TABD_SOCKET") or directory / "tabd.sock").absolute()
    if len(bytes(path)) > MAX_SOCKET_PATH_BYTES:
        hint = f"set TABD_SOCKET to a path of at most {MAX_SOCKET_PATH_BYTES} bytes"
        raise DaemonGoneError(f"the socket path {path} is too long", hint)
    return path


def _check_owner(path: Path) -> None:
    """Reject a socket, or its directory, that another user owns."""
    for each, trusted in ((path, {os.geteuid()}), (path.parent, {os.geteuid(), 0})):
        if _get_owner_uid(each, follow_symlinks=False) not in {None, *trusted}:
            raise DaemonGoneError(f"{each} belongs to another user", "set TABD_SOCKET to a path of your own")


def _connect(path: Path) -> socket.socket | None:
    _check_owner(path)
    stream = socket.socket(socket.AF_UNIX)
    try:
        stream.connect(str(path))
    except OSError as error:
        stream.close()
        if isinstance(error, FileNotFoundError | ConnectionRefusedError):
            return None
        raise DaemonGoneError(f"cannot connect to {path}: {error.strerror}", DOCTOR_HINT) from error
    return stream


def connect_or_start() -> socket.socket:
    """Blocks while the daemon starts."""
    path = socket_path()
    if stream := _connect(path):
        return stream
    binary = os.environ.get("TABD_BIN") or "tabd"
    try:
        status = subprocess.run([binary, "status"], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        hint = "put tabd on the PATH, or name it in TABD_BIN"
        raise DaemonGoneError(f"cannot run {binary}: {error.strerror}", hint) from error
    if stream := _connect(path):
        return stream
    error_output, _, hint = status.stderr.decode(errors="replace").strip().removeprefix("error: ").partition("\nhint: ")
    raise DaemonGoneError(error_output or f"no daemon answers on {path}", hint or DOCTOR_HINT)
