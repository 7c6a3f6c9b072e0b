from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from . import visits

app = FastAPI()
app.include_router(visits.router, prefix="/v1")


@app.middleware("http")
async def maintenance(request: Request, call_next):
    if request.headers.get("X-Mode") == "drill":
        return JSONResponse({}, status_code=503)
    return await call_next(request)


@app.post("/events")
async def event(request: Request):
    payload = await request.json()
    if payload.get("source", {}).get("kind") == "lab":
        return "lab"
    return "other"
