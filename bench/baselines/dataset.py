"""A vectorised NumPy generator of std/sig2text's 13 classes. Usage: dataset.py FOLDER COUNT usual|tuned

It writes what `sig2text dataset` writes: complex64 shards at unit power, JSONL labels and their SHA-256.
Both styles draw float32 noise. `usual` takes np.exp of the phase and saves each shard with np.save. `tuned` is the
fastest NumPy that was found: float32 sine and cosine, and each example written while it is still in the cache.
"""
import hashlib
import json
import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np

FS, LENGTH, SHARD = 100e6, 12000, 512
CLASSES = "LFM Sin Tri Costas Frank P1 P2 P3 P4 T1 T2 T3 T4".split()
TIME = np.arange(LENGTH) / FS


def welch(prime, root):
    return [pow(root, power, prime) for power in range(prime - 1)]


COSTAS = [welch(5, 2), welch(7, 3), welch(11, 2), welch(13, 2)]


def phase_code(kind, rng):
    order = int(2 * rng.integers(2, 6) if kind == "P2" else rng.integers(3, 11))
    if kind in ("P3", "P4"):
        length = order ** int(rng.integers(1, 3))
        k = np.arange(length)
        return k * k / (2 * length) - (k / 2 if kind == "P4" else 0), length
    group, chip = np.divmod(np.arange(order * order), order)
    if kind == "Frank":
        return group * chip / order, order
    if kind == "P1":
        return -(order - 1 - 2 * group) * (group * order + chip) / (2 * order), order
    return -(2 * chip + 1 - order) * (2 * group + 1 - order) / (4 * order), order


def polytime(kind, t, pw, rng):
    segments, states = int(rng.integers(2 if kind in ("T1", "T2") else 1, 5)), int(rng.integers(2, 5))
    values = {"seg_num": segments, "phasestate_num": states}
    position = t * (segments / pw)
    j = np.floor(position)
    v = position - j
    if kind == "T1":
        x = v * j
    elif kind == "T2":
        x = v * (j - (segments - 1) / 2)
    else:
        values["deltaF"] = rng.uniform(1e6, 10e6)
        x = (values["deltaF"] * pw / segments / 2) * v * (v if kind == "T3" else v - 1)
    return np.floor(states * x) / states, values


def modulation(kind, t, pw, rng):
    """The phase in cycles, and the parameters."""
    if kind == "LFM":
        B = rng.uniform(2e6, 10e6)
        return (B / 2 / pw) * t * (t - pw), {"B": B}
    if kind in ("Sin", "Tri"):
        B, T = rng.uniform(10e6, 20e6), rng.uniform(5e-6, 20e-6)
        if kind == "Sin":
            cosine = np.cos((t * (2 * np.pi / T)).astype(np.float32))
            return (B * T / (4 * np.pi)) * (1 - cosine), {"B": B, "T": T}
        x = t / T
        x -= np.floor(x) + 0.5
        return (B * T) * x * (0.5 - np.abs(x)), {"B": B, "T": T}
    if kind == "Costas":
        code = COSTAS[rng.integers(len(COSTAS))]
        FH = rng.uniform(0.5e6, 20e6 / len(code))
        steps = (np.array(code) - (len(code) + 1) / 2) * (FH / FS)
        return np.cumsum(steps[(t * (len(code) / pw)).astype(np.intp)]), {"FH": FH, "Code": code}
    if kind[0] == "T":
        return polytime(kind, t, pw, rng)
    chips, code_length = phase_code(kind, rng)
    return chips[(t * (len(chips) / pw)).astype(np.intp)], {"code_length": code_length}


def add_pulse_usual(samples, cycles, amplitude):
    samples += amplitude * np.exp(2j * np.pi * cycles)


def add_pulse_tuned(samples, cycles, amplitude):
    radians = (cycles - np.floor(cycles)).astype(np.float32) * np.float32(2 * np.pi)
    samples.real += np.float32(amplitude) * np.cos(radians)
    samples.imag += np.float32(amplitude) * np.sin(radians)


def fill_example(row, index, rng, add_pulse):
    kind = CLASSES[index % len(CLASSES)]
    pw, cf, snr = rng.uniform(50e-6, 100e-6), rng.uniform(10e6, 40e6), rng.uniform(-10, 10)
    t = TIME[: int(np.ceil(pw * FS))]
    start = int(rng.integers(LENGTH - len(t) + 1))
    cycles, values = modulation(kind, t, pw, rng)
    components = row.view(np.float32)
    rng.standard_normal(dtype=np.float32, out=components)
    add_pulse(row[start : start + len(t)], cycles + cf * t + rng.random(), np.sqrt(2) * 10 ** (snr / 20))
    components *= np.sqrt(LENGTH / components.dot(components))
    parts = [{"type": kind, "cf": cf, **values}]
    text = f"{kind} cf {cf / 1e6} {' '.join(f'{key} {value}' for key, value in values.items())} pw {pw * 1e6}"
    return {"index": index, "class": kind, "text": text, "parts": parts, "start": start / FS, "pw": pw, "snr": snr}


def write_shard_usual(path, indices, rng):
    rows = np.empty((len(indices), LENGTH), np.complex64)
    labels = [fill_example(row, index, rng, add_pulse_usual) for row, index in zip(rows, indices)]
    np.save(path, rows)
    return labels, hashlib.sha256(rows)


def write_shard_tuned(path, indices, rng):
    row, labels, digest = np.empty(LENGTH, np.complex64), [], hashlib.sha256()
    with open(path, "wb") as file:
        header = {"descr": "<c8", "fortran_order": False, "shape": (len(indices), LENGTH)}
        np.lib.format.write_array_header_1_0(file, header)
        for index in indices:
            labels.append(fill_example(row, index, rng, add_pulse_tuned))
            digest.update(row)
            file.write(row)
    return labels, digest


def main(folder, count, write_shard):
    os.makedirs(folder)
    rng = np.random.default_rng(1)
    hashes = {}
    for first in range(0, count, SHARD):
        name = f"shard-{first // SHARD:05}"
        labels, digest = write_shard(f"{folder}/{name}.npy", range(first, min(count, first + SHARD)), rng)
        hashes[name] = digest.hexdigest()
        with open(f"{folder}/{name}.jsonl", "w") as file:
            file.writelines(json.dumps(label) + "\n" for label in labels)
    with open(f"{folder}/manifest.json", "w") as file:
        json.dump(hashes, file)


main(sys.argv[1], int(sys.argv[2]), {"usual": write_shard_usual, "tuned": write_shard_tuned}[sys.argv[3]])
print(json.dumps({"cpuSeconds": time.process_time()}))
