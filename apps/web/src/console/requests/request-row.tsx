import { Box, Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { BandBadge } from '../../shared/band';
import { FormDialog } from '../../shared/form-dialog';
import { day, plural, words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Note, Status } from '../../shared/status';
import { client, type Schemas } from '../api';
import { Detail } from '../cells';
import { FindingTitle } from '../findings/finding-title';
import { useSession } from '../session';

type Request = Schemas['ExceptionRequest'];
type Verdict = Schemas['VerdictBody']['decision'];

const TONES = { pending: 'waiting', approved: 'good', rejected: 'bad' } as const;

/** Who asked for what and why, and what became of it. */
export function RequestStory({ request }: { request: Request }): ReactNode {
  const { state, summary, change, requestedBy, requestedAt, decidedBy, decidedAt, comment } = request;
  return (
    <Stack gap={2} style={{ overflowWrap: 'anywhere' }}>
      <Group gap="xs">
        <Status tone={TONES[state]}>{words(state)}</Status>
        <Text size="sm">
          <b>{requestedBy}</b> asked on {day(requestedAt)} to {summary}.
        </Text>
      </Group>
      {change.reason && <Text size="sm">“{change.reason}”</Text>}
      {decidedBy && (
        <Note>{`${words(state)} by ${decidedBy} on ${day(decidedAt)}${comment ? `: ${comment}` : '.'}`}</Note>
      )}
    </Stack>
  );
}

export function RequestRow({ request }: { request: Request }): ReactNode {
  const { findings, findingIds, state, mayApprove } = request;
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  const mayDecide = useSession().can('admin') && state === 'pending';
  const others = findingIds.length - findings.length;
  return (
    <Group className="row" gap="md" align="flex-start">
      <Box flex="1 1 320px" miw={0}>
        <RequestStory request={request} />
      </Box>
      <Stack flex="1 1 320px" miw={0} gap={6}>
        {findings.map(({ id, title, asset, owner, band, score }) => (
          <Group key={id} gap="sm" wrap="nowrap">
            <BandBadge band={band} score={score} />
            <Box miw={0}>
              <FindingTitle id={id}>{title}</FindingTitle>
              <Detail>{`${asset} · ${owner ?? 'no owner'}`}</Detail>
            </Box>
          </Group>
        ))}
        {others > 0 && <Note>and {plural(others, 'other')}, none of which scores higher</Note>}
      </Stack>
      {mayDecide && (
        <Group gap="xs" w={170} justify="flex-end">
          {mayApprove && (
            <Button size="xs" onClick={() => setVerdict('approve')}>
              Approve
            </Button>
          )}
          <Button size="xs" variant="default" onClick={() => setVerdict('reject')}>
            Reject
          </Button>
          {!mayApprove && <Note>Another admin must approve your own request.</Note>}
        </Group>
      )}
      {verdict && <VerdictDialog request={request} decision={verdict} onClose={() => setVerdict(null)} />}
    </Group>
  );
}

function VerdictDialog({
  request,
  decision,
  onClose,
}: {
  request: Request;
  decision: Verdict;
  onClose(): void;
}): ReactNode {
  const { id, findingIds } = request;
  return (
    <FormDialog
      title={`${words(decision)}: ${plural(findingIds.length, 'finding')}`}
      action={words(decision)}
      onClose={onClose}
      onSubmit={async ({ text }) => {
        const body = { decision, comment: text('comment') ?? undefined };
        const { data } = await client.POST('/api/requests/{id}', { params: { path: { id } }, body });
        announce(`The request is ${data?.state}.`);
      }}
    >
      {(field) => (
        <>
          <RequestStory request={request} />
          <Textarea label="Comment" data-autofocus {...field('comment')} />
        </>
      )}
    </FormDialog>
  );
}
