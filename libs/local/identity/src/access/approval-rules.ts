import { queryOne, type Sql } from '@trisage/server/platform';
import { type Band, reaches } from '@trisage/tris-scoring';
import { type Caller, holds } from './caller';

/** The settings that say what needs a second person. */
export interface ApprovalRules {
  /** A dismissal in this band or a higher one needs approval. */
  approvalFromBand: Band;
  /** Null sets no limit. */
  longestAcceptanceDays: number | null;
  /** Tokens that have no team must ask too. */
  approvalBindsAllTokens: boolean;
}

export const DEFAULT_APPROVAL_RULES: ApprovalRules = {
  approvalFromBand: 'ATTEND',
  longestAcceptanceDays: null,
  approvalBindsAllTokens: false,
};

export async function readApprovalRules(sql: Sql): Promise<ApprovalRules> {
  const { preferences } = await queryOne<{ preferences: object }>(
    sql,
    'SELECT preferences FROM local_install',
  );
  return { ...DEFAULT_APPROVAL_RULES, ...preferences };
}

/** Whether the caller's acceptances, and its dismissals of what is urgent, become requests. */
export function mustAsk(caller: Caller, rules: ApprovalRules): boolean {
  if (holds(caller, 'admin')) return false;
  return caller.isUser === true || caller.scope !== 'everything' || rules.approvalBindsAllTokens;
}

export function mustAskToDismiss(caller: Caller, rules: ApprovalRules, band: Band): boolean {
  return mustAsk(caller, rules) && reaches(band, rules.approvalFromBand);
}
