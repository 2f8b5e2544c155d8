// The baseline: node:http, sending one fixed body of a given size.
const body = JSON.stringify('x'.repeat(Number(process.argv[2]) - 2));
const headers = { 'content-type': 'application/json; charset=utf-8', 'content-length': body.length };
const server = require('node:http').createServer((_request, response) =>
  response.writeHead(200, headers).end(body),
);
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
