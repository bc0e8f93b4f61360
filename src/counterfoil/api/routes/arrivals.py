from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.banking.arrivals import Arrival

router = api_router(prefix="/arrival", tags=["bank"])


@router.get("")
def get_arrival(scope: Caller, app: Services) -> Arrival:
    """When the bank's records last arrived, and whether they are late."""
    return app.arrivals.latest(scope)
