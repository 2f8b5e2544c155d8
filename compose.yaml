# Both servers on PostgreSQL and Redis. docs/operations.md says what to put in .env first.
x-trisage: &trisage
  build: .
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  env_file: .env
  environment:
    DATABASE_URL: postgres://trisage:${POSTGRES_PASSWORD:?}@postgres/trisage
    REDIS_URL: redis://redis
    TRISAGE_SECRET_KEY: ${TRISAGE_SECRET_KEY:?}
    TRISAGE_ACCESS_TOKEN: ${TRISAGE_ACCESS_TOKEN:?}
    TRISAGE_PUBLIC_URL: ${TRISAGE_PUBLIC_URL:-http://localhost:3000}
    TRISAGE_AI_URL: ${TRISAGE_AI_URL:-http://host.docker.internal:11434}

services:
  local-app:
    <<: *trisage
    command: serve local-app
    # Docker Desktop has this name already, while Docker on Linux does not.
    extra_hosts: ['host.docker.internal:host-gateway']
    ports: ['127.0.0.1:3001:3001']
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3001/ready').then(({ ok }) => process.exit(+!ok))"]

  intel-api:
    <<: *trisage
    command: serve intel-api
    ports: ['127.0.0.1:3000:3000']
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/ready').then(({ ok }) => process.exit(+!ok))"]

  postgres:
    image: postgres:15
    # Parallel queries need more than Docker's 64 MB.
    shm_size: 256mb
    restart: unless-stopped
    environment:
      POSTGRES_USER: trisage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U trisage
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    volumes: ['redis:/data']

volumes:
  postgres:
  redis:
