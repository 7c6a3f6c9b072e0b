"""The middleware, in Flask and FastAPI on real servers under `trace`."""

import asyncio
import http.client
import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from wsgiref.handlers import SimpleHandler
from wsgiref.util import setup_testing_defaults

import pytest

import branchseed
from branchseed.middleware import ASGIMiddleware, WSGIMiddleware

ROUTE = "/_branchseed/context"
KEY = {"Authorization": "Bearer open-sesame"}


class Server:
    def __init__(self, port, engine):
        self.port = port
        self.engine = engine

    def connect(self):
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))

    def ask(self, path, context=None, method="GET", headers=()):
        label = {"Branchseed-Context": context.encode()} if context else {}
        with self.connect() as connection:
            connection.request(method, path, headers={**dict(headers), **label})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def lines(self, context):
        executed = self.engine.executed_lines(context)
        return [line for file, line in executed if file.endswith("checks.py")]


@pytest.fixture(scope="module", params=["flask", "fastapi"])
def server(request, tmp_path_factory, program):
    pytest.importorskip(request.param)
    root = tmp_path_factory.mktemp(request.param)
    shutil.copytree(Path(__file__).with_name("servers"), root / "app")
    command = [program, "trace", "--source", "app", "--", sys.executable]
    with subprocess.Popen(
        [*command, f"app/with_{request.param}.py"],
        cwd=root,
        env={**os.environ, "CONFIRMATION": "only at run time"},
        stdout=subprocess.PIPE,
    ) as process:
        try:
            port = int(process.stdout.readline())
            yield Server(port, branchseed.Engine(root / "app", root / ".branchseed"))
        finally:
            process.terminate()


def test_concurrent_requests_keep_apart(server):
    queries = {"a": "a", "b": "b", "é": "c", "right": "only+at+run+time"}
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda name: server.ask(f"/together?q={queries[name]}", name), queries)
    assert [text for _, text in answers] == ["refused"] * 3 + ["confirmed"]
    assert [server.lines(name) for name in queries] == [[11, 13]] * 3 + [[11, 12]]
    assert server.engine.context_strings("é") == [("FULL", "only at run time")]


def test_a_streamed_body_belongs_to_its_request(server):
    assert server.ask("/stream", "stream") == (200, "plaintagged")
    assert server.lines("stream") == [17, 18, 19]


def test_the_next_request_of_a_connection_inherits_nothing(server):
    with server.connect() as connection:
        for path, headers in (("/confirm?q=x", {"Branchseed-Context": "once"}), ("/stream", {})):
            connection.request("GET", path, headers=headers)
            connection.getresponse().read()
    assert server.lines("once") == [11, 13]


def test_a_header_that_is_no_name_is_ignored(server):
    assert server.ask("/confirm?q=x", "x" * 501) == (200, "refused")
    assert max((len(each.name) for each in server.engine.contexts()), default=0) < 501


@pytest.mark.parametrize("server", ["fastapi"], indirect=True)
def test_a_websocket_can_be_asked_about_while_it_is_open(server):
    from websockets.sync.client import connect

    headers = {"Branchseed-Context": "socket"}
    address = f"ws://127.0.0.1:{server.port}/socket"
    with connect(address, additional_headers=headers, proxy=None, open_timeout=120) as connection:
        connection.send("tag:x")
        assert connection.recv(120) == "tagged"
        assert server.lines("socket") == [17, 18]


def test_the_route_tells_a_tester_what_to_type(server):
    def route(method, query=""):
        status, text = server.ask(ROUTE + query, method=method, headers=KEY)
        return status, json.loads(text)

    assert route("POST", "?name=step+1") == (200, {"context": "step 1", "strings": []})
    assert server.ask("/confirm?q=guess") == (200, "refused")
    [[kind, text]] = route("GET")[1]["strings"]
    assert (kind, text) == ("FULL", "only at run time")
    assert server.ask(f"/confirm?q={text.replace(' ', '+')}") == (200, "confirmed")
    assert route("DELETE")[0] == 200
    server.ask("/stream")
    assert server.lines("step 1") == [11, 12, 13]
    assert [route(method)[0] for method in ("GET", "POST", "PUT")] == [400, 400, 405]


