import type { Schemas } from '../api';

/** The most pressing first. */
export const CHANGE_NAMES: Record<Schemas['Change']['type'], string> = {
  entered_kev: 'Entered KEV',
  entered_act: 'Entered ACT',
  reopened: 'Reopened',
  new: 'New',
  overdue: 'Fell due',
  decision_ended: 'Decision ended',
  acceptance_expiring: 'Acceptance expiring',
  rescored: 'Raised to ACT by the new formula',
  overridden: 'Overridden',
  override_ended: 'Override ended',
  fixed: 'Fixed',
  accepted: 'Accepted',
  dismissed: 'Dismissed',
};
