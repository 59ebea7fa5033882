<?php
// A small PHP shop. Like any other, it has flaws that only some traffic or data brings out.
declare(strict_types=1);

require __DIR__ . '/autoload.php';

function pdo(string $driver, string $variable): PDO
{
    $url = parse_url(getenv($variable));
    $dsn = "$driver:host={$url['host']};port={$url['port']};dbname=" . ltrim($url['path'], '/');
    return new PDO($dsn, $url['user'], $url['pass'], [PDO::ATTR_TIMEOUT => 2]);
}

function db(): PDO
{
    return pdo('pgsql', 'DATABASE_URL');
}

function catalog(): PDO
{
    return pdo('mysql', 'CATALOG_URL');
}

function cache(): Redis
{
    $url = parse_url(getenv('REDIS_URL'));
    $redis = new Redis();
    $redis->connect($url['host'], $url['port'], 1.0, null, 0, 1.0);
    $redis->auth([$url['user'], $url['pass']]);
    return $redis;
}

function product(int $id): array
{
    return catalog()->query("SELECT name, cents, pack FROM products WHERE id = $id")->fetch();
}

function storefront(): array
{
    $sold = db()->query('SELECT sum(cents) FROM orders')->fetchColumn();
    return ['sold' => $sold, 'featured' => product(1)['name'], 'banner' => cache()->get('banner') ?: 'Welcome'];
}

function show_product(int $id): array
{
    $product = product($id);
    return ['name' => $product['name'], 'each' => $product['cents'] / $product['pack']];
}

function place_order(string $item): array
{
    $catalog = catalog();
    $catalog->exec('SET innodb_lock_wait_timeout = 2');
    $catalog->exec('UPDATE stock SET units = units - 1 WHERE id = 1');
    return ['placed' => db()->prepare('INSERT INTO orders (item) VALUES (?)')->execute([$item])];
}

function invoice(int $id): array
{
    $order = db()->query("SELECT item, cents FROM orders WHERE id = $id")->fetch();
    return ['line' => ucfirst($order['item']), 'cents' => $order['cents']];
}

function search(): array
{
    $index = fopen(__DIR__ . '/search.index', 'r');
    flock($index, LOCK_SH);
    usleep(60000);
    return ['found' => str_contains(stream_get_contents($index), (string) $_GET['q'])];
}

function export(): array
{
    $rows = [];
    while (count($rows) < 400) {
        $rows[] = str_repeat('x', 1000000);
    }
    return ['rows' => count($rows)];
}

[, $route, $id] = explode('/', parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH) . '/');
$body = file_get_contents('php://input');
echo json_encode(match ($route) {
    'health' => ['status' => 'ok'],
    'storefront' => storefront(),
    'products' => show_product((int) $id),
    'cart' => ['items' => cache()->rPush('cart:guest', $body)],
    'orders' => place_order($body),
    'invoices' => invoice((int) $id),
    'shipping' => json_decode(file_get_contents(getenv('RATES_URL') . '/v1/rates')),
    'search' => search(),
    'photos' => ['bytes' => file_put_contents(__DIR__ . '/photos/' . uniqid() . '.jpg', $body)],
    'export' => export(),
    default => http_response_code(404),
});
