#!/usr/bin/env bash
# The shipped detector, which is trained only on synthesis, must hold its accuracy on recorded LTE and WLAN.
set -euo pipefail
[[ -d ../shared/captures ]] || exit 77
node --import tsx --input-type=module -e "
import assert from 'node:assert';
import { printAccuracy } from './bench/detect-accuracy.ts';
import { loadDetector } from './dist/index.js';
const { accuracy, foundAtZero } = await printAccuracy(await loadDetector());
assert(accuracy >= 0.998, 'the mean accuracy is under 99.8%');
assert(foundAtZero >= 0.9, 'under 90% are found at 0 dB');
"
