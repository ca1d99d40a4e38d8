"""The service's account of itself: presets, probes and metrics. The probes never touch Redis."""

import asyncio

from litestar import Router, get

from minewright.api import metrics
from minewright.api.access import needs_key
from minewright.api.requests import ApiRequest
from minewright.api.responses import Reply
from minewright.errors import ServiceError
from minewright.schemas.service import PRESETS_AND_LIMITS, Health, Presets


@get("/v1/presets", summary="List the difficulties, tiers and limits", tags=["presets"], cacheable=True)
async def get_presets() -> Reply[Presets]:
    """Use this to build your menus."""
    return Reply(PRESETS_AND_LIMITS, cache_seconds=3600)


@get("/healthz", summary="Check that the server is alive", tags=["service"], probe=True)
async def check_health() -> Health:
    """Answers 200 while the server is running."""
    return Health("ok")


@get("/readyz", summary="Check that the server is ready", tags=["service"], probe=True, errors=["unavailable"])
async def check_readiness(request: ApiRequest) -> Health:
    """Answers 200 until the server begins to shut down."""
    if request.services.stopping.is_set():
        raise ServiceError("unavailable", "This server is shutting down.")
    return Health("ok")


@get("/metrics", summary="Get metrics", tags=["service"], guards=[needs_key], media_type="text/plain")
async def get_metrics(request: ApiRequest) -> Reply[str]:
    """In Prometheus's text format."""
    request.services.backend.update_gauges()
    await request.services.held.update_gauges()
    return Reply(await asyncio.to_thread(metrics.report), "thread", media_type="text/plain; version=0.0.4")


router = Router("/", route_handlers=[get_presets, check_health, check_readiness, get_metrics])
