"""Flask-RESTful and Flask-RESTX. Every goal can be taken."""

import flask_restful
from flask import Blueprint, Flask
from flask_restful import reqparse
from flask_restx import Api, Namespace, Resource

app = Flask(__name__)

parser = reqparse.RequestParser()
parser.add_argument("depth", type=int, default=0, location="args")


class Wells(flask_restful.Resource):
    def get(self, name):
        if parser.parse_args()["depth"] > 4000:
            flask_restful.abort(409, message="too deep")
        return {"name": name}


flask_restful.Api(app, prefix="/old").add_resource(Wells, "/wells/<name>")

pumps = Namespace("pumps")


@pumps.route("/<int:number>")
class Pump(Resource):
    @pumps.doc(description="Sets a pump's mode.")
    def put(self, number):
        return {"reversed": 1 if pumps.payload.get("mode") == "reverse" else 0}


blueprint = Blueprint("new", __name__, url_prefix="/new")
Api(blueprint).add_namespace(pumps)
app.register_blueprint(blueprint)
