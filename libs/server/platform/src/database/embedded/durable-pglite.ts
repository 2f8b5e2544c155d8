import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { CLOSED_VERSION_FILE, readIntelVersion } from '../intel-version';
import { flushDescriptor, flushPath } from './flush';

const SETTINGS = [
  'fsync=on',
  // The WebAssembly runtime ignores fdatasync, which is the default.
  'wal_sync_method=fsync',
  'min_wal_size=32MB',
  'max_wal_size=96MB',
  'work_mem=16MB',
  'random_page_cost=1.1',
  // Every request waits while a table is analysed, and the usual sample takes ten times as long.
  'default_statistics_target=10',
  // A vacuum kept to a few buffers flushes the log each time that it reuses one.
  'vacuum_buffer_usage_limit=0',
];

/** At V8's usual budget, every start spends most of a second optimising code that runs only then. */
const OPTIMISE_ONLY_HOT_CODE = '--wasm-tiering-budget=100000000';

interface NodeFileSystem {
  stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

/** Opens PGlite so that a commit is on disk before it is acknowledged, which by default it is not. */
export async function openDurablePglite(dataDir: string): Promise<PGlite> {
  setFlagsFromString(OPTIMISE_ONLY_HOT_CODE);
  if (!fs.existsSync(dataDir)) await createCluster(dataDir);
  // Gone from the disk before anything can make it untrue.
  fs.rmSync(join(dataDir, CLOSED_VERSION_FILE), { force: true });
  flushPath(dataDir);
  const database = await PGlite.create({
    dataDir,
    extensions: { pg_trgm },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
    ],
  });
  const { NODEFS: files } = database.Module as unknown as { NODEFS: NodeFileSystem };
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd !== undefined) files.tryFSOperation(() => flushDescriptor(nfd, () => files.realPath(node)));
    return 0;
  };
  return database;
}

/** Leaves word of the version at which it closed. Without that, a reader only has to open the database. */
export async function closeDurablePglite(database: PGlite, dataDir: string): Promise<void> {
  const query = async <Row>(text: string): Promise<Row[]> => (await database.query<Row>(text)).rows;
  const version = await readIntelVersion({ query }).catch(() => null);
  await database.close();
  if (version)
    await fs.promises.writeFile(join(dataDir, CLOSED_VERSION_FILE), version).catch(() => undefined);
}

/** Builds the cluster under another name, so that an interrupted first start leaves no half of one. */
async function createCluster(dataDir: string): Promise<void> {
  const draft = `${dataDir}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create({ dataDir: draft })).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' }))
    flushPath(join(draft, entry));
  fs.renameSync(draft, dataDir);
  flushPath(dirname(dataDir));
}
