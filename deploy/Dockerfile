# From the top of the repository: docker build --file deploy/Dockerfile --tag blackjack-duels .
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl python3-venv \
    && rm -rf /var/lib/apt/lists/*

# A fixed id, so that a later image can still read the volume.
RUN groupadd --gid 10000 duels \
    && useradd --uid 10000 --gid duels --home-dir /var/lib/duels --shell /usr/sbin/nologin duels \
    && install --directory --owner duels --group duels --mode 700 /var/lib/duels

WORKDIR /usr/src/duels
COPY pyproject.toml requirements.txt README.md ./
COPY config config
COPY duels duels
COPY ledger ledger
COPY tournaments tournaments
RUN python3 -m venv /opt/duels \
    && /opt/duels/bin/pip install --no-cache-dir --constraint requirements.txt .

ENV PATH=/opt/duels/bin:$PATH DUELS_DATA_DIR=/var/lib/duels
USER 10000:10000
WORKDIR /var/lib/duels
VOLUME /var/lib/duels
EXPOSE 8000

# Not /readyz: proxies route by this check, and games go on without the worker. Migrating can take minutes.
HEALTHCHECK --interval=10s --timeout=10s --start-period=10m \
    CMD ["curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "http://127.0.0.1:8000/healthz"]
CMD ["duelctl", "serve", "--host", "0.0.0.0", "--port", "8000"]
