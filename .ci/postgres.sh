# A throw-away PostgreSQL server for the tests. `start_postgres` takes server options, and exports TRISAGE_TEST_DATABASE_URL.

postgres_bin() { find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1; }

# PostgreSQL refuses to run as root.
as_database_user() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

free_port() {
  node -e "const s = net.createServer().listen(0, '127.0.0.1', () => s.close(console.log(String(s.address().port))))"
}

start_postgres() {
  local port
  port=$(free_port)
  POSTGRES_DIR=$(as_database_user mktemp -d "${TMPDIR:-/tmp}/trisage-postgres.XXXXXX")
  as_database_user "$(postgres_bin)/initdb" -D "$POSTGRES_DIR" -U postgres -A trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null
  as_database_user "$(postgres_bin)/pg_ctl" -D "$POSTGRES_DIR" -l "$POSTGRES_DIR/log" -w \
    -o "-p $port -k $POSTGRES_DIR -c listen_addresses=127.0.0.1 $*" start >/dev/null
  export TRISAGE_TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$port/postgres"
}

restart_postgres() {
  as_database_user "$(postgres_bin)/pg_ctl" -D "$POSTGRES_DIR" -l "$POSTGRES_DIR/log" -m immediate -w restart >/dev/null
}

stop_postgres() {
  [ -n "${POSTGRES_DIR:-}" ] || return 0
  as_database_user "$(postgres_bin)/pg_ctl" -D "$POSTGRES_DIR" -m immediate stop >/dev/null || true
  rm -rf "$POSTGRES_DIR"
}
