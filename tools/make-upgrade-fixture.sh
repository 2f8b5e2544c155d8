#!/usr/bin/env bash
# Has a released build store some reports and decisions, and keeps its backup and its findings for the upgrade test.
# Usage: tools/make-upgrade-fixture.sh path/to/released/dist/trisage.js
set -euo pipefail
released=$(realpath "$1")
cd "$(dirname "$0")/.."
fixtures=libs/local/estate/test/fixtures
TRISAGE_DATA_DIR=$(mktemp -d)
export TRISAGE_DATA_DIR TRISAGE_OFFLINE=1 TRISAGE_LOCAL_PORT=0 TRISAGE_LOG_LEVEL=error TRISAGE_SECRET_KEY='the key of the fixtures'

node "$released" sync --from examples/feeds --as-of 2026-08-21
coproc SERVER { exec node "$released" serve local-app; }
trap 'kill "$SERVER_PID"; wait; rm -rf "$TRISAGE_DATA_DIR"' EXIT
read -r _ _ _ _ url _ <&"${SERVER[0]}"

while read -r file query; do
  curl -fsS -o /dev/null -F "file=@$fixtures/$file" "$url/api/scanner/import?$query"
done <"$fixtures/upgrade/uploads.txt"

decide() {
  curl -fsS "$url/api/findings?$1" | jq --arg state "$2" '{ids: [.findings[].id], $state, reason: "Kept in the fixture."}' |
    curl -fsS -o /dev/null -H 'content-type: application/json' "$url/api/findings/batch" -d @-
}
for filter in q=sql-injection q=CVE-2021-44228 asset=shop.example.com; do decide "$filter" dismissed; done
for filter in q=src/index.js q=CVE-2023-38545 asset=news.example.com; do decide "$filter" accepted; done

name=$fixtures/upgrade/$(node "$released" --version)
curl -fsS "$url/api/findings?state=all" |
  jq -c '.findings | sort_by(.id)[] | {id, asset, location, rule, state, band, dueAt, decision}' >"$name.ndjson"
node "$released" backup "$name.backup"
