const MOST_REMEMBERED = 20_000;

/** An estate repeats a few names and versions on every asset. Callers share the results, and must not change them. */
export function memoised<Texts extends (string | null)[], Result>(
  work: (...texts: Texts) => Result,
): (...texts: Texts) => Result {
  const results = new Map<string, Result>();
  return (...texts) => {
    const key = texts.join('\0');
    if (!results.has(key)) {
      if (results.size >= MOST_REMEMBERED) results.clear();
      results.set(key, work(...texts));
    }
    return results.get(key) as Result;
  };
}
