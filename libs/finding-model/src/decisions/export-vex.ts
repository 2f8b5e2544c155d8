import type { Justification } from '@trisage/scanner-parsers';
import type { Asset } from '../assets/asset';
import type { Finding } from '../findings/finding';
import { isAdvisory } from '../findings/finding-index';
import { productOf } from './vex-products';

export interface OpenVexStatement {
  vulnerability: { name: string };
  products: { '@id': string; subcomponents: { '@id': string }[] }[];
  status: 'not_affected' | 'affected';
  timestamp: string;
  justification?: Justification;
  impact_statement?: string;
  action_statement?: string;
}

/** A dismissal is `not_affected`, and an accepted risk `affected`. A finding with no public id has no statement. */
export function vexStatementsOf(finding: Finding, asset: Asset): OpenVexStatement[] {
  const { decision } = finding.handling;
  if (!decision) return [];
  const { details } = finding;
  const { id, subcomponents } = productOf(asset, finding);
  const until = decision.expiresAt ? ` until ${decision.expiresAt.slice(0, 10)}` : '';
  const verdict =
    decision.state === 'accepted'
      ? { status: 'affected' as const, action_statement: `Risk accepted${until}: ${decision.reason}` }
      : {
          status: 'not_affected' as const,
          justification: decision.justification ?? undefined,
          impact_statement: decision.reason,
        };
  const advisoryIds = isAdvisory(details) ? [details.rule] : details.aliases.slice(0, 1);
  return (details.cveIds.length > 0 ? details.cveIds : advisoryIds).map((name) => ({
    vulnerability: { name },
    products: [{ '@id': id, subcomponents: subcomponents.map((component) => ({ '@id': component })) }],
    timestamp: decision.decidedAt,
    ...verdict,
  }));
}
