"""A small Flask shop. Like any other, it has flaws that only some traffic or data brings out."""
import fcntl
import os
import time
import uuid
from urllib.parse import urlparse

import MySQLdb
import pymysql
import redis
import requests
from flask import Flask, request
from sqlalchemy import create_engine, text

app = Flask(__name__)
engine = create_engine(
    os.environ["DATABASE_URL"],
    pool_size=2,
    max_overflow=1,
    pool_timeout=1,
    pool_pre_ping=True,
    connect_args={"connect_timeout": 2, "options": "-c statement_timeout=2500"},
)
cache = redis.Redis.from_url(os.environ["REDIS_URL"], socket_timeout=1)
RATES_URL = os.environ["RATES_URL"]
url = urlparse(os.environ["CATALOG_URL"])
CATALOG = dict(
    host=url.hostname, port=url.port, user=url.username, password=url.password, database="shop",
    connect_timeout=2, read_timeout=3, autocommit=True,
)
reader = None
held = []


def product(number):
    """Reads over one connection for each worker, which is never made again."""
    global reader
    reader = reader or MySQLdb.connect(**CATALOG)
    cursor = reader.cursor()
    cursor.execute("SELECT name, cents, pack FROM products WHERE id = %s", (number,))
    return cursor.fetchone()


@app.get("/health")
def health():
    return {"status": "ok"}


@app.get("/storefront")
def storefront():
    with engine.connect() as db:
        sold = db.execute(text("SELECT sum(cents) FROM orders")).scalar()
    banner = cache.get("banner") or b"Welcome"
    return {"sold": sold, "featured": product(1)[0], "banner": banner.decode()}


@app.get("/products/<int:number>")
def show_product(number):
    name, cents, pack = product(number)
    return {"name": name, "each": cents / pack}


@app.post("/cart")
def add_to_cart():
    return {"items": cache.rpush("cart:guest", request.get_data())}


@app.post("/orders")
def place_order():
    with pymysql.connect(**CATALOG, init_command="SET innodb_lock_wait_timeout = 2") as catalog:
        catalog.cursor().execute("UPDATE stock SET units = units - 1 WHERE id = 1")
    with engine.begin() as db:
        db.execute(text("INSERT INTO orders (item) VALUES (:item)"), {"item": request.get_data(as_text=True)})
    return {"placed": True}, 201


@app.get("/invoices/<int:number>")
def invoice(number):
    with engine.connect() as db:
        order = db.execute(text("SELECT item, cents FROM orders WHERE id = :id"), {"id": number}).one()
    return {"line": order.item.title(), "cents": order.cents}


@app.get("/shipping")
def shipping():
    answer = requests.get(f"{RATES_URL}/v1/rates", timeout=1)
    answer.raise_for_status()
    return answer.json()


@app.get("/search")
def search():
    with open("search.index") as index:
        fcntl.flock(index, fcntl.LOCK_SH)
        time.sleep(0.06)
        return {"found": [line.strip() for line in index if request.args["q"] in line]}


@app.post("/photos")
def add_photo():
    with open(f"photos/{uuid.uuid4().hex}.jpg", "wb") as photo:
        photo.write(request.get_data())
    return {"saved": True}, 201


@app.get("/reports")
def start_report():
    held.append(engine.connect())
    return {"report": len(held)}


@app.get("/feeds")
def feeds():
    for _ in range(40):
        held.append(open("search.index"))
    return {"feeds": len(held)}


@app.get("/export")
def export():
    rows = []
    for _ in range(40):
        rows.append(b"x" * 10_000_000)
        time.sleep(0.02)
    return {"rows": len(rows)}
