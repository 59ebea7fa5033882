import { expect, it } from 'vitest';
import { createClassifier } from '../../../shared/logs/classify.ts';
import { createReader } from '../../../shared/logs/reader.ts';
import { NOW } from './summarised.ts';

function requestsIn(text) {
  const classify = createClassifier();
  const requests = [];
  const reader = createReader({ now: NOW }, (record) => requests.push(classify(record).request));
  for (const line of text.split('\n')) reader.read(line);
  reader.end();
  return requests.filter(Boolean).map(({ route, status }) => `${route} ${status}`);
}

it.each([
  '10.0.0.1 - - [01/Mar/2025:11:59:00 +0000] "GET /v2/orders/17?token=abc HTTP/1.1" 503 157 "-" "curl"',
  'INFO:     10.0.0.1:50312 - "GET /v2/orders/17 HTTP/1.1" 503 Service Unavailable',
  'ERROR "GET /v2/orders/ann@example.com HTTP/1.1" 503 145',
  '[2025-03-01T11:59:00.000Z] "GET /v2/orders/17 HTTP/2" 503 UF 0 91 2 - "-" "curl"',
  'Started GET "/v2/orders/17" for 10.0.0.1\nProcessing by Orders#show\nCompleted 503 Service Unavailable in 3ms',
  'request_id=Fx1 [info] GET /v2/orders/17\nrequest_id=Fx2 [info] GET /\nrequest_id=Fx1 [info] Sent 503 in 2ms',
  '[GIN] 2025/03/01 - 11:59:00 | 503 |     1.2ms |  10.0.0.1 | GET      "/v2/orders/17"',
  'haproxy[9]: 10.0.0.1:4 [01/Mar/2025:11:59:00.123] web app/<NOSRV> 0/-1/-1/-1/0 503 217 - - SC-- 1/1/0/0/0 0/0 "GET /v2/orders/17 HTTP/1.1"',
  'http 2025-03-01T11:59:00.000Z app/lb 1.1.1.1:2 - -1 -1 -1 503 - 34 366 "GET http://shop.example:80/v2/orders/17 HTTP/1.1"',
  '[pid: 7|app: 0|req: 1/1] 10.0.0.1 () {30 vars in 400 bytes} GET /v2/orders/17 => generated 9 bytes in 3 msecs (HTTP/1.1 503) 2 headers',
  'Request finished HTTP/1.1 GET http://localhost:5000/v2/orders/17 - 503 0 - 3.1ms',
  'GET /v2/orders/17 503 3.120 ms - 21',
  '{"level":"error","msg":"request failed","err":"TypeError: x","method":"GET","path":"/v2/orders/17?a=1","status":503}',
  'level=info msg=served method=GET path=/v2/orders/17 status=503',
])('reads the route and status of %s', (text) => {
  expect(requestsIn(text)).toEqual(['GET /v2/orders/# 503']);
});

it.each([
  'ERROR ApiError: GET /v2/prices 404',
  'INFO HTTP Request: GET https://pay.example/charges "HTTP/1.1 200 OK"',
  'DEBUG https://pay.example:443 "GET /charges HTTP/1.1" 200 12',
  '[error] 7#7: *1 no live upstreams while connecting to upstream, request: "GET /a HTTP/1.1", host: "a"',
  'ERROR the export ended with status 500',
])('finds no request of the service in %s', (text) => {
  expect(requestsIn(text)).toEqual([]);
});

it('counts no route in a log that names the routes of its failures alone', () => {
  const failed = '{"level":"error","msg":"failed","method":"GET","path":"/a","status":500}';
  expect(requestsIn(`{"level":"info","msg":"request completed","status":200}\n${failed}`)).toEqual([]);
});

it('bounds the length of a route', () => {
  expect(requestsIn(`"GET ${'/abc'.repeat(200)} HTTP/1.1" 200 1`)[0]).toHaveLength(104);
});
