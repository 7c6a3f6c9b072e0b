from functools import lru_cache

from fastapi import FastAPI
from pydantic import BaseModel

from fleet.api import routes
from fleet.db.tables import Vehicles


class Settings(BaseModel):
    version: int = 3


@lru_cache
def settings():
    return Settings()


def get_application() -> FastAPI:
    application = FastAPI(title="Fleet")
    application.state.vehicles = Vehicles()
    application.include_router(routes.build(), prefix=f"/api/v{settings().version}")
    return application


app = get_application()
