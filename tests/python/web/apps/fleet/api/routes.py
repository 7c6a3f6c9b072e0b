import fastapi

from ..db.tables import Vehicles
from . import schemas


def table(request: fastapi.Request) -> Vehicles:
    return request.app.state.vehicles


class Needs:
    def __init__(self, scope):
        self.scope = scope

    def __call__(self, x_scopes: str = fastapi.Header("")):
        if self.scope not in x_scopes.split(","):
            raise fastapi.HTTPException(status_code=403)


def build():
    router = fastapi.APIRouter()

    @router.post("/vehicles", status_code=201)
    async def register(vehicle: schemas.Vehicle, vehicles: Vehicles = fastapi.Depends(table)):
        if vehicle.cargo and vehicle.axles == schemas.Axles.FIVE:
            cooler = vehicle.cargo.sensors.get("cooler")
            if cooler and cooler.unit == "kelvin" and 270 < cooler.limit < 275:
                raise ArithmeticError("fault: a nested body value")
        return {"data": {"vehicleId": vehicles.add(vehicle.plate)}}

    @router.post("/trips", dependencies=[fastapi.Depends(Needs("dispatch"))])
    async def plan(trip: schemas.Trip = fastapi.Body(embed=True), vehicles=fastapi.Depends(table)):
        if not vehicles.find(trip.vehicle):
            raise fastapi.HTTPException(404)
        if max(stop.lat for stop in trip.stops) > 66.5:
            raise ArithmeticError("fault: a created id, and a trip to the Arctic")

    return router
