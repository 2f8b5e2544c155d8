import { label } from './texts';

/** Without its version or platform, so that an upgraded tool still closes its own findings. */
export function toolName(value: unknown): string | null {
  const name = label(value)?.toLowerCase();
  return name?.replace(/[ @/-]\(?(?:v|version )?\d+\.\d.*$| \(.*\)$/, '').trim() || null;
}

/** One name for the tools behind a report, whatever their order. */
export function jointToolName(names: Iterable<string | null>): string | null {
  return label([...new Set(names)].filter(Boolean).sort().join('+'));
}
