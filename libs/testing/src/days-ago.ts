/** A time some whole days from a fixed moment of this test run, to the second. */
export function daysAgo(days: number): string {
  return new Date(RUN_STARTED - days * 86_400_000).toISOString();
}

const RUN_STARTED = Math.floor(Date.now() / 1000) * 1000;
