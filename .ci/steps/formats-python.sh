#!/usr/bin/env bash
# What synth writes opens in NumPy, h5py and Python's own wave and tarfile modules, with the same samples in each.
set -euo pipefail
python=$(bash .ci/install-python.sh)
cli=$PWD/dist/cli.js
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
for name in a.npy a.cf32 a.ci16 a.ci8 a.wav a.h5 a.sigmf; do
  node "$cli" synth "FM LFM cf 3551 B 5 pw 4000" --fs 20MHz --center 3.55GHz -o "$name" 2>/dev/null
done
"$python" - <<'PYTHON'
import hashlib, json, tarfile, wave
import h5py, numpy as np

t = np.arange(80_000) / 20e6
expected = np.exp(2j * np.pi * (1e6 * t + 2.5e6 * t * (t / 4e-3 - 1)))
pairs = lambda values: values.astype(np.float32).view(np.complex64)
sound, table, archive = wave.open("a.wav"), h5py.File("a.h5"), tarfile.open("a.sigmf")
data = archive.extractfile("a/a.sigmf-data").read()
assert json.load(archive.extractfile("a/a.sigmf-meta"))["global"]["core:sha512"] == hashlib.sha512(data).hexdigest()
assert sound.getframerate() == table.attrs["fs"] == 20e6 and table.attrs["center"] == 3.55e9
for name, samples in {
    "npy": np.load("a.npy"),
    "cf32": np.fromfile("a.cf32", np.complex64),
    "ci16": pairs(np.fromfile("a.ci16", "<i2")),
    "ci8": pairs(np.fromfile("a.ci8", "i1")),
    "wav": pairs(np.frombuffer(sound.readframes(10**6), "<i2")),
    "h5": table["iq"][:],
    "sigmf": np.frombuffer(data, np.complex64),
}.items():
    assert np.abs(samples / np.abs(samples).mean() - expected).max() < 0.01, name
print("NumPy, h5py, wave and tarfile read the same samples")
PYTHON
