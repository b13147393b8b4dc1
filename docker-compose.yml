# Tillbook and its PostgreSQL. See docs/install.md.

services:
  tillbook:
    build: .
    environment:
      DATABASE_URL: postgres://tillbook:${POSTGRES_PASSWORD:?set it in .env, for example from openssl rand -hex 24}@postgres/tillbook
    volumes:
      - ./config:/etc/tillbook:ro
    ports:
      # Put a proxy that terminates TLS in front of this.
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    # For the reports that are uploaded in the console.
    tmpfs:
      - /tmp
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tillbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, for example from openssl rand -hex 24}
    volumes:
      - books:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP: the socket answers already while the image is still creating the database.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "tillbook"]
      interval: 5s
      retries: 20
    restart: unless-stopped

volumes:
  books:
