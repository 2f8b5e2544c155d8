import { Catalog } from './0001-catalog';
import { Access } from './0002-access';
import { Findings } from './0003-findings';
import { Threats } from './0004-threats';

/** The schema's one history. Add to the end; never edit a migration that has been released. */
export const MIGRATIONS = [Catalog, Access, Findings, Threats];
