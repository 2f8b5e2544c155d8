const FEWEST_SUSPICIOUS = 20;

/** So many closures at once more often mean a broken scan than a busy week. */
export function isMassClosure(closed: number, openBefore: number): boolean {
  return closed >= FEWEST_SUSPICIOUS && closed * 2 > openBefore;
}
