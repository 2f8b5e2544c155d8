import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule, withFileImporter } from '@trisage/local/imports';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { AdminModule } from '@trisage/local/admin';
import { localServer } from '@trisage/local/server';
import { TestServer } from '@trisage/testing-server';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const MAPPINGS = '/api/scanner/mappings';
const app = TestServer.use(localServer([ImportsModule, FindingsModule, AdminModule]));
app.resetAfter('each');

const AUDIT = {
  name: 'Audit',
  header: ['Host', 'Port', 'Flaw', 'State', 'Owner'],
  columns: { host: 'Host', title: 'Flaw', status: 'State' },
  statuses: { Open: 'open', Done: 'fixed' },
};
const table = (...rows) =>
  [AUDIT.header, ...rows.map(([flaw, state = 'Open']) => ['web.test', 22, flaw, state, 'Ops'])].join('\n');
const send = (text, fields = {}) => app.api.upload('/api/assets/import', 'audit.csv', text, fields);
const load = async (text, fields = {}) => (await send(text, fields)).body;
const open = async () => (await app.get('/api/findings')).findings.map(({ title }) => title).sort();

it('offers to map an unknown table, and then recognises it from any source', async () => {
  const text = 'Target,Finding,Risk\nweb.test,Old,P1\nweb.test,Odd,P7';
  expect(await send(text)).toMatchObject({
    status: 400,
    body: { code: 'UNMAPPED_CSV', field: 'file', error: expect.stringContaining('Map its columns') },
  });
  const { columns, guess } = (await app.api.upload('/api/scanner/csv-sample', 'audit.csv', text)).body;
  const header = columns.map(({ name }) => name);
  await app.post(MAPPINGS, { name: 'Audit', header, columns: guess.columns, severities: { P1: 'critical' } });
  expect(await load(text)).toMatchObject({ format: 'csv', mapping: 'Audit', new: 2 });
  const { findings } = await app.get('/api/findings?scanner=csv');
  expect(findings.map(({ severity }) => severity)).toEqual(['critical', 'unknown']);

  const { platform } = app;
  const path = join(platform.settings.dataDir, 'again.csv');
  await writeFile(
    path,
    '\ufeffAudit\r\nrisk;target;finding\r\nP1;web.test;Old\r\nP7;web.test;Odd',
    'utf16le',
  );
  const again = await withFileImporter(
    platform,
    new OverlaidCatalog(platform.database, platform.clock),
    (importFile) => importFile(path),
  );
  expect(again).toMatchObject({ mapping: 'Audit', new: 0, unchanged: 2, fixed: 0 });
});

it('closes only what a row calls fixed, until the mapping says that files are complete', async () => {
  const { id } = await app.post(MAPPINGS, AUDIT);
  await load(table(['One'], ['Two'], ['Three'], ['Four']));
  expect(await load(table(['One', 'Done'], ['Two', 'Done'], ['Two']))).toMatchObject({
    fixed: 1,
    keptOpen: 2,
  });
  const asComplete = (...rows) => load(table(...rows), { complete: '1', dryRun: '1' });
  expect([(await asComplete(['Two'])).fixed, (await asComplete(['Two'], [''])).fixed]).toEqual([2, 0]);
  await app.post(`${MAPPINGS}/${id}`, { name: 'Renamed', isComplete: true });
  expect(await load(table(['Two'], ['']))).toMatchObject({ fixed: 0 });
  expect(await load(table())).toMatchObject({ fixed: 0 });
  expect(await load(table(['Two'], ['Three']))).toMatchObject({ new: 0, fixed: 1 });
  expect(await open()).toEqual(['Three', 'Two']);
});

it('closes nothing for being identified by other columns', async () => {
  const { id } = await app.post(MAPPINGS, { ...AUDIT, isComplete: true });
  await load(table(['One'], ['Two']));
  await app.post(`${MAPPINGS}/${id}`, { columns: { ...AUDIT.columns, port: 'Port' } });
  const result = await load(table(['One'], ['Two']).replace('22,Two', ',Two'), { confirm: '1' });
  expect(result).toMatchObject({ new: 1, unchanged: 1, fixed: 0, keptOpen: 1, doubted: 0 });
  expect(result.warnings.join()).toContain('identifies findings by other columns');
  expect(await load(table(['One']))).toMatchObject({ fixed: 1, keptOpen: 1 });
  expect(await open()).toEqual(['One', 'One']);
});

