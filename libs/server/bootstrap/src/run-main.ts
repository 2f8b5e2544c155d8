/**
 * Runs a program's whole work, which reports its own failures. Node exits with 0 once nothing is left to wait for,
 * even if a promise never settled, and with 1 on an uncaught error. Both are failures, which here exit with 2.
 */
export function runMain(work: () => Promise<void>): void {
  const failUnfinished = (): void => {
    process.stderr.write('trisage: it ended before its work was done.\n');
    process.exitCode = 2;
  };
  process.once('exit', failUnfinished);
  void work().then(() => process.off('exit', failUnfinished));
}
