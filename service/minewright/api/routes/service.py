"""The service's account of itself: presets, probes and metrics. The probes never touch Redis."""

import asyncio

import msgspec
from litestar import get

from minewright import operations, schemas
from minewright.api import metrics
from minewright.api.openapi import Described
from minewright.api.responses import Reply
from minewright.api.services import HttpRequest, services
from minewright.errors import ServiceError

_OK = msgspec.json.encode(schemas.Health("ok"))


@get(
    "/v1/presets",
    described=Described("List the difficulties, tiers and limits", "For building menus.", result=schemas.Presets),
)
async def get_presets() -> Reply:
    return Reply(msgspec.json.encode(operations.presets()))


@get("/healthz", described=Described("Check liveness", "200 while the process serves.", result=schemas.Health))
async def check_health() -> Reply:
    return Reply(_OK)


@get(
    "/readyz",
    described=Described(
        "Check readiness", "200 from the first request until shutdown.", result=schemas.Health, errors=("unavailable",)
    ),
)
async def check_readiness(request: HttpRequest) -> Reply:
    if request.app.state.draining:
        raise ServiceError("unavailable", "This server is shutting down.")
    return Reply(_OK)


@get("/metrics", described=Described("Get metrics", "In Prometheus's text format.", other_media=("text/plain",)))
async def get_metrics(request: HttpRequest) -> Reply:
    services(request).backend.update_gauges()
    return Reply(await asyncio.to_thread(metrics.report), "thread", "text/plain; version=0.0.4")


ROUTES = [get_presets, check_health, check_readiness, get_metrics]
