from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()


class Member(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    plan = db.Column(db.String(20), nullable=False, default="basic")
    joined = db.Column(db.Date, nullable=False)
    credit = db.Column(db.Integer, nullable=False, default=0)


class Tool(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    category = db.Column(db.String(20), nullable=False)
    serial = db.Column(db.String(40), unique=True)
    daily_cents = db.Column(db.Integer, nullable=False)


class Loan(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    member_id = db.Column(db.ForeignKey("member.id"), nullable=False)
    tool_id = db.Column(db.ForeignKey("tool.id"), nullable=False)
    days = db.Column(db.Integer, nullable=False)
    cents = db.Column(db.Integer, nullable=False)
    status = db.Column(db.String(20), nullable=False, default="out")
    remark = db.Column(db.Text)
    member = db.relationship("Member")
    tool = db.relationship("Tool")
