#!/bin/sh
# examples/search-and-add.sh "$PWD/examples/shop/index.html"
set -eu

export TABD_SESSION="shopping-$$"
tabd session-new "$TABD_SESSION" --isolated
trap 'tabd session-close' EXIT

tabd open "${1:-http://localhost:8000/}"
tabd fill 'role=searchbox' mug
tabd expect count role=listitem 1
tabd click "role=button text='Add to cart'"
tabd click "role=link text='Cart (1)'"
tabd read 'role=table' --format text
