#!/usr/bin/env bash
# Installs Debian's Chromium unless one is on PATH, and prints its path: CHROMIUM=$(bash .ci/install-chromium.sh)
set -euo pipefail
if ! command -v chromium >/dev/null; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null
fi
command -v chromium
