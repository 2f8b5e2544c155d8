import { Alert, Checkbox, Stack, TagsInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { CustomPolicies } from './custom-policies';
import { FormPanel } from './form-panel';

export function SlaPolicies(): ReactNode {
  return (
    <FormPanel
      title="SLA policies"
      about="Where several policies cover an asset, the earliest deadline counts. An asset that none covers goes by the TRIS bands."
    >
      <Loaded query={api.useQuery('get', '/api/config/sla-policies')}>
        {(list) => <PolicyForm {...list} />}
      </Loaded>
    </FormPanel>
  );
}

function PolicyForm({ policies: held, available, warnings }: Schemas['SlaPolicyList']): ReactNode {
  const [policies, setPolicies] = useState(held);
  const isCustom = ({ policy }: Schemas['ChosenPolicy']): boolean => policy === 'custom';
  return (
    <Form
      action="Save and recompute deadlines"
      onSubmit={async () => {
        const { data } = await client.POST('/api/config/sla-policies', { body: { policies } });
        if (data) announce(`Saved. ${plural(data.deadlinesChanged, 'deadline')} changed.`);
      }}
    >
      {() => (
        <>
          {available
            .filter(({ id }) => id !== 'custom')
            .map(({ id, name, summary }) => {
              const chosen = policies.filter(({ policy }) => policy === id).map(({ tag }) => tag);
              const choose = (tags: (string | null)[]): void =>
                setPolicies([
                  ...policies.filter(({ policy }) => policy !== id),
                  ...tags.map((tag) => ({ policy: id, tag })),
                ]);
              return (
                <Stack key={id} gap={6}>
                  <Checkbox
                    label={name}
                    description={summary}
                    checked={chosen.length > 0}
                    onChange={({ target }) => choose(target.checked ? [null] : [])}
                  />
                  {chosen.length > 0 && (
                    <TagsInput
                      size="xs"
                      ml={32}
                      aria-label={`Tags that ${name} covers`}
                      placeholder={
                        chosen.includes(null) ? 'All assets. Type a tag to narrow it' : 'Another tag'
                      }
                      value={chosen.includes(null) ? [] : chosen.filter((tag) => tag !== null)}
                      onChange={(tags) => choose(tags.length > 0 ? tags : [null])}
                    />
                  )}
                </Stack>
              );
            })}
          <CustomPolicies
            policies={policies.filter(isCustom)}
            onChange={(custom) => setPolicies([...policies.filter((choice) => !isCustom(choice)), ...custom])}
          />
          {warnings.map((warning) => (
            <Alert key={warning} color="yellow">
              {warning}
            </Alert>
          ))}
        </>
      )}
    </Form>
  );
}
