import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, day, percent, plural, words } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Facts, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Note, Status, type Tone } from '../../shared/status';
import type { Schemas } from '../api';

type Assessment = Schemas['Assessment'];
type Verdict = Schemas['ControlEvidence']['status'];

const TONES: Record<Verdict, Tone> = { met: 'good', not_met: 'bad', no_data: 'none' };

export function Controls({ name, summary, controls, from, to }: Assessment): ReactNode {
  return (
    <Panel
      flush
      title={name}
      actions={
        <Note>
          {summary.met} met, {summary.notMet} not met, {summary.noData} with no data · {day(from)} to{' '}
          {day(to)}
        </Note>
      }
    >
      {controls.map(({ id, title, status, evidence }) => (
        <Stack key={id} gap={6} px="md" py="sm" style={{ borderTop: '1px solid var(--line)' }}>
          <Group justify="space-between" wrap="nowrap" align="flex-start">
            <Text size="sm" fw={600}>
              {id} · {title}
            </Text>
            <Status tone={TONES[status]}>{words(status)}</Status>
          </Group>
          {evidence.map((check) => (
            <Text key={check.check} size="sm" c="dimmed" maw={900}>
              {evidence.length > 1 && <b>{words(check.status)}: </b>}
              {check.detail}
            </Text>
          ))}
        </Stack>
      ))}
    </Panel>
  );
}

export function ScanCoverage({
  totalAssets,
  unscannedAssets,
  authenticatedCoverage: signedIn,
}: Assessment): ReactNode {
  const { total, assets } = unscannedAssets;
  return (
    <Panel title="Scan coverage">
      <Facts
        rows={[
          [
            'In scope',
            totalAssets > 0 ? (
              plural(totalAssets, 'asset')
            ) : (
              <PageLink to="/import">No assets. Import a report</PageLink>
            ),
          ],
          [
            'Signed-in scans',
            signedIn.hosts === 0
              ? 'No host was scanned in the period'
              : `${count(signedIn.authenticated)} of ${plural(signedIn.hosts, 'host')} (${percent(signedIn.rate)})`,
          ],
          ['Not scanned in the period', total],
        ]}
      />
      <Group gap="2px 12px" mt="xs">
        {assets.map(({ id, name }) => (
          <PageLink key={id} to={`/assets/${id}`} py={2}>
            {name}
          </PageLink>
        ))}
        {total > assets.length && `and ${count(total - assets.length)} more`}
      </Group>
    </Panel>
  );
}

export function Exceptions({ exceptions: { total, findings } }: Assessment): ReactNode {
  return (
    <Panel
      flush={total > 0}
      title="Exceptions in force"
      actions={
        total > findings.length && (
          <Note>
            The {findings.length} highest of {count(total)}
          </Note>
        )
      }
    >
      {total === 0 ? (
        <Text size="sm" c="dimmed">
          No finding stood accepted or dismissed at the end of the period.
        </Text>
      ) : (
        <Rows
          label="Exceptions"
          minWidth={480}
          rows={findings}
          keyOf={({ findingId }) => findingId}
          columns={[
            [
              'Finding',
              ({ title, asset }) => (
                <>
                  {title}
                  <Note>{asset}</Note>
                </>
              ),
            ],
            [
              'Decision',
              ({ state, expiresAt, reason }) => (
                <>
                  {words(state)} {expiresAt && `until ${day(expiresAt)}`}
                  <Note>{reason}</Note>
                </>
              ),
            ],
          ]}
        />
      )}
    </Panel>
  );
}
