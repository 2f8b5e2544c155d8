import type { Reader } from '@trisage/server/platform';

/** What the readers query. `Estate.read` makes one for a scope, and nothing else reaches the tables. */
export type EstateSource = Reader;
