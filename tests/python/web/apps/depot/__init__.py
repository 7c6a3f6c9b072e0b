"""Flask in many of its forms, with no state. Every goal can be taken."""

from flask import Flask, g, request

from .settings import Settings


def create_app(overrides=None):
    app = Flask(__name__)
    app.config.from_object(Settings)
    app.config.from_mapping(overrides)

    from . import parcels, views

    app.register_blueprint(parcels.api, url_prefix=app.config["PREFIX"])
    app.add_url_rule("/racks/<any(north, south):side>", view_func=views.Racks.as_view("racks"))
    app.add_url_rule("/labels", view_func=views.label, methods=["POST"])

    @app.before_request
    def read_locale():
        g.locale = request.cookies.get("locale", "en")

    @app.route("/greeting")
    def greeting():
        if g.locale.split("_")[0] == "nb":
            return "hei"
        return "hello"

    return app
