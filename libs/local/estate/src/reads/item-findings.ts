import {
  type Finding,
  heldObservationIds,
  identityOf,
  type Observation,
  type Scan,
} from '@trisage/finding-model';

/** Tells which finding an item of a stored report is part of now. */
export function findingsOfItems(
  findings: readonly Finding[],
): (scan: Scan & { assetId: number }, observation: Observation) => Finding | undefined {
  const byKey = new Map<string, Finding>();
  for (const finding of findings) {
    const { assetId, history } = finding;
    const keys = [
      ...heldObservationIds(history).map(String),
      ...history.trails.flatMap((trail) => [
        identityOf(trail, history.location, trail.rule),
        `\0${trail.rule}`,
      ]),
    ];
    for (const key of keys) byKey.set(`${assetId} ${key}`, finding);
  }
  // The rule alone serves for a statement about the whole asset, and for a file that has since moved.
  return (scan, { id, location, flaw: { rule } }) =>
    [id, identityOf(scan, location, rule), `\0${rule}`]
      .map((key) => byKey.get(`${scan.assetId} ${key}`))
      .find(Boolean);
}
