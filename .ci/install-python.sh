#!/usr/bin/env bash
# Prints the path of a Python with NumPy, h5py and PyTorch: $PYTHON if it has them, or else one from conda-forge.
# Exits 77 if there is neither. Use it as: python=$(bash .ci/install-python.sh)
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/sig2text-ci/python
for python in "${PYTHON:-python3}" "$prefix/bin/python"; do
  if "$python" -c 'import numpy, h5py, torch' 2>/dev/null; then
    echo "$python"
    exit
  fi
done
command -v micromamba >/dev/null || exit 77
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge numpy h5py pytorch-cpu >&2
echo "$prefix/bin/python"
