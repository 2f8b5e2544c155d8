import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { BANDS } from '../../shared/band';
import { Form } from '../../shared/form';
import { announce } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { api, client } from '../api';
import { FormPanel } from './form-panel';

export function Approvals(): ReactNode {
  return (
    <FormPanel
      title="Approvals"
      about="Users below admin, and teams’ tokens, must ask before they accept a risk, lower a band or extend a deadline."
    >
      <Loaded query={api.useQuery('get', '/api/config/settings')}>
        {(settings) => (
          <Form
            action="Save"
            onSubmit={async ({ text }) => {
              const days = text('longestAcceptanceDays');
              const body = {
                approvalFromBand: BANDS.find((band) => band === text('approvalFromBand')),
                longestAcceptanceDays: days === null ? null : Number(days),
                approvalBindsAllTokens: text('approvalBindsAllTokens') !== null,
              };
              await client.POST('/api/config/settings', { body });
              announce('Saved.');
            }}
          >
            {(field) => (
              <>
                <NativeSelect
                  label="A dismissal needs approval from this band up"
                  data={[...BANDS]}
                  defaultValue={settings.approvalFromBand}
                  {...field('approvalFromBand')}
                />
                <TextInput
                  label="Longest acceptance, in days"
                  description="It binds admins too, and does not shorten what is accepted already."
                  placeholder="No limit"
                  type="number"
                  min={1}
                  defaultValue={settings.longestAcceptanceDays ?? ''}
                  {...field('longestAcceptanceDays')}
                />
                <Checkbox
                  label="Triage tokens that have no team must ask too"
                  defaultChecked={settings.approvalBindsAllTokens}
                  {...field('approvalBindsAllTokens')}
                />
              </>
            )}
          </Form>
        )}
      </Loaded>
    </FormPanel>
  );
}
