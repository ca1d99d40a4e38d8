# Build from the project's root: docker build -f service/Dockerfile -t minewright .

# Compiled kernels are only reused on the same processor, so the build and the run both name a common one.
FROM python:3.13-slim AS base-amd64
ENV NUMBA_CPU_NAME=x86-64-v3
FROM python:3.13-slim AS base-arm64
ENV NUMBA_CPU_NAME=generic

FROM base-$TARGETARCH AS base
ENV NUMBA_CPU_FEATURES="" MINEWRIGHT_CACHE_DIR=/opt/minewright/kernels PATH=/opt/minewright/bin:$PATH

FROM base AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY service service
COPY workers workers
RUN python -m venv /opt/minewright \
    && /opt/minewright/bin/pip install --no-cache-dir --constraint constraints.txt . \
    && /opt/minewright/bin/python -m minewright.engine.compiler

FROM base
COPY --from=build /opt/minewright /opt/minewright
ENV MINEWRIGHT_HOST=0.0.0.0 MINEWRIGHT_HEARTBEAT_FILE=/tmp/heartbeat
# With no Redis, games are kept here: mount a volume on it.
ENV MINEWRIGHT_STATE_DIR=/var/lib/minewright
RUN install -d -o 10001 -g 10001 $MINEWRIGHT_STATE_DIR
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["minewright"]
CMD ["serve"]