@pytest.mark.parametrize(
    "value", [None, "Bearer wrong", "Bearer ", "Basic open-sesame", "Bearer é"]
)
def test_the_route_needs_its_token(server, value):
    headers = {"Authorization": value} if value else {}
    assert server.ask(ROUTE + "?name=refused", method="POST", headers=headers)[0] == 401
    server.ask("/confirm?q=x")
    assert server.lines("refused") == []


def call(application, path):
    statuses = []
    environ = {"REQUEST_METHOD": "POST", "PATH_INFO": path, "QUERY_STRING": "name=a"}
    environ["HTTP_AUTHORIZATION"] = KEY["Authorization"]
    body = b"".join(application(environ, lambda status, _: statuses.append(status)))
    return statuses[0], body


def test_the_route_is_off_by_default_and_an_engine_records(project, load):
    module = load(
        """
        def app(environ, start):
            start("404 Not Found" if environ["PATH_INFO"] != "/home" else "200 OK", [])
            return [b"the application"]
        """
    )
    assert call(WSGIMiddleware(module.app), ROUTE) == ("404 Not Found", b"the application")
    assert call(WSGIMiddleware(module.app, token="open-sesame"), ROUTE)[0].startswith("503")
    engine = branchseed.Engine(project.source, None)
    with closing(WSGIMiddleware(module.app, token="open-sesame", engine=engine)) as application:
        call(application, ROUTE), call(application, "/")
        assert json.loads(call(application, ROUTE)[1])["strings"] == [["FULL", "/home"]]


@pytest.mark.parametrize("options", [{"token": ""}, {"header": "a b"}, {"route": "context"}])
def test_wrong_options(options):
    with pytest.raises(branchseed.UsageError):
        WSGIMiddleware(print, **options)


class Chunks(list):
    pass


@pytest.mark.parametrize(
    "body",
    [lambda: Chunks([b"one"]), lambda: Chunks([b"a", b"b"]), lambda: iter([b"a", None, b"b"])],
    ids=["one chunk", "two chunks", "a chunk that is None"],
)
def test_a_wsgi_server_sends_and_complains_as_without_the_middleware(body):
    def application(_environ, start):
        start("200 OK", [("Date", "today")])
        return body()

    def served(application):
        environ, sent, errors = {"HTTP_BRANCHSEED_CONTEXT": "a"}, io.BytesIO(), io.StringIO()
        setup_testing_defaults(environ)
        SimpleHandler(io.BytesIO(), sent, errors, environ).run(application)
        return sent.getvalue(), errors.getvalue().splitlines()[-1:]

    assert served(WSGIMiddleware(application)) == served(application)


@pytest.mark.parametrize("container", [list, iter])
def test_an_asgi_application_gets_its_headers_and_the_scope_is_left_alone(container):
    headers = [(b"accept", b"*/*"), (b"branchseed-context", b"a"), (b"x-last", b"1")]
    scope = {"type": "http", "path": "/", "headers": container(headers)}
    before, seen = dict(scope), []

    async def application(scope, _receive, _send):
        seen.append((scope.keys(), list(scope["headers"])))

    asyncio.run(ASGIMiddleware(ASGIMiddleware(application))(scope, None, None))
    assert seen == [(before.keys(), headers)]
    assert scope == before


def test_what_an_asgi_application_puts_in_the_scope_reaches_the_server():
    async def application(scope, _receive, _send):
        scope["route"] = "home"

    scope = {"type": "http", "path": "/", "headers": [(b"branchseed-context", b"a")]}
    asyncio.run(ASGIMiddleware(application)(scope, None, None))
    assert scope["route"] == "home"
