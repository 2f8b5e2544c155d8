import { Checkbox, Group, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { announce } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { FormPanel } from './form-panel';

export function Company(): ReactNode {
  return (
    <FormPanel title="Company" about="The name heads your reports.">
      <Loaded query={api.useQuery('get', '/api/config/settings')}>
        {(settings) => <CompanyForm {...settings} />}
      </Loaded>
    </FormPanel>
  );
}

function CompanyForm({
  companyName,
  industry,
  complianceFrameworks: held,
}: Schemas['CurrentSettings']): ReactNode {
  const [complianceFrameworks, setFrameworks] = useState(held);
  const known = api.useQuery('get', '/api/metrics/compliance').data?.frameworks ?? [];
  // The API takes any name for a framework, and one that was set there must not be lost here.
  const offered = [
    ...known,
    ...held.filter((id) => !known.some((one) => one.id === id)).map((id) => ({ id, name: id })),
  ];
  return (
    <Form
      action="Save"
      onSubmit={async ({ text }) => {
        await client.POST('/api/config/settings', {
          body: { companyName: text('companyName'), industry: text('industry'), complianceFrameworks },
        });
        announce('Saved.');
      }}
    >
      {(field) => (
        <>
          <TextInput label="Company name" defaultValue={companyName ?? ''} {...field('companyName')} />
          <TextInput label="Industry" defaultValue={industry ?? ''} {...field('industry')} />
          <Checkbox.Group
            label="Frameworks"
            description="The compliance report covers these, or all if none is ticked."
            value={complianceFrameworks}
            onChange={setFrameworks}
          >
            <Group mt="xs" gap="10px 20px">
              {offered.map(({ id, name }) => (
                <Checkbox key={id} value={id} label={name} />
              ))}
            </Group>
          </Checkbox.Group>
        </>
      )}
    </Form>
  );
}
