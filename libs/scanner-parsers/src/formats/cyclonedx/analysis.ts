import { asTexts, at } from '@trisage/text-streams';
import type { StatedSuppression } from '../../common/report-suppression';
import { label } from '../../common/texts';

const DISMISSALS = ['not_affected', 'false_positive'];
const ACCEPTANCES = ['will_not_fix', 'can_not_fix'];

const stateOf = (analysis: unknown): string => label(at(analysis, 'state'))?.toLowerCase() ?? '';

export function isResolved(analysis: unknown): boolean {
  return stateOf(analysis).startsWith('resolved');
}

export function suppressionOf(analysis: unknown): StatedSuppression | null {
  const state = stateOf(analysis);
  const justification = label(at(analysis, 'justification'));
  const reason = label(at(analysis, 'detail'));
  if (DISMISSALS.includes(state))
    return {
      called: inWords(state),
      state: 'dismissed',
      justification,
      reason: reason ?? (justification && inWords(justification)),
    };
  // XML calls the list `responses`.
  const responses = asTexts(at(analysis, 'response') ?? at(analysis, 'responses')).map((word) =>
    word.toLowerCase(),
  );
  const response = responses.find((word) => ACCEPTANCES.includes(word));
  return response ? { called: inWords(response), state: 'accepted', reason } : null;
}

function inWords(term: string): string {
  return term.replaceAll('_', ' ');
}
