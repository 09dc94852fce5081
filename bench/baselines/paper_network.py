"""The Sig2text paper's network in PyTorch on one thread: STFT, 6+6 layers, and a beam of 5 for 10 steps.

Prints {"secondsPerPulse": CPU seconds}. Weights are random, which does not change the time. The paper gives no picture
or patch size; these are the ones that the `paper` preset takes. Its beam search (Algorithm 2) keeps no cache.
"""
import json
import sys
import time

import torch
from torch import nn

WIDTH, HEADS, FEED_FORWARD, LAYERS = 128, 8, 1024, 6
SAMPLES, FRAMES, BINS, PATCH = 12_000, 128, 256, 16
VOCABULARY, BEAMS, STEPS = 4650, 5, 10


class Sig2text(nn.Module):
    def __init__(self):
        super().__init__()
        sizes = dict(d_model=WIDTH, nhead=HEADS, dim_feedforward=FEED_FORWARD, dropout=0, batch_first=True)
        self.patches = nn.Conv2d(1, WIDTH, PATCH, PATCH)
        self.patch_positions = nn.Parameter(torch.randn(FRAMES * BINS // PATCH**2, WIDTH))
        self.encoder = nn.Sequential(*(nn.TransformerEncoderLayer(**sizes) for _ in range(LAYERS)))
        self.tokens = nn.Embedding(VOCABULARY, WIDTH)
        self.token_positions = nn.Parameter(torch.randn(STEPS, WIDTH))
        self.decoder = nn.ModuleList(nn.TransformerDecoderLayer(**sizes) for _ in range(LAYERS))
        self.output = nn.Linear(WIDTH, VOCABULARY)

    def encode(self, samples):
        hop = (SAMPLES - BINS) // (FRAMES - 1)
        picture = torch.stft(samples, BINS, hop, window=torch.hann_window(BINS), center=False).abs()[:, :FRAMES]
        return self.encoder(self.patches(picture[None, None]).flatten(2).transpose(1, 2) + self.patch_positions)

    def next_token(self, sentences, memory):
        count, length = sentences.shape
        x = embedding = self.tokens(sentences) + self.token_positions[:length]
        mask = nn.Transformer.generate_square_subsequent_mask(length)
        for index, layer in enumerate(self.decoder):
            x = layer(x + embedding if index else x, memory.expand(count, -1, -1), mask, tgt_is_causal=True)
        return self.output(x[:, -1]).log_softmax(-1)


@torch.inference_mode()
def parse(network, samples):
    memory = network.encode(samples)
    sentences, scores = torch.zeros(1, 1, dtype=torch.long), torch.zeros(1)
    for _ in range(STEPS):
        scores, best = (scores[:, None] + network.next_token(sentences, memory)).flatten().topk(BEAMS)
        sentences = torch.cat([sentences[best // VOCABULARY], best[:, None] % VOCABULARY], 1)
    return sentences


if __name__ == "__main__":
    torch.set_num_threads(1)
    pulses = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    network, samples = Sig2text().eval(), torch.randn(SAMPLES, dtype=torch.complex64)
    parse(network, samples)
    start = time.process_time()
    for _ in range(pulses):
        parse(network, samples)
    print(json.dumps({"secondsPerPulse": (time.process_time() - start) / pulses}))
