// Prints the requests a second that a server answers with 200, going round a list of paths.
const autocannon = require('autocannon');
const { readFileSync } = require('node:fs');

const [url, key, pathsFile, seconds] = process.argv.slice(2);
const paths = JSON.parse(readFileSync(pathsFile, 'utf8'));
const CONNECTIONS = 20;

async function main() {
  let connection = 0;
  const result = await autocannon({
    url,
    connections: CONNECTIONS,
    duration: Number(seconds),
    headers: { authorization: `Bearer ${key}` },
    // Each connection has its own share, built once, so that the client is not what is measured.
    setupClient(client) {
      const own = connection++;
      client.setRequests(paths.filter((_, index) => index % CONNECTIONS === own).map((path) => ({ path })));
    },
  });
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} requests failed.`);
  console.log(JSON.stringify({ perSecond: result.requests.average, requests: result.requests.total }));
}

main();
