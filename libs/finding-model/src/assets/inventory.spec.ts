import { Readable } from 'node:stream';
import { type Inventory, looksLikeInventory, readInventory } from './inventory';

const read = (text: string): Promise<Inventory> => readInventory(text, Readable.from([text]));

it.each([
  'host,owner,tags,criticality\nweb01,Ops,"PCI,prod",High',
  'Our servers\n\nHost Name;Team;Tags;Asset Criticality\r\nweb01;Ops;pci|prod;high\r\n',
  '```\nhost,owner,tags,context\n---,---,---,---\nweb01,Ops,pci|prod,criticality=high\n```\n',
  'host,owner,tag,tag,tag,asset_criticality,criticality\nweb01,Ops,pci,prod,,high,',
  '[{"host":"web01","owner":"Ops","tags":["pci","prod"],"context":{"assetCriticality":"high"}}]',
  '{"Assets":[{"name":"web01","owner":"Ops","tags":"pci,prod","criticality":"high"}]}',
])('reads %j', async (text) => {
  expect(looksLikeInventory(text)).toBe(true);
  expect(await read(text)).toEqual({
    entries: [
      {
        name: 'web01',
        addresses: [],
        owner: 'Ops',
        tags: ['pci', 'prod'],
        context: { asset_criticality: 'high' },
      },
    ],
    warnings: [],
  });
});

it.each([
  ['host,owner\n10.0.0.0/24,Ops', 'line 2: 10.0.0.0/24 is a range'],
  ['host,ip\nweb01,10.0.0.300', 'line 2: "10.0.0.300" is not an IP address'],
  ['host,tags\nweb01,pci,prod', 'line 2: the row has more cells'],
  ['host,criticality\nweb01,urgent', 'line 2: asset_criticality must be one of'],
  ['{"hosts":[{"host":"a"},{"owner":"Ops"}]}', 'entry 2: the entry names no host'],
  ['[{"host":"a","owner":{"name":"Ops"}}]', 'the owner must be text'],
  ['[{"host":"a","tags":[{"Key":"env"}]}]', 'the tags must be text'],
  ['[{"host":"a","context":["internet_facing"]}]', 'the context must be an object'],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it.each([
  ['host,owner\n', 'The inventory lists no assets.'],
  ['host,owner,Rack\nweb01,Ops,4', 'These columns were not used: Rack.'],
])('warns of %j', async (text, warning) => {
  expect((await read(text)).warnings).toEqual([warning]);
});
