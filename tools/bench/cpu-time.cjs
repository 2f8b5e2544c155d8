// Loaded into the server under test. As it ends, it writes the CPU seconds of all its threads to a file.
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    require('node:fs').writeFileSync(process.env.BENCH_CPU_FILE, String((user + system) / 1e6));
  });
}
