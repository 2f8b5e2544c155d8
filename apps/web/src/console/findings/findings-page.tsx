import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { words } from '../../shared/format';
import { Page } from '../../shared/page';
import { useUrlState } from '../../shared/url-state';
import { withQuery } from '../api';
import { ExportButtons } from '../download-button';
import { ChoiceFilter } from '../filters';
import { FindingFilters, useOpenFilters } from './finding-filters';
import { FindingsTable } from './findings-table';
import { AddFindingButton } from './manual-dialog';
import { NoMatch } from './no-match';

const STATES = ['fixed', 'accepted', 'dismissed', 'retired', 'all'] as const;
const STATE_CHOICES = { '': 'Open', ...Object.fromEntries(STATES.map((state) => [state, words(state)])) };

export default function FindingsPage(): ReactNode {
  const filters = { ...useOpenFilters(), state: useUrlState().oneOf('state', STATES) };
  const {
    page: _page,
    state: _state,
    ...shared
  } = Object.fromEntries(new URLSearchParams(useLocation().search));
  const actions = (
    <>
      <AddFindingButton />
      <Button variant="default" component={Link} to={withQuery('/fixes', shared)}>
        Group by fix
      </Button>
      <ExportButtons dataset="findings" filters={filters} />
    </>
  );
  return (
    <Page
      title="Findings"
      about="The highest score first. Open one to see how its score adds up."
      actions={actions}
    >
      <FindingFilters>
        <ChoiceFilter name="state" label="State" choices={STATE_CHOICES} />
      </FindingFilters>
      <FindingsTable
        filters={filters}
        empty={<NoMatch filters={filters} nouns={filters.state ? 'findings' : 'open findings'} />}
      />
    </Page>
  );
}
