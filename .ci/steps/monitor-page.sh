#!/usr/bin/env bash
# A real browser watches the monitoring demo, and sees a grant revoked when the radar switches on.
set -euo pipefail
node_modules/.bin/tsx .ci/monitor-in-browser.ts
