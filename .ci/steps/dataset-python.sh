#!/usr/bin/env bash
# Runs the Python of docs/datasets.md as it is printed, and reads each storage format with Python's own libraries.
set -euo pipefail
python=$(bash .ci/install-python.sh)
cli=$PWD/dist/cli.js
page=$PWD/docs/datasets.md
blocks() { awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence { inside = 1 }' "$page"; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

blocks radar >lpi.radar
node "$cli" dataset lpi.radar -o lpi --count 200 --spectrogram 32x64
node "$cli" dataset lpi.radar -o lpi-hdf5 --count 200 --spectrogram 32x64 --format hdf5
node "$cli" dataset lpi.radar -o lpi-sigmf --count 200 --format sigmf
blocks python >load.py
cat >>load.py <<'PYTHON'
import h5py

iq, classes = next(iter(loader))
assert iq.shape == (32, 2, 12000) and iq.dtype == torch.float32 and classes.shape == (32,)
assert len(loader.dataset) == 160 and [label["index"] for label in labels] == list(range(200))

for label in (label for label in labels if label["class"] == "lfm"):
    part, t = label["parts"][0], np.arange(np.ceil(label["pw"] * 1e8)) / 1e8
    chirp = np.exp(1j * np.pi * t * (2 * part["cf"] + part["B"] * (t / label["pw"] - 1)))
    amplitude = np.vdot(chirp, example(label["index"])[round(label["start"] * 1e8) :][: len(t)]) / len(t)
    assert abs(10 * np.log10(abs(amplitude) ** 2 / label["noise_power"]) - label["snr"]) < 1, label

spectrograms = np.load(folder / "shard-00001.spectrogram.npy")
assert spectrograms.shape == (25, 32, 64) and abs(np.mean(10 ** (spectrograms / 10)) - 1) < 0.02
with h5py.File("lpi-hdf5/shard-00001.h5") as file:
    assert np.array_equal(file["iq"], shards[1]) and np.array_equal(file["spectrogram"], spectrograms)
    assert [json.loads(line) for line in file["labels"]] == labels[25:50] and file.attrs["fs"] == 1e8
assert np.array_equal(np.fromfile("lpi-sigmf/shard-00001.sigmf-data", np.complex64), shards[1].ravel())
PYTHON
"$python" load.py
