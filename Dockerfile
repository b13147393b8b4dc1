FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin tillbook

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --no-create-home tillbook \
    && mkdir /etc/tillbook
COPY --from=build /source/target/release/tillbook /usr/local/bin/
USER 10001
# Mount tillbook.toml, catalog.toml and the stores' keys here.
WORKDIR /etc/tillbook
ENV TILLBOOK_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s CMD ["curl", "-fsS", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["tillbook"]
CMD ["serve"]
