from datetime import date
from pathlib import Path

from sqlalchemy import JSON, ForeignKey, create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship, sessionmaker

engine = create_engine(f"sqlite:///{Path('tickets.db').absolute()}")
SessionLocal = sessionmaker(engine)


def get_session():
    with SessionLocal() as session:
        yield session


class Base(DeclarativeBase):
    pass


class Event(Base):
    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    day: Mapped[date]
    layout: Mapped[str]
    capacity: Mapped[int]
    price_cents: Mapped[int]
    options: Mapped[dict] = mapped_column(JSON, default=dict)
    orders: Mapped[list["Order"]] = relationship(back_populates="event")


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    event_id: Mapped[int] = mapped_column(ForeignKey("events.id"))
    quantity: Mapped[int]
    row: Mapped[str | None]
    paid_cents: Mapped[int | None]
    status: Mapped[str] = mapped_column(default="open")
    event: Mapped[Event] = relationship(back_populates="orders")
