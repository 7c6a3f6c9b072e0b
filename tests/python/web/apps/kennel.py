"""FastAPI and SQLAlchemy. Each line marked `crash` can raise."""

from datetime import date

from fastapi import Depends, FastAPI, HTTPException
from pydantic import BaseModel
from sqlalchemy import Column, Date, ForeignKey, Integer, StaticPool, String, create_engine, select
from sqlalchemy.orm import Session, declarative_base, relationship

engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
Base = declarative_base()
app = FastAPI()


class Dog(Base):
    __tablename__ = "dog"
    id = Column(Integer, primary_key=True)
    chip = Column(String, unique=True)
    born = Column(Date)
    kilos = Column(Integer)
    stays = relationship("Stay")


class Stay(Base):
    __tablename__ = "stay"
    id = Column(Integer, primary_key=True)
    dog_id = Column(Integer, ForeignKey("dog.id"))
    diet = Column(String)


class NewDog(BaseModel):
    chip: str
    born: date
    kilos: int


class NewStay(BaseModel):
    diet: str


def session():
    with Session(engine) as own:
        yield own


def dog_of(dog_id: int, db: Session = Depends(session)):
    dog = db.execute(select(Dog).where(Dog.id == dog_id)).scalar_one_or_none()
    if dog is None:
        raise HTTPException(404)
    return dog


@app.post("/dogs/{dog_id}/stays")
def board(stay: NewStay, dog: Dog = Depends(dog_of), db: Session = Depends(session)):
    db.add(Stay(dog_id=dog.id, diet=stay.diet))
    db.commit()


@app.post("/dogs")
def admit(new: NewDog, db: Session = Depends(session)):
    dog = Dog(chip=new.chip, born=new.born, kilos=new.kilos)
    db.add(dog)
    db.commit()  # crash
    return {"id": dog.id}


@app.get("/dogs/{dog_id}/birthday")
def birthday(dog: Dog = Depends(dog_of)):
    return str(dog.born.replace(year=2031))  # crash


@app.get("/dogs/{dog_id}/menu")
def menu(dog: Dog = Depends(dog_of)):
    for stay in dog.stays:
        if stay.diet.startswith("raw/"):
            return 900 // dog.kilos  # crash
    return 0


Base.metadata.create_all(engine)
