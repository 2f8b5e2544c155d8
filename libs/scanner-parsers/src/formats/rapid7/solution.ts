import { detach, type XmlElement } from '@trisage/text-streams';
import { solutionText } from '../../common/texts';

/** One way to fix a flaw. Most are for a platform or a range of versions, which the heading names. */
export interface Advice {
  heading: string | null;
  text: string;
}

const SYSTEMS = /\b(?:Windows|Linux|\w+BSD|Cisco|Solaris|HP-UX|AIX|Irix|OS\/400|OS X)\b/gi;
/** Such as `Apache HTTPD >= 2.2 and < 2.2.8`. */
const RANGE = /^([^<>,]{1,60}?) (?:>=? \S+ and )?< (\d[\w.-]*)$/;

export function adviceIn(solution: XmlElement | null): Advice[] {
  const [list, ...others] = solution?.child('ContainerBlockElement')?.children ?? [];
  if (list?.name !== 'UnorderedList' || others.length > 0)
    return [{ heading: null, text: paragraphsIn(solution) }];
  return list.children.map((item) => {
    const [first, ...rest] = item.children;
    return first?.children.length === 0 && rest.length > 0
      ? { heading: paragraphsIn(first), text: rest.map(paragraphsIn).join('\n') }
      : { heading: null, text: paragraphsIn(item) };
  });
}

/** Leaves out the advice for other systems than the host's, if there is any for that. */
export function solutionOn(os: string | null, all: readonly Advice[]): string | null {
  const systemsOf = ({ heading }: Advice): string[] => heading?.toLowerCase().match(SYSTEMS) ?? [];
  const isOwn = (one: Advice): boolean => systemsOf(one).some((name) => os?.toLowerCase().includes(name));
  const fitting = os === null ? [] : all.filter((one) => isOwn(one) || systemsOf(one).length === 0);
  const shown = fitting.length > 0 ? fitting : all;
  const texts = shown.map((one) =>
    one.heading === null || (shown.length === 1 && isOwn(one)) ? one.text : `${one.heading}: ${one.text}`,
  );
  return solutionText([...upgradeIn(shown), ...texts].join('\n'));
}

function upgradeIn(all: readonly Advice[]): string[] {
  const ranges = all.map(({ heading }) => RANGE.exec(heading ?? '')).filter((range) => range !== null);
  const [product, ...others] = new Set(ranges.map(([, name]) => name));
  const versions = ranges.map(([, , version]) => version).join(' or ');
  return product && others.length === 0 ? [`Upgrade ${product} to ${versions}.`] : [];
}

/** The words of Rapid7's own markup, one line for each paragraph. */
export function paragraphsIn(element: XmlElement | null): string {
  if (!element) return '';
  const own = element.rawText.replace(/\s+/g, ' ').trim() || element.attribute('LinkURL');
  return detach([own, ...element.children.map(paragraphsIn)].filter(Boolean).join('\n'));
}
