import { distinct } from '@trisage/collections';
import type { Assessment, ControlEvidence } from '@trisage/local/metrics';
import { column, note, subheading, table } from '../document/blocks';
import type { Cell, Section } from '../document/document';

const VERDICTS: Readonly<Record<ControlEvidence['status'], Cell>> = {
  met: { text: 'Met', tone: 'good' },
  not_met: { text: 'Not met', tone: 'ACT' },
  no_data: { text: 'No data', tone: 'MONITOR' },
};

/** `isNarrowed` when the report has a filter that an assessment does not take. */
export function controlsSection(assessments: readonly Assessment[], isNarrowed: boolean): Section {
  return {
    heading: 'Evidence for controls',
    blocks: [
      note(assessments[0]?.notice ?? null, isNarrowed && 'This section covers every owner and band.'),
      ...assessments.flatMap(({ name, controls }) => [
        subheading(name),
        ...table<ControlEvidence>(
          controls,
          [
            column('Control', 3, ({ id, title }) => ({ text: id, details: [title] })),
            column('Status', 1, ({ status }) => VERDICTS[status]),
            column('Evidence', 6, ({ evidence }) => distinct(evidence.map(({ detail }) => detail)).join(' ')),
          ],
          { empty: 'It has no control that scans bear on.' },
        ),
      ]),
    ],
  };
}
