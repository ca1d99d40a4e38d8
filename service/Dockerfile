# Build from the project's root: docker build -f service/Dockerfile -t minewright .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY service service
COPY workers workers
# This builds the engine too, which takes a few minutes.
RUN python -m venv /opt/minewright \
    && /opt/minewright/bin/pip install --no-cache-dir --constraint constraints.txt '.[pdf]'

FROM python:3.13-slim
COPY --from=build /opt/minewright /opt/minewright
ENV PATH=/opt/minewright/bin:$PATH MINEWRIGHT_HOST=0.0.0.0 MINEWRIGHT_HEARTBEAT_FILE=/tmp/heartbeat
# With no Redis, games are kept here: mount a volume on it.
ENV MINEWRIGHT_STATE_DIR=/var/lib/minewright
RUN install -d -o 10001 -g 10001 $MINEWRIGHT_STATE_DIR
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["minewright"]
CMD ["serve"]
