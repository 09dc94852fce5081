#!/usr/bin/env bash
# The manual's examples work as they are printed.
exec node --import tsx .ci/run-manual.ts
