#!/usr/bin/env bash
# A disk that fills during a build: the error is clear, no torn shard is left, and the rerun finishes the dataset.
set -euo pipefail
if ! unshare --map-root-user --mount true 2>/dev/null; then
  echo "skipped: a small private disk needs mount namespaces"
  exit 77
fi
[[ ${1:-} == --isolated ]] || exec unshare --map-root-user --mount bash "$0" --isolated

cli=$PWD/dist/cli.js
folder=$(mktemp -d)
trap 'umount "$folder/disk"; rm -rf "$folder"' EXIT
cd "$folder"
mkdir disk
mount -t tmpfs -o size=1m tmpfs disk
# The samples fit, so the build starts, but their labels do not.
spec='dataset d { count 4000 length 16 class a { FM CW cf 1..9 pw 0.1 snr 0..9 } }'

for format in npy sigmf hdf5; do
  mount -o remount,size=1m disk
  if node "$cli" dataset "$spec" -o disk/out --format $format 2>error.txt; then exit 1; fi
  grep 'the disk is full' error.txt
  node "$cli" dataset "$spec" -o $format --format $format
  for file in disk/out/shard-*; do [[ ! -e $file ]] || cmp "$file" "$format/${file##*/}"; done
  mount -o remount,size=16m disk
  node "$cli" dataset "$spec" -o disk/out --format $format
  diff -r $format disk/out
  rm -r disk/out
done
