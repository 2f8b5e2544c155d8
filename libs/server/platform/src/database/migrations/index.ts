import { Catalog } from './0001-catalog';
import { Access } from './0002-access';
import { Findings } from './0003-findings';

/** The schema's one history. Add to the end; never edit a migration that has been released. */
export const MIGRATIONS = [Catalog, Access, Findings];
