"""The pictures of `sig2text plot`, as one would draw them with NumPy and matplotlib.

plot.py pulse OUT: six views of a 5 MHz, 50 µs chirp.  plot.py capture OUT FILE.cf32 FS: a recording's three views.
Prints the CPU seconds and the peak memory of the whole process.
"""
import json
import resource
import sys

import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np


def db(amplitude):
    return 20 * np.log10(np.abs(amplitude) / np.abs(amplitude).max() + 1e-6)


def label(axes, title, x, y):
    axes.set(title=title, xlabel=x, ylabel=y)


def pulse():
    fs, pw, bandwidth = 20.0, 50.0, 5.0
    t = np.arange(int(pw * fs)) / fs
    phase = np.pi * bandwidth * t * (t / pw - 1)
    s = np.exp(1j * phase)
    figure, axes = plt.subplots(2, 3, figsize=(12.8, 6))
    axes = axes.ravel()
    figure.colorbar(axes[0].specgram(s, NFFT=128, noverlap=124, Fs=fs, cmap="inferno")[3])
    label(axes[0], "Spectrogram", "Time (µs)", "Frequency (MHz)")
    axes[1].plot(t[1:], np.diff(phase) * fs / (2 * np.pi))
    label(axes[1], "Instantaneous frequency", "Time (µs)", "Frequency (MHz)")
    axes[2].plot(t, phase / (2 * np.pi))
    label(axes[2], "Phase", "Time (µs)", "Phase (cycles)")
    spectrum = np.fft.fft(s, 8192)
    axes[3].plot(np.fft.fftshift(np.fft.fftfreq(8192, 1 / fs)), db(np.fft.fftshift(spectrum)))
    label(axes[3], "Spectrum", "Frequency (MHz)", "Power (dB)")
    delays = np.arange(-144, 145)
    axes[4].plot(delays / fs, db(np.fft.ifft(np.abs(spectrum) ** 2)[delays]))
    label(axes[4], "Autocorrelation", "Delay (µs)", "Response (dB)")
    padded = np.pad(s, 144)
    products = np.array([padded[144 + delay :][: len(s)] * s.conj() for delay in delays])
    surface = np.fft.fft(products, 2048)[:, np.arange(-96, 97)]
    figure.colorbar(axes[5].imshow(db(surface).T, aspect="auto", origin="lower", vmin=-40, cmap="inferno"))
    label(axes[5], "Ambiguity function", "Delay", "Doppler shift")
    return figure


def capture(path, fs):
    samples = np.fromfile(path, np.complex64)
    figure, axes = plt.subplot_mosaic("aa;bc", figsize=(12.8, 7.5))
    power, frequencies, _, image = axes["a"].specgram(samples, NFFT=256, noverlap=128, Fs=float(fs), cmap="inferno")
    figure.colorbar(image)
    label(axes["a"], "Spectrogram", "Time (s)", "Frequency (Hz)")
    columns = (np.abs(samples[: len(samples) // 1140 * 1140]) ** 2).reshape(1140, -1)
    axes["b"].plot(10 * np.log10([columns.max(1), columns.mean(1)]).T)
    label(axes["b"], "Power", "Time", "Power (dB)")
    axes["c"].plot(frequencies, 10 * np.log10([power.max(1), power.mean(1)]).T)
    label(axes["c"], "Spectrum", "Frequency (Hz)", "Power (dB)")
    return figure


{"pulse": pulse, "capture": capture}[sys.argv[1]](*sys.argv[3:]).savefig(sys.argv[2], dpi=200)
usage = resource.getrusage(resource.RUSAGE_SELF)
print(json.dumps({"cpuS": usage.ru_utime + usage.ru_stime, "peakMiB": usage.ru_maxrss / 1024}))
