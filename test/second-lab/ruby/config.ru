# A small Sinatra shop. Like any other, it has flaws that only some traffic or data brings out.
require "connection_pool"
require "json"
require "mysql2"
require "net/http"
require "pg"
require "redis"
require "securerandom"
require "sinatra"

DB = ConnectionPool.new(size: 3, timeout: 1) { PG.connect(ENV.fetch("DATABASE_URL"), connect_timeout: 2) }
CACHE = Redis.new(url: ENV.fetch("REDIS_URL"), timeout: 0.5)
CATALOG = URI(ENV.fetch("CATALOG_URL"))
RATES = URI(ENV.fetch("RATES_URL"))
HELD = []

helpers do
  def db(sql, *values)
    DB.with { |connection| connection.exec_params(sql, values).first }
  end

  def catalog(sql)
    client = Mysql2::Client.new(host: CATALOG.host, port: CATALOG.port, username: CATALOG.user,
                                password: CATALOG.password, database: "shop", connect_timeout: 2, read_timeout: 3)
    client.query(sql)&.first
  ensure
    client&.close
  end

  def product(id)
    catalog("SELECT name, cents, pack FROM products WHERE id = #{Integer(id)}")
  end
end

get("/health") { { status: "ok" }.to_json }

get "/storefront" do
  sold = db("SELECT sum(cents) FROM orders")["sum"]
  { sold: sold, featured: product(1)["name"], banner: CACHE.get("banner") || "Welcome" }.to_json
end

get "/products/:id" do
  found = product(params[:id])
  { name: found["name"], each: found["cents"] / found["pack"] }.to_json
end

post("/cart") { { items: CACHE.rpush("cart:guest", request.body.read) }.to_json }

post "/orders" do
  catalog("UPDATE stock SET units = units - 1 WHERE id = 1")
  db("INSERT INTO orders (item) VALUES ($1)", request.body.read)
  201
end

get "/invoices/:id" do
  order = db("SELECT item, cents FROM orders WHERE id = $1", params[:id])
  { line: order["item"].capitalize, cents: order["cents"] }.to_json
end

get "/shipping" do
  answer = Net::HTTP.start(RATES.host, RATES.port, read_timeout: 1, max_retries: 0) { |http| http.get("/v1/rates") }
  answer.value
  answer.body
end

get("/search") { { found: File.readlines("search.index").grep(/#{Regexp.escape(params[:q])}/) }.to_json }

post "/photos" do
  File.binwrite("photos/#{SecureRandom.hex}.jpg", request.body.read)
  201
end

get "/reports" do
  HELD << Thread.new { DB.checkout }.tap { |report| report.report_on_exception = false }.value
  { report: HELD.size }.to_json
end

run Sinatra::Application
