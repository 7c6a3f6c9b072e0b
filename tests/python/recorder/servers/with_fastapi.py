import socket
from contextlib import asynccontextmanager

import checks
import uvicorn
from fastapi import FastAPI, WebSocket
from fastapi.responses import PlainTextResponse, StreamingResponse

from branchseed.middleware import ASGIMiddleware

listener = socket.create_server(("127.0.0.1", 0))


@asynccontextmanager
async def lifespan(_app):
    print(listener.getsockname()[1], flush=True)
    yield


app = FastAPI(lifespan=lifespan, default_response_class=PlainTextResponse)
app.add_middleware(ASGIMiddleware, token="open-sesame")


@app.get("/together")
def together(q: str):
    checks.MEETING.wait()
    return checks.confirm(q)


@app.get("/confirm")
async def confirm(q: str):
    return checks.confirm(q)


@app.get("/stream")
def stream():
    return StreamingResponse(checks.search(word) for word in ("a", "tag:b"))


@app.websocket("/socket")
async def talk(connection: WebSocket):
    await connection.accept()
    async for text in connection.iter_text():
        await connection.send_text(checks.search(text))


uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
