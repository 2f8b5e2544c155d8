// `npm run pack` writes the libraries and the command to dist/packages. Given a folder, it writes only the libraries, there.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, posix, resolve } from 'node:path';
import ts from 'typescript';
import { ROOT } from './workspace.mjs';

const LIBRARIES = [
  'cve-model',
  'tris-scoring',
  'actor-intel',
  'chain-facts',
  'scanner-parsers',
  'webhook-signing',
  'rate-limiting',
];
const SPECIFIER = /(from |import\()(['"])([^'"]+)\2/g;

const root = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entryOf = (name) => join(ROOT, 'libs', name, 'src/index.ts');
const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
const versionsOf = (names) =>
  Object.fromEntries([...names].sort().map((name) => [name, root.dependencies[name]]));

/** By path within libs/, without an extension. */
function emitDeclarations() {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent({ ...config, files: [] }, ts.sys, ROOT);
  const emitting = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: join(ROOT, 'libs'),
    outDir: '/types',
  };
  const declarations = new Map();
  ts.createProgram(LIBRARIES.map(entryOf), { ...options, ...emitting }).emit(undefined, (path, text) =>
    declarations.set(/\/types\/(.*)\.d\.ts$/.exec(path)[1], text),
  );
  return declarations;
}

/** Writes the declarations that `path` leads to, and notes the packages that they name. */
function writeTypes(folder, declarations, path, packages, written = new Set()) {
  if (written.has(path)) return;
  written.add(path);
  const text = declarations.get(path).replace(SPECIFIER, (whole, lead, _quote, specifier) => {
    const [, sibling] = /^@trisage\/(.*)/.exec(specifier) ?? [];
    if (!sibling && !specifier.startsWith('.'))
      return (isBuiltin(specifier) || packages.add(packageOf(specifier)), whole);
    const named = sibling ? `${sibling}/src` : posix.join(posix.dirname(path), specifier);
    const target = declarations.has(named) ? named : `${named}/index`;
    writeTypes(folder, declarations, target, packages, written);
    return `${lead}'./${posix.relative(posix.dirname(path), target)}.js'`;
  });
  const file = join(folder, 'types', `${path}.d.ts`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Each package holds what it needs of the others, so that any one installs alone. */
async function assemble(name, folder, declarations) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entryOf(name)],
    outfile: join(folder, 'index.js'),
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: Object.keys(root.dependencies),
    tsconfig: 'tsconfig.base.json',
    metafile: true,
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const needed = new Set(imported.filter((path) => !isBuiltin(path)).map(packageOf));
  writeTypes(folder, declarations, `${name}/src/index`, needed);

  // One copy serves `import` and `require`, so that its classes are the same to both.
  const exported = Object.keys(createRequire(import.meta.url)(join(folder, 'index.js')));
  writeFileSync(
    join(folder, 'index.mjs'),
    `import library from './index.js';\n\nexport const { ${exported.join(', ')} } = library;\n`,
  );
  for (const file of ['index.d.ts', 'index.d.mts'])
    writeFileSync(join(folder, file), `export * from './types/${name}/src/index.js';\n`);

  const readme = join(ROOT, 'libs', name, 'README.md');
  cpSync(readme, join(folder, 'README.md'));
  const manifest = {
    name: `@trisage/${name}`,
    version: root.version,
    description: readFileSync(readme, 'utf8').split('\n\n')[1].split('. ')[0].replace(/\.$/, ''),
    // Wider than the command's range, which is TypeORM's.
    engines: { node: '>=20.19' },
    type: 'commonjs',
    main: 'index.js',
    types: 'index.d.ts',
    exports: { import: './index.mjs', require: './index.js' },
    dependencies: versionsOf(needed),
  };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

const [chosen] = process.argv.slice(2);
const destination = resolve(chosen ?? join(ROOT, 'dist/packages'));
if (!chosen) rmSync(destination, { recursive: true, force: true });
mkdirSync(destination, { recursive: true });
// Under the checkout, so that a bundle finds its dependencies when it is loaded for its names.
mkdirSync(join(ROOT, 'dist'), { recursive: true });
const work = mkdtempSync(join(ROOT, 'dist/packing-'));
try {
  const declarations = emitDeclarations();
  for (const name of LIBRARIES) await assemble(name, join(work, name), declarations);
  const folders = [...LIBRARIES.map((name) => join(work, name)), ...(chosen ? [] : [ROOT])];
  const npm = ['pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', destination, ...folders];
  execFileSync('npm', npm, { stdio: ['ignore', 'inherit', 'inherit'], shell: process.platform === 'win32' });
} finally {
  rmSync(work, { recursive: true });
}
