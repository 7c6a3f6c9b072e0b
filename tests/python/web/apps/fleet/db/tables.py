import random
import sqlite3


class Vehicles:
    def __init__(self):
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("create table vehicle (id integer primary key, plate text)")

    def add(self, plate):
        number = random.randrange(10**8, 10**9)
        self._db.execute("insert into vehicle values (?, ?)", (number, ascii(plate)))
        return number

    def find(self, number):
        return self._db.execute("select * from vehicle where id = ?", (str(number),)).fetchone()
