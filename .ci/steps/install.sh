#!/usr/bin/env bash
# A plain `npm install`, outside the checkout, gives a working command and library: from the tarball and from git.
set -euo pipefail
project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tarball=$work/$(npm pack --silent --ignore-scripts --pack-destination "$work" | tail -n 1)

install_and_try() {
  cd "$(mktemp -d -p "$work")"
  npm init -y >/dev/null
  npm install --silent --no-audit --no-fund --prefer-offline "$@"
  echo "npm install $*: $(du -sm node_modules | cut -f 1) MB"
  npx sig2text roundtrip "PM Frank cf 20 code_length 6" --snr 0
  npx sig2text dataset std/sig2text --count 26 --jobs 2 -o set
  npx sig2text plot "FM LFM cf 20 B 5" -o chirp.png
  npx sig2text synth "FM CW cf 3 pw 20" --snr 10 --pad 10 -o tone.sigmf-meta
  npx sig2text detect tone.sigmf-meta
  npx sig2text train std/sig2text --preset tiny --steps 2 -o model
  cp "$project/.ci/install/user.mts" .
  "$project/node_modules/.bin/tsc" user.mts --strict --module nodenext --target es2023 \
    --typeRoots "$project/node_modules/@types" --types node
  node user.mjs
}

# The first has no install scripts and no native ONNX Runtime, so it also tries the WebAssembly one.
(install_and_try "$tarball" --ignore-scripts --omit=optional)
(install_and_try "git+file://$project")
