import { distinct } from '@trisage/collections';
import { mergeReferences, type Reference } from '@trisage/cve-model';
import { asText, asTexts, type JsonObject } from '@trisage/text-streams';

// References are shown as links, so a `javascript:` one must not get through.
const LINKABLE = /^(https?|ftp):\/\//i;

/** One reference per URL, with the tags of all its mentions. A tag that `spell` does not know is dropped. */
export function readReferences(
  mentions: JsonObject[],
  spell: (tag: string) => string | undefined = (tag) => tag,
): Reference[] {
  const references = mentions.flatMap((mention) => {
    const url = asText(mention['url']);
    const tags = distinct(asTexts(mention['tags']).flatMap((tag) => spell(tag) ?? []));
    return url && LINKABLE.test(url) ? { url, tags } : [];
  });
  return mergeReferences(references);
}
