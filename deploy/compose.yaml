# A whole site on one machine. Its passwords and settings go in deploy/.env: see docs/containers.md.
name: duels

services:
  duels:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgres://duels@postgres/duels
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env, from `openssl rand -hex 24`}
      CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env, from `openssl rand -hex 24`}@redis/0
    ports:
      # On loopback, since it speaks plain http and a published port bypasses the host's firewall.
      - ${PUBLISH_AT:-127.0.0.1:8000}:8000
    volumes:
      - data:/var/lib/duels
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 15s

  postgres:
    # A later major version cannot open this one's volume. Move to it with a backup.
    image: postgres:17
    environment:
      POSTGRES_USER: duels
      POSTGRES_DB: duels
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256m
    healthcheck:
      # Over TCP, because the server that first sets up the volume answers only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, duels]
      interval: 5s
      start_period: 5m
    restart: unless-stopped
    stop_grace_period: 1m

  redis:
    image: redis:7
    # It keeps nothing: a message only tells a worker to look in the database.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    tmpfs: [/data]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  postgres:
