"""A box office, in FastAPI with SQLAlchemy."""

from fastapi import FastAPI

from tickets import routes
from tickets.tables import Base, engine

Base.metadata.create_all(engine)
app = FastAPI(title="Tickets")
app.include_router(routes.router)
