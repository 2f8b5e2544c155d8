import type { Reference } from '@trisage/cve-model';
import { asText, asTexts } from '@trisage/text-streams';

// References are shown as links, so a `javascript:` one must not get through.
const LINKABLE = /^(https?|ftp):\/\//i;

/** One reference per URL, with the tags of all its mentions. A tag that `spell` does not know is dropped. */
export function mergeReferences(
  mentions: Record<string, unknown>[],
  spell: (tag: string) => string | undefined = (tag) => tag,
): Reference[] {
  const byUrl = new Map<string, Reference>();
  for (const mention of mentions) {
    const url = asText(mention['url']);
    if (!url || !LINKABLE.test(url)) continue;
    let reference = byUrl.get(url);
    if (!reference) byUrl.set(url, (reference = { url, tags: [] }));
    for (const given of asTexts(mention['tags'])) {
      const tag = spell(given);
      if (tag && !reference.tags.includes(tag)) reference.tags.push(tag);
    }
  }
  return [...byUrl.values()];
}
