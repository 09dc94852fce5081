#!/usr/bin/env bash
# Holds each recording in ../shared/captures, which other people made, to what that folder's README says is in it.
set -euo pipefail
if [[ ! -d ../shared/captures ]]; then
  echo "skipped: there is no ../shared/captures"
  exit 77
fi
exec node --import tsx .ci/check-captures.ts ../shared/captures
