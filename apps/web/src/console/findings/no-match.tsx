import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { PageLink } from '../../shared/links';
import { Empty } from '../../shared/states';

/** For an empty list: either its filters are too narrow, or there is nothing to list. */
export function NoMatch({ filters, nouns }: { filters: object; nouns: string }): ReactNode {
  const { pathname } = useLocation();
  return Object.values(filters).some((value) => value !== undefined) ? (
    <Empty
      icon={SearchX}
      title={`No ${nouns} pass these filters`}
      action={<PageLink to={pathname}>Clear the filters</PageLink>}
    >
      The search takes any words. An asset or a tag needs its whole name.
    </Empty>
  ) : (
    <Empty title={`There are no ${nouns}`} action={<PageLink to="/import">Go to Import</PageLink>}>
      They come from your scanners’ reports.
    </Empty>
  );
}
