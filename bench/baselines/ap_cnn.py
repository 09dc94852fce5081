"""The spectrum-monitoring paper's AP-CNN in PyTorch, on one thread, in the sizes of the `ap-cnn` preset."""
import json
import sys
import time

import torch
from torch import nn


def convolution(inputs, filters, size, pooled):
    return [nn.Conv2d(inputs, filters, size, padding="same"), nn.ReLU(), *([nn.MaxPool2d(2)] if pooled else [])]


NETWORK = nn.Sequential(
    *convolution(2, 48, 11, True),
    *convolution(48, 128, 5, True),
    *convolution(128, 192, 3, False),
    *convolution(192, 192, 3, False),
    *convolution(192, 128, 3, True),
    nn.Flatten(),
    nn.Linear(128 * 4 * 4, 256),
    nn.ReLU(),
    nn.Linear(256, 2),
).eval()


@torch.inference_mode()
def detect(chunks):
    amplitude = chunks.abs()
    steps = (chunks * chunks.roll(1, 1).conj()).angle() / (2 * torch.pi) + 0.5
    picture = torch.stack([amplitude / amplitude.amax(1, keepdim=True), steps], 1).view(-1, 2, 32, 32)
    return NETWORK(picture).softmax(1)


def seconds_per_chunk(count, batch):
    chunks = torch.randn(batch, 1024, dtype=torch.complex64)
    detect(chunks)
    start = time.process_time()
    for _ in range(count // batch):
        detect(chunks)
    return (time.process_time() - start) / (count // batch * batch)


if __name__ == "__main__":
    torch.set_num_threads(1)
    count = int(sys.argv[1])
    batched = min(seconds_per_chunk(count, batch) for batch in (16, 64))
    print(json.dumps({"single": seconds_per_chunk(count, 1), "batched": batched}))
