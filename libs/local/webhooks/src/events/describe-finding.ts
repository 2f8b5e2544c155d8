import type { FindingView } from '@trisage/finding-model';
import { shortened } from '../destinations/destination';

export function describeFinding({
  band,
  score,
  asset,
  title,
  worstCve,
  dueAt,
  assignee,
}: FindingView): string {
  const facts = [worstCve, dueAt && `due ${dueAt.slice(0, 10)}`, assignee].filter(Boolean).join(', ');
  return `${band} ${score}, ${shortened(asset, 80)}: ${shortened(title, 100)}${facts && ` (${facts})`}`;
}
