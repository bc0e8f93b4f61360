"""A tool server of the bank's own, on the official MCP library: two reads, and a write that its own checker reviews.

It keeps its records in memory. A real one stores each key in the same transaction as its write.

    python loan_tools.py --port 9002 --keys keys.json
"""

import argparse
import json
from pathlib import Path
from typing import Any, Literal

import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from starlette.applications import Starlette

from counterfoil.core import Identity, IdentityVerifier, RequireIdentity

OWED = {"C-100": "8412.60"}
RATES = {"car": "6.9%", "home improvement": "7.4%"}


def caller_of(context: Context) -> Identity:
    return context.request_context.request.state.identity


def create_app(verifier: IdentityVerifier) -> Starlette:
    server = MCPServer("loans", log_level="WARNING")
    requests: dict[str, dict[str, Any]] = {}

    @server.tool(title="Loan rates")
    async def loan_rate(purpose: Literal["car", "home improvement"]) -> dict[str, Any]:
        """Today's rate for a new loan."""
        return {"purpose": purpose, "yearly_rate": RATES[purpose]}

    @server.tool(title="Settlement figure")
    async def payoff_quote(context: Context) -> dict[str, Any]:
        """What it would cost the customer to pay off their loan today."""
        owed = OWED.get(caller_of(context).customer)
        return {"to_pay": {"amount": owed, "currency": "EUR"}} if owed else {"refused": "not_found"}

    @server.tool(title="Ask for a payment break")
    async def payment_break(months: Literal[1, 2, 3], idempotency_key: str, context: Context) -> dict[str, Any]:
        """Asks to pause the repayments of the customer's loan."""
        if caller_of(context).customer not in OWED:
            return {"refused": "not_owner"}
        request = {"status": "submitted", "reference": f"PB-{len(requests) + 1}", "months": months}
        return requests.setdefault(idempotency_key, request)

    @server.tool()
    async def outcome(idempotency_key: str) -> dict[str, Any]:
        """What became of the write with this key."""
        return {"idempotency_key": idempotency_key, **requests.get(idempotency_key, {"status": "not_done"})}

    app = server.streamable_http_app(json_response=True, stateless_http=True)
    app.add_middleware(RequireIdentity, verifier)
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A bank's own tools for Counterfoil.")
    parser.add_argument("--port", type=int, default=9002)
    parser.add_argument("--keys", type=Path, required=True, help="what `counterfoil core keys` prints")
    options = parser.parse_args()
    verifier = IdentityVerifier(json.loads(options.keys.read_text()), audience=f"http://127.0.0.1:{options.port}/mcp")
    uvicorn.run(create_app(verifier), port=options.port, log_level="warning")
