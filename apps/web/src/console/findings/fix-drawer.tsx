import { Button, Drawer, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { BandBadge } from '../../shared/band';
import { percent, plural } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Facts, Panel } from '../../shared/page';
import { useUrlState } from '../../shared/url-state';
import { type Schemas, withQuery } from '../api';
import { CveLink, Deadline, Detail } from '../cells';
import { ShortList } from '../short-list';
import { HandlingButtons } from './handling-buttons';

export function FixDrawer({ fix, onClose }: { fix: Schemas['Fix']; onClose(): void }): ReactNode {
  const url = useUrlState();
  const [hasDialog, setHasDialog] = useState(false);
  const cveIds = [...new Set([...(fix.worstCve ? [fix.worstCve] : []), ...fix.cveIds])];
  const openWorst = (): void => url.set({ fix: null, finding: fix.worstFindingId, page: url.page });
  return (
    <Drawer
      opened
      size={640}
      title={`One fix for ${plural(fix.findings, 'finding')}`}
      closeOnEscape={!hasDialog}
      onClose={onClose}
    >
      <Stack gap="sm">
        <Text fw={600} className="scanner-text" tabIndex={0}>
          {fix.action}
        </Text>
        {fix.detail && (
          <Text size="sm" className="scanner-text" tabIndex={0}>
            {fix.detail}
          </Text>
        )}
        <Group gap="xs">
          <BandBadge band={fix.band} score={fix.score} />
          <Deadline dueAt={fix.dueAt} rule="The earliest of its findings’ deadlines." />
          <Group gap="xs" ml="auto">
            <HandlingButtons ids={fix.findingIds} onDialog={setHasDialog} onDone={onClose} />
          </Group>
        </Group>
        <Panel>
          <Facts
            rows={[
              ['Why', fix.why],
              ['Removes', `${percent(fix.riskShare)} of the risk in this list`],
              [
                'Worst finding',
                <>
                  {fix.title}{' '}
                  <Button size="compact-xs" variant="light" onClick={openWorst}>
                    Why it scores {fix.score}
                  </Button>
                </>,
              ],
              [
                'Parts',
                fix.parts.length > 0 && (
                  <ShortList items={fix.parts} shown={10}>
                    {({ name, fixedVersion, findings }) => (
                      <>
                        {name}
                        <Detail>{`${fixedVersion ? `Fixed in ${fixedVersion}; ` : ''}${plural(findings, 'finding')}`}</Detail>
                      </>
                    )}
                  </ShortList>
                ),
              ],
              ['With', fix.owners.join(', ') || 'Nobody'],
              [
                'Assets',
                <ShortList items={fix.assets} shown={10}>
                  {(asset) => <PageLink to={withQuery('/findings', { asset })}>{asset}</PageLink>}
                </ShortList>,
              ],
              [
                'CVEs',
                fix.cveIds.length > 0 && (
                  <ShortList items={cveIds} shown={10}>
                    {(id) => <CveLink id={id} />}
                  </ShortList>
                ),
              ],
            ]}
          />
        </Panel>
      </Stack>
    </Drawer>
  );
}
