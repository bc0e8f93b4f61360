from fastapi.testclient import TestClient

from counterfoil.api.server import create_api


def paths(api):
    return [(route.path, *sorted(getattr(route, "methods", ()))) for route in api.routes]


def test_the_chats_routes_come_first_and_the_rest_once_when_one_is_asked_for(app):
    client = TestClient(api := create_api(app))
    assert client.post("/api/v1/conversations", json={}).status_code == 401
    assert ("/api/v1/accounts", "GET") not in paths(api)
    assert [client.get(f"/api/v1/{path}").status_code for path in ("accounts", "nothing")] == [401, 404]
    assert "/api/v1/accounts" in api.openapi()["paths"]
    assert len(paths(api)) == len(set(paths(api)))
