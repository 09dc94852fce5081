"""Writes one capture in each format into a folder, and times NumPy, SciPy and h5py reading and writing complex64."""
import hashlib, json, os, sys, time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import h5py
import numpy as np
from scipy.io import loadmat, savemat, wavfile
from scipy.signal import hilbert

os.chdir(sys.argv[1])
count = int(sys.argv[2])
x = np.random.default_rng(1).normal(0, 0.1, 2 * count).astype(np.float32).view(np.complex64)
few, fewer = x[: count // 8], x[: count // 32]


def seconds(work):
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def integers(dtype):
    gain = 0.89 * np.iinfo(dtype).max / np.abs(x).max()
    return np.rint(x.view(np.float32) * gain).astype(dtype)


def scaled(values):
    return (values.astype(np.float32) / np.float32(np.iinfo(values.dtype).max + 1)).view(np.complex64)


def write_sigmf():
    x.tofile("a.sigmf-data")
    fields = {"core:datatype": "cf32_le", "core:sha512": hashlib.sha512(x).hexdigest()}
    with open("a.sigmf-meta", "w") as file:
        json.dump({"global": fields}, file)


def write_hdf5():
    with h5py.File("a.h5", "w") as file:
        file["iq"] = x


writers = {
    "a.cf32": lambda: x.tofile("a.cf32"),
    "a.ci16": lambda: integers(np.int16).tofile("a.ci16"),
    "a.ci8": lambda: integers(np.int8).tofile("a.ci8"),
    "a.npy": lambda: np.save("a.npy", x),
    "a.wav": lambda: wavfile.write("a.wav", 1_000_000, integers(np.int16).reshape(-1, 2)),
    "a.sigmf-meta": write_sigmf,
    "a.h5": write_hdf5,
}
written = {name: seconds(work) for name, work in writers.items()}
wavfile.write("real.wav", 1_000_000, integers(np.int16)[:count])
savemat("a.mat", {"x": x.astype(np.complex128)})
savemat("compressed.mat", {"x": few.astype(np.complex128)}, do_compression=True)
np.savez_compressed("compressed.npz", x=few)
np.savetxt("a.csv", np.column_stack([np.arange(len(fewer)) / 1e6, fewer.real, fewer.imag]), "%.6e", ",", header="t,I,Q")

readers = {
    "a.cf32": lambda: np.fromfile("a.cf32", np.complex64),
    "a.ci16": lambda: scaled(np.fromfile("a.ci16", np.int16)),
    "a.ci8": lambda: scaled(np.fromfile("a.ci8", np.int8)),
    "a.npy": lambda: np.load("a.npy"),
    "a.wav": lambda: scaled(wavfile.read("a.wav")[1]),
    "real.wav": lambda: hilbert(wavfile.read("real.wav")[1].astype(np.float32)),
    "a.sigmf-meta": lambda: hashlib.sha512(np.fromfile("a.sigmf-data", np.complex64)).hexdigest(),
    "a.h5": lambda: h5py.File("a.h5")["iq"][:],
    "a.mat": lambda: loadmat("a.mat")["x"].astype(np.complex64),
    "compressed.mat": lambda: loadmat("compressed.mat")["x"].astype(np.complex64),
    "compressed.npz": lambda: np.load("compressed.npz")["x"],
    "a.csv": lambda: np.loadtxt("a.csv", delimiter=",")[:, 1:].astype(np.float32),
}
print(json.dumps({"read": {name: seconds(work) for name, work in readers.items()}, "write": written}))
