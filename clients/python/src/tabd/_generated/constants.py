# Generated from proto/openrpc.json by codegen.js. Do not edit.

VERSION = "0.1.0"
SHARED_PREFIX = "TABD_"
SHARED_VARIABLES = frozenset(
    [
        "CI",
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XAUTHORITY",
        "OLLAMA_HOST",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
    ]
)
