# From the repository's root: docker build --file docs/deploy/Dockerfile --tag causalweb .
FROM python:3.11-slim-bookworm

RUN useradd --system --create-home --home-dir /var/lib/causalweb causalweb
COPY requirements.txt /src/
RUN pip install --no-cache-dir --only-binary :all: --requirement /src/requirements.txt
COPY pyproject.toml README.md LICENSE /src/
COPY annotate /src/annotate
COPY causalweb /src/causalweb
COPY explorer /src/explorer
COPY static /src/static
RUN pip install --no-cache-dir /src

USER causalweb
ENV CAUSALWEB_HOME=/var/lib/causalweb
VOLUME /var/lib/causalweb
EXPOSE 8000
CMD ["causalweb", "serve", "--host", "0.0.0.0", "--no-link"]
