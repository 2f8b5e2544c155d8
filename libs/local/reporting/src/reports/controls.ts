import type { Assessment, ControlEvidence } from '@trisage/local/metrics';
import { column, note, subheading, table } from '../document/blocks';
import type { RichCell, Section } from '../document/document';

const VERDICTS: Readonly<Record<ControlEvidence['status'], RichCell>> = {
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
        ...table(
          controls.flatMap((control) =>
            control.evidence.map((check, at) => ({ check, control: at === 0 && control })),
          ),
          [
            column('Control', 2.7, ({ control }) =>
              control ? { text: control.id, details: [control.title] } : '',
            ),
            column('Status', 0.9, ({ control }) => (control ? VERDICTS[control.status] : '')),
            column('Check', 0.9, ({ check }) => VERDICTS[check.status].text),
            column('Evidence', 5.5, ({ check }) => check.detail),
          ],
          { empty: 'It has no control that scans bear on.' },
        ),
      ]),
    ],
  };
}
