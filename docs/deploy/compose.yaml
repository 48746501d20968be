# Set CAUSALWEB_URL and POSTGRES_PASSWORD (letters and digits) in a file .env beside this one.
name: causalweb

x-causalweb: &causalweb
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  environment:
    CAUSALWEB_URL: ${CAUSALWEB_URL:?the site's https address}
    CAUSALWEB_PROXY: "*" # the port is published to this machine alone
    DATABASE_URL: postgres://causalweb:${POSTGRES_PASSWORD:?}@database/causalweb
  volumes:
    - home:/var/lib/causalweb # the worker reads what was uploaded to the web server
  depends_on:
    database:
      condition: service_healthy
  init: true
  restart: unless-stopped

services:
  web:
    <<: *causalweb
    command: causalweb serve --host 0.0.0.0 --no-worker --no-link
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *causalweb
    command: causalweb worker

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: causalweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 512mb
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username causalweb
      interval: 5s
    restart: unless-stopped

volumes:
  home:
  database:
