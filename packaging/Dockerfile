# The image holds a release's own binary. From the repository's root:
#
#   scripts/release v1.2.3
#   docker build --file packaging/Dockerfile --build-arg VERSION=v1.2.3 --tag dossier dist
FROM debian:trixie-slim

# The mounted checkout belongs to a user of the host, which git would otherwise refuse.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory /repo \
    && useradd --create-home --uid 65532 dossier

ARG VERSION
ARG TARGETARCH
ADD dossier_${VERSION}_linux_${TARGETARCH}.tar.gz /opt/dossier/
ENV PATH=/opt/dossier:$PATH

LABEL org.opencontainers.image.source="https://github.com/dossier/dossier" \
      org.opencontainers.image.licenses="MIT" \
      io.modelcontextprotocol.server.name="io.github.dossier/dossier"
USER 65532
WORKDIR /repo
ENTRYPOINT ["dossier"]
