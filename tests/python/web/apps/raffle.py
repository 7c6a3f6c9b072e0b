"""Flask and Flask-SQLAlchemy. Each line marked `crash` can raise."""

import uuid

from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite://"
db = SQLAlchemy(app)


class Ticket(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    holder = db.Column(db.String, nullable=False)


class Reports:
    def daily(self):
        return "daily"


@app.post("/tickets")
def sell():
    ticket = Ticket(holder=request.args.get("holder", ""))
    db.session.add(ticket)
    db.session.commit()
    return {"id": ticket.id}, 201


@app.get("/tickets/<int:number>")
def prize(number):
    holder = Ticket.query.get_or_404(number).holder
    if holder.startswith("FRIEND-"):
        return {"share": int(holder[7:])}  # crash
    return {}


@app.get("/reports")
def report():
    if name := request.args.get("name"):
        return getattr(Reports(), name)()  # crash
    return ""


@app.post("/scans")
def scan():
    try:
        batch = uuid.UUID(request.args.get("batch", ""))
    except ValueError:
        return {}, 400
    if batch.version == 4:
        return {}, 418
    return {"node": batch.node}


with app.app_context():
    db.create_all()
