import { TagsInput, type TagsInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api';

export const USER_ROLES = [
  { value: 'read', label: 'Read: look, export and ask' },
  { value: 'triage', label: 'Triage: also work on findings' },
  { value: 'admin', label: 'Admin: everything, and approve' },
];

export function describeTeams(teams: string[] | null): string {
  return teams?.join(', ') ?? 'All';
}

/** Null is every team. */
export function TeamsInput({
  value,
  onChange,
  ...input
}: Omit<TagsInputProps, 'value' | 'onChange'> & {
  value: string[] | null;
  onChange(teams: string[] | null): void;
}): ReactNode {
  return (
    <TagsInput
      label="Teams"
      placeholder={value ? undefined : 'All'}
      data={api.useQuery('get', '/api/findings/names').data?.owners}
      comboboxProps={{ zIndex: 400 }}
      // A team's name may hold a comma.
      splitChars={[]}
      value={value ?? []}
      onChange={(teams) => onChange(teams.length > 0 ? teams : null)}
      {...input}
    />
  );
}
