"""Flask in another style: a module-level app, routes by import, services, and state in objects."""

import os

from flask import Flask, send_file

app = Flask(__name__)
app.config["REGION"] = os.environ.get("REGION", "eu")
app.add_url_rule("/openapi.json", "schema", lambda: send_file("openapi.json"))

from library.routes import loans, members  # noqa: E402, F401
