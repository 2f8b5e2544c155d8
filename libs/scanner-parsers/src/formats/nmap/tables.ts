import type { XmlElement } from '@trisage/text-streams';

/** Every table of a script's structured output, at any depth. */
export function tablesIn(parent: XmlElement): XmlElement[] {
  return parent.childrenNamed('table').flatMap((table) => [table, ...tablesIn(table)]);
}

/** The values under a key, which holds one value or a table of them. */
export function valuesOf(table: XmlElement, key: string): string[] {
  const entry = table.children.find((child) => child.rawAttributes['key'] === key);
  const text = entry?.text();
  return text ? [text] : (entry?.textsOf('elem') ?? []);
}

export function valueOf(table: XmlElement, key: string): string | null {
  return valuesOf(table, key)[0] ?? null;
}