it("refuses to choose between two mappings, and lets neither close the other's findings", async () => {
  const { id } = await app.post(MAPPINGS, AUDIT);
  await load(table(['One']));
  await app.post(MAPPINGS, { ...AUDIT, name: 'Twin', isComplete: true });
  expect((await load(table(['One']))).error).toMatch(/"Audit" and "Twin" fit/);
  expect((await load(table(['One']), { mapping: 'Other' })).error).toMatch(/no mapping named "Other"/);
  expect(await load(table(['One', 'Done']), { mapping: 'twin' })).toMatchObject({
    mapping: 'Twin',
    fixed: 0,
  });
  expect(await load(table(['Two']), { mapping: 'twin' })).toMatchObject({ new: 1, fixed: 0 });
  expect(await open()).toEqual(['One', 'Two']);

  expect(await app.api.delete(`${MAPPINGS}/${id}`)).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining('"Audit" to be closed: 1.') },
  });
  await load(table(['One', 'Done']), { mapping: 'Audit' });
  await app.api.delete(`${MAPPINGS}/${id}`);
  expect((await app.get('/api/scanner/imports')).imports.map(({ mapping }) => mapping).join()).toBe(
    'Audit,Twin,Twin,Audit',
  );
  expect((await app.get('/api/audit?action=mapping')).entries[0]).toMatchObject({
    action: 'mapping.delete',
    before: AUDIT,
  });
});

it("closes a spreadsheet's row once it is given a status", async () => {
  const columns = { host: 'Host', title: 'Flaw' };
  const { id } = await app.post(MAPPINGS, { name: 'Test', header: ['Host', 'Flaw'], columns });
  await load('Host,Flaw\nweb.test,One\nweb.test,Two');
  const path = `/api/findings/${(await app.get('/api/findings')).findings[0].id}`;
  expect((await app.get(path)).mappingIds).toEqual([id]);
  expect((await app.api.post(`${path}/close`, { reason: 'Retested' })).body.error).toMatch(
    /import the file again/,
  );
  await app.post(`${MAPPINGS}/${id}`, {
    header: ['Host', 'Flaw', 'Retest'],
    columns: { ...columns, status: 'Retest' },
    statuses: { Passed: 'fixed' },
  });
  expect(await load('Host,Flaw,Retest\nweb.test,One,Passed\nweb.test,Two,')).toMatchObject({
    new: 0,
    fixed: 1,
  });
  expect(await open()).toEqual(['Two']);
});

it("keeps one mapping's rule from another's exception and fix", async () => {
  await load('host,tags\na.test,lab\nb.test,lab');
  for (const [rule, host, title] of [
    ['Check', 'a.test', 'Banner'],
    ['Test', 'b.test', 'Injection'],
  ]) {
    const columns = { host: 'Host', rule, title: 'Flaw', severity: 'Risk' };
    await app.post(MAPPINGS, { name: rule, header: Object.values(columns), columns });
    await load(`Host,${rule},Flaw,Risk\n${host},7,${title},High`);
  }
  expect((await app.get('/api/fixes')).fixes).toHaveLength(2);
  const [{ id }] = (await app.get('/api/findings?asset=a.test')).findings;
  await app.post(`/api/findings/${id}`, { state: 'dismissed', reason: 'Harmless', tag: 'lab' });
  expect(await open()).toEqual(['Injection']);
});

it('takes no list of findings for an inventory', async () => {
  expect(await load(table(['One']))).toMatchObject({
    code: 'UNMAPPED_CSV',
    error: expect.stringContaining('"Flaw"'),
  });
  expect((await app.get('/api/assets/inventories')).total).toBe(0);
});

it('leaves an inventory an inventory', async () => {
  await app.post(MAPPINGS, {
    name: 'Short',
    header: ['Host', 'Name'],
    columns: { host: 'Host', title: 'Name' },
  });
  expect((await load('host,name,owner\nweb.test,Web,Ops')).format).toBe('inventory');
  expect((await load('host,name\nweb.test,Old')).format).toBe('csv');
  expect((await load('host,defect,criticality\nweb.test,Old,P1')).code).toBe('UNMAPPED_CSV');
});

it('refuses a mapping that could not be used', async () => {
  await app.post(MAPPINGS, AUDIT);
  for (const [changes, status, field] of [
    [{ name: 'audit' }, 409, 'name'],
    [{ name: null }, 400, 'name'],
    [{ columns: { host: 'Host' } }, 400, 'columns'],
    [{ columns: { title: 'Flaw', colour: 'Port' } }, 400, 'columns'],
    [{ columns: { title: 'Other' } }, 400, 'header'],
    [{ severities: { P1: 'urgent' } }, 400, 'severities'],
  ])
    expect(await app.api.post(MAPPINGS, { ...AUDIT, name: 'New', ...changes })).toMatchObject({
      status,
      body: { field },
    });
  expect((await app.api.post(`${MAPPINGS}/999`, {})).status).toBe(404);
  expect((await app.api.upload('/api/scanner/csv-sample', 'a.json', '{"a": 1, "b": 2}')).status).toBe(400);
});
