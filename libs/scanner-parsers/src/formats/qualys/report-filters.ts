import type { XmlElement } from '@trisage/text-streams';
import type { Extent } from '../../types';
import { LEVELS } from './definition';

const LIVE_STATES = [/new/i, /active/i, /re-?opened/i];
/** The API's parameters that leave some of a host's detections out. */
const NARROWING =
  /^(?:qids|(?:in|ex)clude_(?:search_list\w*|vuln_type)|detection_\w+_(?:since|before|after)\w*|qds_m(?:in|ax)|filter_superseded_qids)$/i;

/** What a web report's `FILTERS`, or the `PARAM_LIST` that the API echoes, leaves of each asset's detections. */
export function extentOfFilters(list: XmlElement): Extent {
  const extent: Extent = {};
  for (const filter of list.children) {
    const [name, value] = [filter.textOf('NAME', 'KEY') ?? '', filter.textOf('VALUE') ?? ''];
    if (name === 'severities')
      extent.severities = LEVELS.filter((_, level) => level > 0 && isListed(level, value));
    else if (
      /status$/i.test(name)
        ? !LIVE_STATES.every((state) => state.test(value))
        : isNarrowing(filter, name, value)
    )
      extent.isIncomplete = true;
  }
  return !extent.isIncomplete && isListOfChanges(list)
    ? { ...extent, isIncomplete: true, fixed: [] }
    : extent;
}

/** Asked for from some time on, and with what is fixed. It closes only that. */
function isListOfChanges({ children }: XmlElement): boolean {
  const parameter = (key: string): XmlElement | undefined =>
    children.find((one) => one.textOf('KEY') === key);
  return (
    parameter('vm_processed_after') !== undefined && /fixed/i.test(parameter('status')?.textOf('VALUE') ?? '')
  );
}

function isNarrowing(filter: XmlElement, name: string, value: string): boolean {
  return filter.name === 'FILTER' ? name !== 'REMEDIATION' : NARROWING.test(name) && value !== '0';
}

/** In a list such as `1,3-5`. */
function isListed(level: number, list: string): boolean {
  return list.split(',').some((range) => {
    const [from = NaN, to = from] = range.split('-').map(Number);
    return from <= level && level <= to;
  });
}
