import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Page, Panel } from '../../shared/page';
import { Failure } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { ReportDrop } from '../import/report-drop';
import { useUploads } from '../import/use-uploads';
import { type Choices, saveChoices } from './choices';
import { AccessStep, ModelStep, SyncProgress } from './steps';

/** All steps are on one screen and each has a default, so that one click finishes it. */
export function Wizard({ settings }: { settings: Schemas['CurrentSettings'] }): ReactNode {
  const [choices, setChoices] = useState<Choices>({
    companyName: settings.companyName ?? '',
    accessToken: null,
    aiProvider: settings.aiProvider,
    aiUrl: settings.aiUrl ?? '',
    aiApiKey: '',
  });
  const choose = (changes: Partial<Choices>): void => setChoices({ ...choices, ...changes });
  const uploads = useUploads();
  const skipping = api.useMutation('post', '/api/config/settings');
  const finishing = useMutation({
    meta: { quiet: true },
    async mutationFn() {
      await saveChoices(choices);
      if (await uploads.confirm())
        await client.POST('/api/config/settings', { body: { setupComplete: true } });
    },
  });
  return (
    <Page
      title="Welcome to Trisage"
      about="Give it a scanner’s report, and it tells you what to fix first, why, and by when. Every step is optional."
    >
      <div className="columns">
        <Stack>
          <Panel title="1. Your first report">
            <ReportDrop uploads={uploads} />
          </Panel>
          <Panel
            title="Intelligence"
            hint="KEV and EPSS come first, so ranking works long before NVD has finished. Findings are scored again as more arrives."
          >
            <SyncProgress />
          </Panel>
        </Stack>
        <Stack>
          <Panel title="2. Your organisation">
            <TextInput
              label="Company name"
              description="It heads your reports."
              value={choices.companyName}
              onChange={({ target }) => choose({ companyName: target.value })}
            />
          </Panel>
          <Panel title="3. Who uses it">
            <AccessStep choices={choices} choose={choose} />
          </Panel>
          <Panel title="4. A language model">
            <ModelStep choices={choices} choose={choose} />
          </Panel>
          {finishing.error && <Failure error={finishing.error} />}
          <Group justify="flex-end">
            <Button
              variant="default"
              disabled={finishing.isPending}
              onClick={() => skipping.mutate({ body: { setupComplete: true } })}
            >
              Skip
            </Button>
            <Button
              loading={finishing.isPending}
              disabled={uploads.isWorking}
              onClick={() => finishing.mutate()}
            >
              {uploads.previewed.length > 0 ? 'Import and finish' : 'Finish'}
            </Button>
          </Group>
        </Stack>
      </div>
    </Page>
  );
}
