"""Routers whose routes are complete as declared. FastAPI would build each route again if a router were included."""

from enum import Enum

from fastapi import APIRouter

from counterfoil.api.problems import Problem

API = "/api/v1"


def api_router(*, tags: list[str | Enum], prefix: str = "", under: str = API) -> APIRouter:
    return APIRouter(
        prefix=under + prefix,
        tags=tags,
        generate_unique_id_function=lambda route: route.name,
        responses={"default": {"model": Problem, "description": "Problem details"}},
    )
