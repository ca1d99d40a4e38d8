"""The service's account of itself: presets, probes and metrics. The probes never touch Redis."""

import asyncio

import msgspec

from minewright import operations, schemas
from minewright.api import metrics
from minewright.api.responses import Reply
from minewright.api.routing import Described, get
from minewright.api.services import HttpRequest, services
from minewright.errors import ServiceError

_OK = msgspec.json.encode(schemas.Health("ok"))


@get(
    "/v1/presets",
    Described("List the difficulties, tiers and limits", "For building menus.", result=schemas.Presets),
)
async def get_presets(_: HttpRequest) -> Reply:
    return Reply(msgspec.json.encode(operations.presets()))


@get("/healthz", Described("Check liveness", "200 while the process serves.", result=schemas.Health))
async def check_health(_: HttpRequest) -> Reply:
    return Reply(_OK)


@get(
    "/readyz",
    Described(
        "Check readiness", "200 from the first request until shutdown.", result=schemas.Health, errors=("unavailable",)
    ),
)
async def check_readiness(request: HttpRequest) -> Reply:
    if request.app.state.draining:
        raise ServiceError("unavailable", "This server is shutting down.")
    return Reply(_OK)


@get("/metrics", Described("Get metrics", "In Prometheus's text format.", other_media=("text/plain",)))
async def get_metrics(request: HttpRequest) -> Reply:
    services(request).backend.update_gauges()
    return Reply(await asyncio.to_thread(metrics.report), "thread", "text/plain; version=0.0.4")


ROUTES = [get_presets, check_health, check_readiness, get_metrics]
