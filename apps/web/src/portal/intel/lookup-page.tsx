import { Button, Group, TextInput } from '@mantine/core';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Empty } from '../../shared/states';
import { Found } from './found-cve';

export function LookupPage(): ReactNode {
  const id = useParams()['id']?.toUpperCase();
  const navigate = useNavigate();
  const [typed, setTyped] = useState('');
  const search = (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        void navigate(`/lookup/${encodeURIComponent(typed.trim().replace(/^(?=\d)/, 'CVE-'))}`);
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <TextInput
          aria-label="CVE id"
          placeholder={id ? 'Another CVE' : 'CVE-2021-44228'}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          autoFocus={!id}
          required
        />
        <Button type="submit" flex="none">
          Look up
        </Button>
      </Group>
    </form>
  );
  return id ? (
    <Page title={id} actions={search}>
      <Found id={id} />
    </Page>
  ) : (
    <Page title="CVE lookup">
      <Panel>
        <Empty icon={Search} title="See a CVE’s score, and why it has it" action={search}>
          Enter its id, or pick one from{' '}
          <PageLink to="/" underline="always">
            the board
          </PageLink>
          .
        </Empty>
      </Panel>
    </Page>
  );
}
