"""Training steps of the default network in PyTorch, on ready-made tensors.

Usage: default_network.py ARCHITECTURE_JSON BATCH STEPS THREADS [DEVICE [bf16]]
"""
import json
import sys
import time
from types import SimpleNamespace

import torch
from torch import nn
from torch.nn import functional

GRID = 16
size = SimpleNamespace(**json.loads(sys.argv[1]))
batch, steps, threads = map(int, sys.argv[2:5])
device = sys.argv[5] if len(sys.argv) > 5 else "cpu"
use_bf16 = "bf16" in sys.argv[6:]
pixels = [view["frames"] * view["bins"] for view in size.views]


def norm(x):
    return functional.layer_norm(x, [size.width])


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.queries, self.keys, self.values = (nn.Linear(size.width, size.width, bias=False) for _ in range(3))
        self.output = nn.Linear(size.width, size.width)

    def forward(self, x, source, causal=False):
        parts = (self.queries(x), self.keys(source), self.values(source))
        heads = (part.unflatten(2, (size.heads, -1)).transpose(1, 2) for part in parts)
        return self.output(functional.scaled_dot_product_attention(*heads, is_causal=causal).transpose(1, 2).flatten(2))


class Block(nn.Module):
    def __init__(self, decodes):
        super().__init__()
        self.own, self.cross = Attention(), Attention() if decodes else None
        self.feed = nn.Sequential(
            nn.Linear(size.width, size.feedForward), nn.ReLU(), nn.Linear(size.feedForward, size.width)
        )

    def forward(self, x, memory=None):
        y = norm(x)
        x = x + self.own(y, y, causal=memory is not None)
        if memory is not None:
            x = x + self.cross(norm(x), memory)
        return x + self.feed(norm(x))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        channels = size.stem["channels"]
        strides = [(view["frames"] // GRID, view["bins"] // GRID) for view in size.views]
        self.stems = nn.ModuleList(nn.Conv2d(1, channels, (2 * f, 2 * b), (f, b), (f // 2, b // 2)) for f, b in strides)
        self.merge = nn.Conv2d(channels * len(strides), size.width, 2, 2)
        self.positions = nn.Parameter(torch.randn((GRID // 2) ** 2, size.width))
        self.context = nn.Linear(size.contextSize, size.width)
        self.encoder = nn.Sequential(*(Block(False) for _ in range(size.encoderLayers)))
        self.tokens, self.cues = (nn.Embedding(size.vocabularySize, size.width) for _ in range(2))
        self.places = nn.Parameter(torch.randn(size.steps, size.width))
        self.decoder = nn.ModuleList(Block(True) for _ in range(size.decoderLayers))
        self.output = nn.Linear(size.width, size.vocabularySize)

    def forward(self, image, context, tokens):
        views = zip(self.stems, image.split(pixels, 1), size.views)
        grid = torch.cat([stem(x.unflatten(1, (1, view["frames"], -1))) for stem, x, view in views], 1).relu()
        x = self.merge(grid).flatten(2).transpose(1, 2) + self.positions + self.context(context)[:, None]
        memory = norm(self.encoder(x))
        x = self.tokens(tokens) + self.cues(tokens) + self.places
        for block in self.decoder:
            x = block(x, memory)
        return self.output(norm(x))


def train(count):
    for _ in range(count):
        with torch.autocast(device, torch.bfloat16, enabled=use_bf16):
            scores = network(image, context, tokens)
        wanted = (-0.5 * (torch.arange(size.vocabularySize, device=device) - tokens[..., None]) ** 2).softmax(-1)
        loss = functional.cross_entropy(scores.flatten(0, 1), wanted.flatten(0, 1))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
    loss.item()


torch.set_num_threads(threads)
torch.set_default_device(device)
network = Network()
optimiser = torch.optim.AdamW(network.parameters(), fused=True)
image, context = torch.randn(batch, sum(pixels)), torch.randn(batch, size.contextSize)
tokens = torch.randint(size.vocabularySize, (batch, size.steps))
train(2)
wall, cpu = time.perf_counter(), time.process_time()
train(steps)
print(json.dumps({
    "perSecond": batch * steps / (time.perf_counter() - wall),
    "perCpuSecond": batch * steps / (time.process_time() - cpu),
    "weightCount": sum(weight.numel() for weight in network.parameters()),
}))
