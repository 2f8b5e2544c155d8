import { Badge, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { day, words } from '../../shared/format';
import type { Schemas } from '../api';
import { AssetLink, CveLink, Deadline, Detail } from '../cells';
import type { Column } from '../data-table';
import { FindingTitle } from './finding-title';
import { placeOf } from './finding-words';

type Finding = Schemas['Finding'];

export function FindingStatus({ finding: { state, dueAt, dueRule } }: { finding: Finding }): ReactNode {
  if (state === 'open') return <Deadline dueAt={dueAt} rule={dueRule} />;
  return (
    <Badge color={state === 'fixed' ? 'green' : 'gray'} miw="max-content">
      {words(state)}
    </Badge>
  );
}

function DecisionNote({ finding: { state, decision } }: { finding: Finding }): ReactNode {
  if (decision?.state !== state) return null;
  return (
    <>
      {decision.expiresAt && <Detail>{`Until ${day(decision.expiresAt)}`}</Detail>}
      <Detail lines={2}>{decision.reason}</Detail>
    </>
  );
}

export const FINDING_COLUMNS: Column<Finding>[] = [
  {
    name: 'Score',
    width: 110,
    cell: ({ band, score, override }) => (
      <>
        <BandBadge band={band} score={score} />
        {override && <Detail>Overridden</Detail>}
      </>
    ),
  },
  {
    name: 'Finding, and why',
    wide: true,
    cell: ({ id, title, headline, worstCve, cveIds }) => (
      <>
        <FindingTitle id={id}>{title}</FindingTitle>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {worstCve && (
            <>
              <b>
                <CveLink id={worstCve} />
              </b>
              {cveIds.length > 1 && ` +${cveIds.length - 1}`} ·{' '}
            </>
          )}
          {headline}
        </Text>
      </>
    ),
  },
  {
    name: 'Asset',
    width: '19%',
    wide: true,
    cell: (finding) => (
      <>
        <AssetLink id={finding.assetId} name={finding.asset} />
        <Detail>{placeOf(finding)}</Detail>
      </>
    ),
  },
  {
    name: 'Fix',
    width: '19%',
    wide: true,
    cell: ({ fix, fixedVersion }) => (
      <Detail lines={2}>
        {fix && fix === fixedVersion ? `Upgrade to ${fix}` : (fix ?? 'No fix is known')}
      </Detail>
    ),
  },
  {
    name: 'Status',
    width: 150,
    wide: true,
    cell: (finding) => (
      <>
        <FindingStatus finding={finding} />
        <DecisionNote finding={finding} />
        <Detail>{finding.assignee ?? finding.owner ?? 'Unassigned'}</Detail>
        {finding.state === 'open' && finding.suppression && <Detail>Suppressed in its report</Detail>}
      </>
    ),
  },
];
