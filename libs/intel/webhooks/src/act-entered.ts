import type { BoardNews } from '@trisage/intel/publishing';

export function actEnteredBody({ entered, boardDate }: BoardNews, more: { test?: true } = {}): string {
  return JSON.stringify({ event: 'act.entered', cves: entered, board_date: boardDate, ...more });
}
