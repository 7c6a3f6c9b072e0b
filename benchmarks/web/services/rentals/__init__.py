"""A tool library, in Flask with Flask-SQLAlchemy."""

from pathlib import Path

import yaml
from flask import Flask

from rentals import views
from rentals.models import db


def create_app():
    app = Flask(__name__)
    app.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{Path('rentals.db').absolute()}"
    db.init_app(app)
    app.register_blueprint(views.api)
    schema = yaml.safe_load(Path(__file__).with_name("openapi.yaml").read_text())
    app.add_url_rule("/openapi.json", "schema", lambda: schema)
    with app.app_context():
        db.create_all()
    return app


app = create_app()
