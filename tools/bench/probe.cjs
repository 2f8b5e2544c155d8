// Loaded into the server under test. Each message is answered with the peaks since the one before.
const { monitorEventLoopDelay } = require('node:perf_hooks');

if (require('node:worker_threads').isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: 2 });
  delays.enable();
  let peakBytes = 0;
  setInterval(() => (peakBytes = Math.max(peakBytes, process.memoryUsage.rss())), 10).unref();
  process.on('message', () => {
    const { user, system } = process.cpuUsage();
    const cpuSeconds = (user + system) / 1e6;
    process.send({ bytes: process.memoryUsage.rss(), peakBytes, stallMs: delays.max / 1e6, cpuSeconds });
    delays.reset();
    peakBytes = 0;
  });
  process.channel.unref();
}
