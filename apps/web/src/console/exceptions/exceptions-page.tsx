import { Button } from '@mantine/core';
import { ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { AskFirst } from '../../shared/ask-first';
import { day, someOf } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, client, type Schemas, withQuery } from '../api';
import { describeTerm } from '../findings/finding-words';
import { useSession } from '../session';
import { VexPanel } from './vex-panel';

export default function ExceptionsPage(): ReactNode {
  const list = api.useQuery('get', '/api/exceptions');
  return (
    <Page
      title="Exceptions"
      about="Decisions that cover many findings at once."
      actions={['accepted', 'dismissed'].map((state) => (
        <Button key={state} variant="default" component={Link} to={`/findings?state=${state}`}>
          All {state} findings
        </Button>
      ))}
    >
      <Panel
        title="Across a tag"
        hint="Each covers one check on every asset that has the tag, now or later."
        flush
      >
        <Loaded query={list}>
          {({ exceptions }) =>
            exceptions.length === 0 ? (
              <Empty icon={ShieldOff} title="No exceptions yet">
                When an admin accepts or dismisses a finding on a tagged asset, “Applies to” offers to do so
                for every asset with that tag.
              </Empty>
            ) : (
              <Rows
                label="Exceptions"
                rows={exceptions}
                keyOf={({ id }) => id}
                columns={[
                  ['Number', ({ id }) => id],
                  ['Tag', ({ tag }) => tag],
                  ['Check', (exception) => <Check exception={exception} />],
                  [
                    'Decision',
                    ({ decision }) => (
                      <>
                        {describeTerm(decision)}
                        <Note>{decision.reason}</Note>
                      </>
                    ),
                  ],
                  ['Made', ({ decision }) => day(decision.decidedAt)],
                  ['Actions', (exception) => <End exception={exception} />, 'right'],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
      <VexPanel />
    </Page>
  );
}

function Check({ exception: { tag, rules } }: { exception: Schemas['Exception'] }): ReactNode {
  return (
    <PageLink to={withQuery('/findings', { state: 'all', tag, q: rules[0]?.rule })}>
      {someOf(rules.map(({ scanner, rule }) => `${scanner} ${rule}`))}
    </PageLink>
  );
}

function End({ exception: { id, tag } }: { exception: Schemas['Exception'] }): ReactNode {
  return (
    useSession().can('admin') && (
      <AskFirst
        action="End"
        question={`End exception ${id}?`}
        onConfirm={() => client.DELETE('/api/exceptions/{id}', { params: { path: { id } } })}
      >
        The findings that it covers on assets tagged {tag} open again.
      </AskFirst>
    )
  );
}
