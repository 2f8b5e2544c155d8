import { groupBy, latestOf, maxBy } from '@trisage/collections';
import { InputError } from '@trisage/text-streams';
import { isJsonWith } from '../files/feed-text';
import { readJsonList } from '../files/json-records';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { attackKnowledge } from './attack-knowledge';
import { type StixObject, toStixObject } from './stix-object';

/** Reads the STIX 2.0 or 2.1 bundle of one ATT&CK domain. */
export const readAttack = knowledgeReader({
  fileName: 'ATT&CK bundle',
  detect: (head) =>
    isJsonWith(head, /"objects"\s*:\s*\[/, /"x[-_]mitre[-_]|"source_name"\s*:\s*"mitre-attack"/),
  async parse(text, tally) {
    const objects: StixObject[] = [];
    await readJsonList(text, 'objects', (entry, place) =>
      tally.take(place, () => objects.push(toStixObject(entry))),
    );
    tally.assertSomeUsed('STIX object');
    const knowledge = attackKnowledge(objects);
    const entries = knowledge.actors.length + knowledge.techniques.length;
    if (entries === 0) throw new InputError('it holds no ATT&CK group or technique');
    // Not every bundle has a release number, but each release changes some object.
    const version = latestOf(objects.map(({ modifiedAt }) => modifiedAt));
    return [{ key: domainOf(objects), version, day: version?.slice(0, 10) ?? null, entries, knowledge }];
  },
});

/** Groups span domains; a technique belongs to one. */
function domainOf(objects: StixObject[]): string {
  const domains = objects.flatMap(({ type, domains }) => (type === 'attack-pattern' ? domains : []));
  const votes = groupBy(domains, (domain) => domain);
  return maxBy(votes, ([, { length }]) => length)?.[0] ?? 'enterprise-attack';
}
