from datetime import date

from flask import Blueprint, abort, request

from rentals.models import Loan, Member, Tool, db

api = Blueprint("api", __name__)

PLANS = ("basic", "family", "trade")
CATEGORIES = ("hand", "power", "garden", "ladder", "trailer")
INSURANCE_CENTS = {"hand": 0, "power": 300, "garden": 150, "ladder": 200}
LARGEST = 10**6


def field(name, kind, required=True):
    body = request.get_json(silent=True)
    if not isinstance(body, dict):
        abort(400)
    value = body.get(name)
    if value is None and not required:
        return None
    if not isinstance(value, kind) or (kind is int and not 0 <= value <= LARGEST):
        abort(400)
    if kind is str and not value.isprintable():
        abort(400)
    return value


def fetch(model, number):
    if number > LARGEST:
        abort(404)
    return db.get_or_404(model, number)


@api.post("/members")
def join():
    plan = field("plan", str, required=False) or "basic"
    if plan not in PLANS:
        abort(400)
    try:
        joined = date.fromisoformat(field("joined", str))
    except ValueError:
        abort(400)
    if joined.year > 2100:
        abort(400)
    member = Member(name=field("name", str), plan=plan, joined=joined)
    voucher = field("voucher", str, required=False)
    if voucher and voucher.startswith("GIFT-"):
        member.credit = min(int(voucher[5:]), 5000)  # fault: a voucher without an amount
    db.session.add(member)
    db.session.commit()
    return {"id": member.id}, 201


@api.get("/members/<int:member_id>/card")
def card(member_id):
    member = fetch(Member, member_id)
    label = member.name
    if member.plan == "family":
        _, surname = member.name.split(" ")  # fault: a family name that is not two words
        label = f"The {surname} family"
    return {"label": label}


@api.get("/members/<int:member_id>/renewal")
def renewal(member_id):
    joined = fetch(Member, member_id).joined
    return {"due": joined.replace(year=joined.year + 1).isoformat()}  # fault: 29 February


@api.post("/tools")
def add_tool():
    category = field("category", str)
    if category not in CATEGORIES:
        abort(400)
    tool = Tool(
        name=field("name", str),
        category=category,
        serial=field("serial", str, required=False),
        daily_cents=field("daily_cents", int),
    )
    db.session.add(tool)
    db.session.commit()  # fault: a serial number twice
    return {"id": tool.id}, 201


@api.get("/tools")
def tools():
    query = Tool.query
    if category := request.args.get("category"):
        query = query.filter_by(category=category)
    sort = request.args.get("sort", "name")
    column = getattr(Tool, sort[1:]).desc() if sort.startswith("-") else Tool.name  # fault: sort
    return [{"id": tool.id, "name": tool.name} for tool in query.order_by(column).limit(20)]


@api.delete("/tools/<int:tool_id>")
def retire(tool_id):
    db.session.delete(fetch(Tool, tool_id))
    db.session.commit()
    return "", 204


@api.get("/tools/<int:tool_id>/quote")
def quote(tool_id):
    tool = fetch(Tool, tool_id)
    days = request.args.get("days", 1, type=int)
    if not 1 <= days <= 365:
        abort(400)
    full = tool.daily_cents * days
    if days < 28:
        return {"cents": full}
    cents = full * 7 // 10
    return {"cents": cents, "saved": 100 - 100 * cents // full}  # fault: a free tool for a month


@api.post("/loans")
def borrow():
    member = fetch(Member, field("member_id", int))
    tool = fetch(Tool, field("tool_id", int))
    days = field("days", int)
    cents = tool.daily_cents * days
    if field("insured", bool, required=False):
        cents += INSURANCE_CENTS[tool.category]  # fault: an insured trailer
    loan = Loan(member_id=member.id, tool_id=tool.id, days=days, cents=cents)
    db.session.add(loan)
    db.session.commit()
    return {"id": loan.id, "cents": cents}, 201


@api.get("/loans/<int:loan_id>")
def show_loan(loan_id):
    loan = fetch(Loan, loan_id)
    return {"status": loan.status, "tool": loan.tool.name}  # fault: a loan of a retired tool


@api.post("/loans/<int:loan_id>/return")
def give_back(loan_id):
    loan = fetch(Loan, loan_id)
    if loan.status != "out":
        abort(409)
    loan.status = "returned"
    if field("condition", str) == "damaged":
        loan.status = "in repair"
        loan.remark = field("remark", str, required=False).strip()  # fault: damage, no remark
    db.session.commit()
    return {"status": loan.status}


@api.get("/reports/joiners")
def joiners():
    year = request.args.get("year", 0, type=int)
    month = request.args.get("month", 0, type=int)
    if not (2000 <= year <= 2100 and 1 <= month <= 12):
        abort(400)
    first, after = date(year, month, 1), date(year, month + 1, 1)  # fault: December
    return {"count": Member.query.filter(Member.joined >= first, Member.joined < after).count()}
