#!/usr/bin/env bash
# Keeps a small backup of this release among the fixtures that every later one must restore.
set -euo pipefail
cd "$(dirname "$0")/.."
TRISAGE_DATA_DIR=$(mktemp -d)
export TRISAGE_DATA_DIR TRISAGE_OFFLINE=1 TRISAGE_LOCAL_PORT=0 TRISAGE_LOG_LEVEL=error TRISAGE_SECRET_KEY='the key of the fixtures'
trisage() { node dist/trisage.js "$@"; }

npm run -s build
trisage sync --from examples/feeds --as-of 2026-08-21
trisage import examples/reports/office-network.nessus
trisage keys issue --email fixture@example.com >/dev/null

coproc SERVER { exec node dist/trisage.js serve local-app; }
trap 'kill "$SERVER_PID"; wait; rm -rf "$TRISAGE_DATA_DIR"' EXIT
read -r _ _ _ _ url _ <&"${SERVER[0]}"
post() { curl -fsS -o /dev/null -H 'content-type: application/json' "$url/api/$1" -d "$2"; }
post config/settings '{"companyName": "Example Ltd"}'
post triage '{"cveId": "CVE-2021-44228", "notes": "Kept in the fixture."}'
post webhooks '{"url": "http://localhost:9/fixture", "enabled": false}'

mkdir -p apps/cli/src/fixtures/backups
trisage backup "apps/cli/src/fixtures/backups/$(trisage --version).backup"
