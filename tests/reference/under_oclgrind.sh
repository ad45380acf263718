#!/bin/sh
# Runs a command on Oclgrind's simulated device, and fails if it reports anything.
set -eu
log=$(mktemp)
trap 'cat "$log"; rm "$log"' EXIT
GLSLCL_CACHE_DIR='' oclgrind --data-races --max-errors 10 --log "$log" "$@"
test ! -s "$log"
