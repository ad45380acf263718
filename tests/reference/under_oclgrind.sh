#!/bin/sh
# under_oclgrind.sh [OPTION...] COMMAND...: runs it on Oclgrind's device, and fails on any report.
set -eu
log=$(mktemp)
trap 'cat "$log"; rm "$log"' EXIT
GLSLCL_CACHE_DIR='' GLSLCL_DEVICE='' oclgrind --max-errors 10 --log "$log" "$@"
test ! -s "$log"
