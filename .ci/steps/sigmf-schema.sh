#!/usr/bin/env bash
# The SigMF metadata that synth, dataset and parse write is valid against the published schema, and other recorders'
# metadata is read.
set -euo pipefail
captures=../shared/captures
[ -f "$captures/sigmf-schema.json" ] || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
sig2text() { node dist/cli.js "$@" >/dev/null; }
sig2text synth "FM LFM cf 3551 B 5 pw 20 pri 100 pulses 3" --fs 20MHz --center 3.55GHz --snr 10 -o "$folder/train.sigmf-meta"
sig2text parse "$folder/train.sigmf-meta" --model none --annotate "$folder/marked.sigmf-meta"
sig2text dataset std/sig2text --count 13 --format sigmf -o "$folder/set"
node --input-type=module - "$captures/sigmf-schema.json" "$folder"/*.sigmf-meta "$folder"/set/*.sigmf-meta <<'JS'
import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
const [schema, ...files] = process.argv.slice(2).map((path) => ({ path, json: JSON.parse(readFileSync(path, 'utf8')) }));
const isValid = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema.json);
for (const { path, json } of files) if (!isValid(json)) throw new Error(`${path}: ${JSON.stringify(isValid.errors)}`);
console.log(`${files.length} SigMF files are valid`);
JS

cp "$captures/sdrangel.sigmf-meta" "$captures/ntia.sigmf-meta" "$folder"
sig2text synth "FM LFM cf 0.5 B 1 pw 500" --fs 3.84MHz --pad 1ms --level -48 --datatype ci32_le -o "$folder/samples.raw"
mv "$folder/samples.raw" "$folder/sdrangel.sigmf-data"
node dist/cli.js parse "$folder/sdrangel.sigmf-meta" --model none | grep 'FM LFM cf 773.35'
head -c $((17 * 17 * 5561 * 2)) /dev/zero >"$folder/ntia.sigmf-data"
sig2text parse "$folder/ntia.sigmf-meta" --model none --channel 0 --skip-checks
