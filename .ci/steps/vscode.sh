#!/usr/bin/env bash
# Packages the extension, installs it in a real VS Code (code-server) and uses it in Chromium.
# With --screenshots, it also retakes the pictures in extension/media.
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/sig2text-ci/code-server
[ -e "$prefix/share/code-server" ] || micromamba create -q -y -p "$prefix" -c conda-forge code-server=4.114.0
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
node_modules/.bin/tsx scripts/build-extension.ts "$folder/sig2text.vsix" 2>&1 | tail -n 1
node_modules/.bin/tsx .ci/vscode/use-extension.ts "$prefix" "$folder" "$@"
