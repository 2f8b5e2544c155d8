import { Divider, Modal, NativeSelect, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { Form } from '../../shared/form';
import { count, day, plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { api, client, type Schemas } from '../api';

export function AddDialog({ opened, onClose }: { opened: boolean; onClose(): void }): ReactNode {
  const imports = api.useQuery('get', '/api/scanner/imports', undefined, { enabled: opened }).data?.imports;
  const withCves = imports?.filter(({ uniqueCVEs }) => uniqueCVEs > 0) ?? [];
  const report = ({ data }: { data?: Schemas['TriageAddition'] }): void => {
    if (!data) return;
    const queued = data.existing > 0 ? ` ${count(data.existing)} already there.` : '';
    const skipped = data.skipped > 0 ? ` ${count(data.skipped)} skipped, as no longer open.` : '';
    announce(`Added ${plural(data.created, 'CVE')}.${queued}${skipped}`);
    onClose();
  };
  return (
    <Modal opened={opened} onClose={onClose} title={<b>Add CVEs to the queue</b>}>
      <Form
        action="Add"
        onSubmit={({ raw }) =>
          client
            .POST('/api/triage/batch', {
              body: {
                cveIds: raw('cveIds')
                  .split(/[\s,;]+/)
                  .filter(Boolean),
              },
            })
            .then(report)
        }
      >
        {(field) => (
          <Textarea
            label="CVE ids"
            description="Separated by spaces, commas or lines."
            rows={3}
            required
            data-autofocus
            {...field('cveIds')}
          />
        )}
      </Form>
      {withCves.length > 0 && (
        <>
          <Divider label="or" my="md" />
          <Form
            action="Add its CVEs"
            onSubmit={({ raw }) =>
              client
                .POST('/api/scanner/imports/{id}/triage', { params: { path: { id: Number(raw('import')) } } })
                .then(report)
            }
          >
            {(field) => (
              <NativeSelect
                label="An import"
                data={withCves.map(({ id, filename, uniqueCVEs, uploadedAt }) => ({
                  value: String(id),
                  label: `${filename} (${plural(uniqueCVEs, 'CVE')}, ${day(uploadedAt)})`,
                }))}
                {...field('import')}
              />
            )}
          </Form>
        </>
      )}
    </Modal>
  );
}
