import type { Settings } from '../config/settings';
import type { PlainReader } from './plain-reader';

/** Loads the driver on demand, since a command may get by without the database. */
export async function openReader(settings: Settings): Promise<PlainReader | null> {
  return (await import('./plain-reader')).PlainReader.open(settings);
}
