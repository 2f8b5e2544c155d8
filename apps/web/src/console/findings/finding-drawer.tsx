import { Code, Drawer, Group, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { BandBadge } from '../../shared/band';
import { day, dayAndTime } from '../../shared/format';
import { LayersChart } from '../../shared/layers-chart';
import { Facts, Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { useDrawer } from '../../shared/url-state';
import { api, type Schemas } from '../api';
import { AssetLink, CveLink } from '../cells';
import { useMappings } from '../import/use-mappings';
import { FindingRequests } from '../requests/finding-requests';
import { FindingTicket } from '../tickets/ticket-state';
import { CHANGE_NAMES } from './change-names';
import { Comments } from './comments';
import { FindingStatus } from './finding-columns';
import {
  describeDecision,
  describeDetection,
  describeOverride,
  describeSuppression,
  placeOf,
} from './finding-words';
import { HandlingButtons } from './handling-buttons';
import { ManualButtons } from './manual-buttons';
import { OverrideButton } from './override-dialog';

type Finding = Schemas['FindingDetail'];

/** Shows the finding that the address names. */
export function FindingDrawer(): ReactNode {
  const drawer = useDrawer('finding');
  const id = Number(drawer.value);
  const [hasDialog, setHasDialog] = useState(false);
  const detail = api.useQuery('get', '/api/findings/{id}', { params: { path: { id } } }, { enabled: id > 0 });
  if (!(id > 0)) return null;
  return (
    <Drawer opened size={640} title={`Finding ${id}`} closeOnEscape={!hasDialog} onClose={drawer.close}>
      <Loaded query={detail} rows={10}>
        {(finding) => (
          <Stack gap="sm">
            <Title order={2} fz="lg">
              {finding.title}
            </Title>
            <Group gap="xs">
              <BandBadge band={finding.band} score={finding.score} />
              <FindingStatus finding={finding} />
              <Group gap="xs" ml="auto">
                <HandlingButtons ids={[id]} finding={finding} onDialog={setHasDialog} />
                <OverrideButton finding={finding} onDialog={setHasDialog} />
                <ManualButtons finding={finding} onDialog={setHasDialog} onDeleted={drawer.close} />
              </Group>
            </Group>
            <Panel>
              <FindingFacts finding={finding} />
            </Panel>
            <FindingRequests findingId={id} />
            <Panel title="Why this score">
              <LayersChart layers={finding.layers} band={finding.band} />
              <Text size="sm" mt="sm">
                {finding.reasoning}
              </Text>
            </Panel>
            <ScannerWords finding={finding} />
            <Comments key={id} id={id} />
            <Panel title="History">
              <Stack gap={6}>
                {finding.history.map(({ type, at, reason }, index) => (
                  <Text size="sm" key={index}>
                    {day(at)} <b>{CHANGE_NAMES[type]}.</b> {reason}
                  </Text>
                ))}
              </Stack>
            </Panel>
          </Stack>
        )}
      </Loaded>
    </Drawer>
  );
}

function FindingFacts({ finding }: { finding: Finding }): ReactNode {
  const { cveIds, dueAt, ticket, manual, mappingIds } = finding;
  const mapped = useMappings({ enabled: mappingIds.length > 0 }).mappings.filter(({ id }) =>
    mappingIds.includes(id),
  );
  const scanners = finding.scanners.flatMap((one) =>
    one === 'csv' && mapped.length > 0 ? mapped.map(({ name }) => `${name} (CSV)`) : one,
  );
  const seen = manual
    ? `${day(finding.firstSeen)}, entered by hand by ${manual.enteredBy}`
    : `${day(finding.firstSeen)} to ${day(finding.lastSeen)} by ${scanners.join(', ')}`;
  return (
    <Facts
      rows={[
        ['Fix', finding.fix ?? 'None is known'],
        ['Asset', <AssetLink id={finding.assetId} name={finding.asset} />],
        ['Location', placeOf(finding)],
        ['Installed', finding.installedVersion],
        [
          'CVEs',
          cveIds.length > 0 && (
            <Group gap="0 10px" mah={110} style={{ overflowY: 'auto' }}>
              {cveIds.map((id) => (
                <CveLink key={id} id={id} />
              ))}
            </Group>
          ),
        ],
        ['Deadline', dueAt && `${dayAndTime(dueAt)}. ${finding.dueRule ?? ''}`],
        ['Override', finding.override && describeOverride(finding.override)],
        ['Missed', finding.breaches.map((breach) => day(breach.dueAt)).join(', ')],
        ['Owner', finding.owner ?? 'Nobody'],
        ['Assignee', finding.assignee !== finding.owner && finding.assignee],
        ['Ticket', ticket && <FindingTicket findingId={finding.id} ticket={ticket} />],
        ['Decision', describeDecision(finding)],
        [
          'Approval',
          finding.decision?.approvedBy &&
            `Asked for by ${finding.decision.decidedBy}, approved by ${finding.decision.approvedBy}`,
        ],
        ['The report says', describeSuppression(finding)],
        ['Kept open', finding.keptOpenBecause],
        [
          'To close it',
          finding.state === 'open' &&
            mapped.length > 0 &&
            'Import its CSV file again, with a status in its row that means fixed.',
        ],
        ['Evidence', describeDetection(finding)],
        ['Seen', `${seen}, ${finding.severity === 'unknown' ? 'not rated' : `rated ${finding.severity}`}`],
      ]}
    />
  );
}

function ScannerWords({ finding: { reports, manual } }: { finding: Finding }): ReactNode {
  return reports
    .filter(({ description, evidence, path }) => description ?? evidence ?? path)
    .map(({ rule, path, description, evidence }, index) => (
      <Panel
        key={index}
        title={manual ? `What ${manual.enteredBy} entered` : `What the scanner said (${rule})`}
      >
        <Stack gap="xs">
          {path && <Code>{path}</Code>}
          {description && (
            <Text size="sm" className="scanner-text" tabIndex={0}>
              {description}
            </Text>
          )}
          {evidence && (
            <Code block className="scanner-text" tabIndex={0}>
              {evidence}
            </Code>
          )}
        </Stack>
      </Panel>
    ));
}
