// Loaded into the command under test. Its last line of output is then its peak resident size, in kilobytes.
if (require('node:worker_threads').isMainThread)
  process.on('exit', () => console.log(process.resourceUsage().maxRSS));
