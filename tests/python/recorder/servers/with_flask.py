import checks
from flask import Flask, request
from werkzeug.serving import make_server

from branchseed.middleware import WSGIMiddleware

app = Flask(__name__)
app.wsgi_app = WSGIMiddleware(app.wsgi_app, token="open-sesame")


@app.get("/together")
def together():
    checks.MEETING.wait()
    return checks.confirm(request.args["q"])


@app.get("/confirm")
def confirm():
    return checks.confirm(request.args["q"])


@app.get("/stream")
def stream():
    return (checks.search(word) for word in ("a", "tag:b"))


server = make_server("127.0.0.1", 0, app, threaded=True)
print(server.server_port, flush=True)
server.serve_forever()
