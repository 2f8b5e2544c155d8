import { Box, Progress, Text, Tooltip } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { count, percent, plural, someOf } from '../../shared/format';
import { useDrawer } from '../../shared/url-state';
import type { Schemas } from '../api';
import { CveLink, Detail } from '../cells';
import { RowTitle } from './finding-title';
import { FixDrawer } from './fix-drawer';

export const RISK_HINT =
  'Fixes are ranked by the risk that they remove. A finding that scores 100 is a risk of 100, which halves with every 5 points less, so many minor findings do not outweigh one that is being exploited.';

export function FixTitle({ fix }: { fix: Schemas['Fix'] }): ReactNode {
  const drawer = useDrawer('fix');
  const isNamed = ({ worstFindingId }: Schemas['Fix']): boolean => drawer.value === String(worstFindingId);
  // As it was when opened, since a refresh may put another fix in this row.
  const [shown, setShown] = useState<Schemas['Fix'] | null>(isNamed(fix) ? fix : null);
  const open = (): void => {
    setShown(fix);
    drawer.open(fix.worstFindingId);
  };
  return (
    <>
      <RowTitle lines={2} onClick={open}>
        {fix.action}
      </RowTitle>
      {shown && isNamed(shown) && <FixDrawer fix={shown} onClose={drawer.close} />}
      <Detail lines={2}>{`Closes ${plural(fix.findings, 'finding')} on ${someOf(fix.assets)}`}</Detail>
    </>
  );
}

/** Why it matters: its worst CVE, and what decides its worst finding's score. */
export function FixReason({ fix: { worstCve, why } }: { fix: Schemas['Fix'] }): ReactNode {
  return (
    <Text size="xs" lineClamp={2}>
      {worstCve && <CveLink id={worstCve} />}
      {worstCve && why && ': '}
      {why}
    </Text>
  );
}

export function RiskShare({ fix: { riskShare, riskRemoved, findings } }: { fix: Schemas['Fix'] }): ReactNode {
  return (
    <Tooltip
      label={`A risk of ${count(riskRemoved)} from ${plural(findings, 'finding')}, as a share of the risk of all open findings that this list covers.`}
    >
      <Box w={96}>
        <Text size="xs" c="dimmed" mb={3}>
          <Text span inherit fw={650} c="var(--mantine-color-text)">
            {percent(riskShare)}
          </Text>{' '}
          of risk
        </Text>
        <Progress size={5} color="brand.5" value={riskShare * 100} aria-label="Share of the risk" />
      </Box>
    </Tooltip>
  );
}
