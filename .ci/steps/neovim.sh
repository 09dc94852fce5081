#!/usr/bin/env bash
# Neovim, set up as the manual says, is a second client of the language server.
set -euo pipefail
neovim=${XDG_CACHE_HOME:-$HOME/.cache}/sig2text-ci/neovim
if [ ! -x "$neovim/bin/nvim" ]; then
  command -v micromamba >/dev/null || { echo "skipped: installing Neovim needs micromamba"; exit 77; }
  micromamba create -q -y -p "$neovim" -c conda-forge 'nvim>=0.11'
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '#!/bin/sh\nexec node "$SIG2TEXT_CLI" "$@"\n' >"$work/sig2text"
chmod +x "$work/sig2text"
awk '/^```$/ { within = 0 } within; /^```lua$/ { within = 1 }' docs/language-server.md >"$work/init.lua"
SIG2TEXT_CLI=$PWD/dist/cli.js PATH=$work:$PATH XDG_STATE_HOME=$work XDG_CACHE_HOME=$work \
  timeout 60 "$neovim/bin/nvim" --headless -i NONE -u "$work/init.lua" -l .ci/neovim.lua "$work/test.radar"
