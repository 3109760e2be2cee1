# The explorer and its HTTP API. It starts only with ONTOSTORE_SECRET set, since others can reach it.
FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir "/source[explorer,png]" && rm -r /source \
    && useradd --create-home --uid 1000 ontostore && install --directory --owner ontostore /data

USER 1000
WORKDIR /data
# Without ONTOSTORE_STORE, the store is a folder in this volume.
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["ontostore"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
