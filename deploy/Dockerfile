# From the repository's root:  docker build -f deploy/Dockerfile -t counterfoil .
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=otlp
RUN python -m venv /opt/counterfoil
ENV PATH=/opt/counterfoil/bin:$PATH
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]" \
    && counterfoil models fetch /opt/models \
    && chmod -R a+rX /opt/models

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home counterfoil \
    && install --directory --owner counterfoil --mode 700 /var/lib/counterfoil
COPY --from=build /opt /opt
ENV PATH=/opt/counterfoil/bin:$PATH \
    COUNTERFOIL_HOME=/var/lib/counterfoil \
    COUNTERFOIL_CACHE=/var/lib/counterfoil/cache \
    COUNTERFOIL_MODELS_DIR=/opt/models
USER 10001
WORKDIR /var/lib/counterfoil
VOLUME /var/lib/counterfoil
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["counterfoil"]
CMD ["serve", "--host", "0.0.0.0"]
