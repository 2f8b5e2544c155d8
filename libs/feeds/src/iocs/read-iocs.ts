import { asArray, asObject } from '@trisage/text-streams';
import { isJsonWith } from '../files/feed-text';
import { readJsonRecords } from '../files/json-records';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import type { KnowledgePart } from '../types';
import { toEventPart } from './misp-event';

/** Reads MISP events: one, a list, one per line, or the reply to a search. Each is a part of its own. */
export const readIocs = knowledgeReader({
  fileName: 'MISP event',
  detect: (head) =>
    isJsonWith(head, /"Event"\s*:\s*\{/, /"(info|Attribute|Orgc|threat_level_id)"\s*:/) ||
    isJsonWith(head, /"Attribute"\s*:\s*\[/, /"(to_ids|threat_level_id|info)"\s*:/),
  async parse(text, tally) {
    const parts: KnowledgePart[] = [];
    for await (const records of readJsonRecords(text, tally)) {
      for (const { value, line } of records) {
        const events = asArray(asObject(value)?.['response'] ?? value);
        for (const [index, event] of events.entries()) {
          const place = events.length > 1 ? `event ${index + 1} from line ${line}` : `line ${line}`;
          tally.take(place, () => parts.push(toEventPart(event, place, tally)));
        }
      }
    }
    tally.assertSomeUsed('MISP event');
    return parts;
  },
});
