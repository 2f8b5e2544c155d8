import { Box, Group, Text } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { percent, plural } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { api } from '../api';
import { Deadline } from '../cells';
import { FixReason, FixTitle, RISK_HINT, RiskShare } from '../findings/fix-parts';
import { AssignButton } from '../findings/handling-buttons';

export function TopFixes(): ReactNode {
  const plan = api.useQuery('get', '/api/fixes', { params: { query: { limit: 5 } } });
  return (
    <Panel
      title="Fix these first"
      hint={RISK_HINT}
      actions={<PageLink to="/fixes">Whole plan</PageLink>}
      flush
    >
      <Loaded query={plan} rows={7}>
        {({ fixes, total, withoutFix }) =>
          total === 0 ? (
            <Empty icon={CircleCheck} title="There is nothing to fix">
              {withoutFix > 0
                ? `No fix is known for ${plural(withoutFix, 'open finding')}.`
                : 'No finding is open.'}
            </Empty>
          ) : (
            <>
              <Box component="ol" m={0} p={0}>
                {fixes.map((fix) => (
                  <Group component="li" className="row" key={fix.worstFindingId} gap="sm">
                    <Box w={{ sm: 84 }}>
                      <BandBadge band={fix.band} score={fix.score} />
                    </Box>
                    <Box flex="1 1 200px" miw={0}>
                      <FixTitle fix={fix} />
                      <FixReason fix={fix} />
                    </Box>
                    <Box>
                      <RiskShare fix={fix} />
                      <Deadline dueAt={fix.dueAt} rule="The earliest of its findings’ deadlines." />
                    </Box>
                    <AssignButton fix={fix} />
                  </Group>
                ))}
              </Box>
              <Text className="row" size="xs" c="dimmed">
                Together these remove{' '}
                <b>
                  {percent(
                    Math.min(
                      1,
                      fixes.reduce((sum, { riskShare }) => sum + riskShare, 0),
                    ),
                  )}
                </b>{' '}
                of your open risk. The plan has {plural(total, 'fix', 'fixes')}.
              </Text>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
