#!/usr/bin/env bash
# The CPU, WebGPU on a software driver, and TensorFlow's native binding agree on losses and gradients.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sig2text-ci
if ! command -v micromamba >/dev/null; then
  echo "micromamba is needed, for Mesa's lavapipe and libtensorflow" >&2
  exit 77
fi

vulkan=$cache/lavapipe
if [[ ! -d $vulkan/share/vulkan/icd.d ]]; then
  micromamba create -q -y -p "$vulkan" -c conda-forge mesa-lavapipe libvulkan-loader
fi

# The binding's own install script downloads libtensorflow. It builds as well against conda-forge's, and the CPU
# package has the same code as the CUDA one.
native=$cache/tfjs-node
binding=$native/node_modules/@tensorflow/tfjs-node
if [[ ! -f $binding/lib/napi-v8/tfjs_binding.node ]]; then
  micromamba create -q -y -p "$cache/libtensorflow" -c conda-forge 'libtensorflow=2.15.0=cpu*'
  npm install --prefix "$native" --ignore-scripts --no-audit --no-fund @tensorflow/tfjs-node@4.22.0 node-gyp@10
  mkdir -p "$binding/deps"
  ln -sfn "$cache/libtensorflow/include" "$cache/libtensorflow/lib" "$binding/deps/"
  "$native/node_modules/.bin/node-gyp" rebuild --directory="$binding" --loglevel=error \
    --nodedir="$(dirname "$(dirname "$(realpath "$(command -v node)")")")" \
    --module_name=tfjs_binding --module_path="$binding/lib/napi-v8" --napi_build_version=8 >/dev/null
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
check() {
  node_modules/.bin/tsx .ci/devices.ts "$1"
  node dist/cli.js train std/sig2text --preset tiny --steps 10 --batch-size 4 --held-out 4 --device "$1" -o "$work/$1"
}
VK_ICD_FILENAMES=$(echo "$vulkan"/share/vulkan/icd.d/lvp_icd.*.json) LD_LIBRARY_PATH=$vulkan/lib check webgpu
NODE_PATH=$native/node_modules LD_LIBRARY_PATH=$cache/libtensorflow/lib check tensorflow
