import { nameKey } from '@trisage/actor-intel';
import { groupBy } from '@trisage/collections';
import { Cached, type Database } from '@trisage/server/platform';
import { readKnowledge } from '../store/knowledge-table';
import { ACTORS_BUILT_FROM, readMark } from '../sync/sync-marks';

/** The names, such as Follina, that a feed states for CVEs. */
export class Nicknames {
  private readonly byName = new Cached<Map<string, { cveId: string }[]>>();

  constructor(private readonly database: Database) {}

  /** Letter case, spaces and punctuation do not matter. */
  async cvesCalled(name: string): Promise<string[]> {
    const byName = await this.byName.get(await readMark(this.database, ACTORS_BUILT_FROM), async () =>
      groupBy(
        (await readKnowledge(this.database, 'ransomware')).flatMap(({ nicknames }) => nicknames ?? []),
        (nickname) => nameKey(nickname.name),
      ),
    );
    return byName.get(nameKey(name))?.map(({ cveId }) => cveId) ?? [];
  }
}
