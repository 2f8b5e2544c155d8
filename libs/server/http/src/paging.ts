import { Input, integer } from './request-fields';

const USUAL_PAGE = 200;
const LARGEST_PAGE = 1_000;

export interface Page {
  limit?: number;
  offset?: number;
}

export class PageQuery implements Page {
  @Input(integer(1, LARGEST_PAGE), { description: `${USUAL_PAGE} by default, ${LARGEST_PAGE} at most.` })
  limit?: number;
  @Input(integer(0)) offset?: number;
}

/** The end of a query, in SQL. */
export function windowOf({ limit = USUAL_PAGE, offset = 0 }: Page): string {
  return `LIMIT ${Math.trunc(limit)} OFFSET ${Math.trunc(offset)}`;
}

/** The same, for a repository. */
export function rangeOf({ limit = USUAL_PAGE, offset = 0 }: Page): { take: number; skip: number } {
  return { take: limit, skip: offset };
}

export function pageOf<T>(items: readonly T[], { limit = USUAL_PAGE, offset = 0 }: Page): T[] {
  return items.slice(offset, offset + limit);
}
