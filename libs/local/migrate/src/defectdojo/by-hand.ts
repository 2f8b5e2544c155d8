import { asText, asTexts } from '@trisage/text-streams';
import { amended, type Identify, readGeneric } from './fields';
import { readOnSite } from './of-sites';

const LONGEST_TEXT = 20_000;

/** As a person would enter it. `withTexts` keeps its description and the steps to reproduce it. */
export function byHand(withTexts: boolean): Identify {
  return async (item, endpoint) => {
    const titled = { ...item, title: asText(item['title']) ?? `Finding ${asText(item['id'])}` };
    const onSite = await readOnSite(titled, endpoint, null);
    const read = onSite.finding ? onSite : await readGeneric(titled, { endpoints: [endpoint] });
    const textOf = (...names: string[]): string | null =>
      (withTexts &&
        asText(
          asTexts(names.map((name) => item[name]))
            .join('\n\n')
            .slice(0, LONGEST_TEXT),
        )) ||
      null;
    const file = asText(item['file_path']) && asTexts([item['file_path'], item['line']]).join(':');
    return amended(read, {
      location: (read.finding?.location || (asText(item['component_name']) ?? file ?? '')).slice(0, 500),
      description: textOf('description', 'impact'),
      evidence: textOf('steps_to_reproduce'),
    });
  };
}
