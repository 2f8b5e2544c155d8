import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const PLAIN_LIBRARIES = ['libs/*/src/**/*.ts'];
const TESTS = ['**/*.spec.ts', '**/fixtures/**/*.ts'];
const FRAMEWORKS = [
  '@nestjs/*',
  'typeorm',
  'pg',
  'pg-boss',
  'fastify',
  'class-validator',
  'class-transformer',
];

// Imports run one way: command → app → feature → server → plain library.
const layers = [
  {
    sourceTag: 'layer:command',
    onlyDependOnLibsWithTags: ['layer:app', 'layer:feature', 'layer:server', 'layer:plain'],
  },
  { sourceTag: 'layer:app', onlyDependOnLibsWithTags: ['layer:feature', 'layer:server', 'layer:plain'] },
  { sourceTag: 'layer:feature', onlyDependOnLibsWithTags: ['layer:feature', 'layer:server', 'layer:plain'] },
  { sourceTag: 'layer:server', onlyDependOnLibsWithTags: ['layer:server', 'layer:plain'] },
  { sourceTag: 'layer:plain', onlyDependOnLibsWithTags: ['layer:plain'], bannedExternalImports: FRAMEWORKS },
  { sourceTag: 'layer:web', onlyDependOnLibsWithTags: ['layer:web'] },
  {
    sourceTag: 'layer:test',
    onlyDependOnLibsWithTags: ['layer:feature', 'layer:server', 'layer:plain', 'layer:testing'],
  },
  { sourceTag: 'layer:testing', onlyDependOnLibsWithTags: ['layer:testing'] },
  { sourceTag: 'scope:intel', notDependOnLibsWithTags: ['scope:local'] },
  { sourceTag: 'scope:local', notDependOnLibsWithTags: ['scope:intel'] },
];

const boundaries = (allow) => [
  'error',
  {
    depConstraints: layers,
    // An import from the file's own folder stays in its project, and resolving each one is slow.
    allow: ['^\\./', ...allow],
    // The command loads each subcommand's libraries on demand, to start quickly.
    checkDynamicDependenciesExceptions: ['@trisage/**'],
  },
];

export default tseslint.config(
  { ignores: ['dist', 'coverage', '.nx', 'apps/web/src/generated'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommended],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries([]),
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  {
    files: ['apps/web/src/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { globals: globals.browser, parserOptions: { project: './apps/web/tsconfig.json' } },
    plugins: { 'react-hooks': reactHooks },
    rules: {
      ...reactHooks.configs.recommended.rules,
      'no-restricted-syntax': [
        'error',
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: 'Text from scanners and models stays text.',
        },
      ],
    },
  },
  {
    files: PLAIN_LIBRARIES,
    ignores: ['libs/testing*/**', ...TESTS],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Plain libraries take settings as arguments.' },
        { object: 'Date', property: 'now', message: 'Plain libraries take the time as an argument.' },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: "NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'Plain libraries take the time as an argument.',
        },
      ],
    },
  },
  {
    files: TESTS,
    languageOptions: { globals: globals.jest },
    rules: { '@nx/enforce-module-boundaries': boundaries(['@trisage/testing', '@trisage/testing-server']) },
  },
  {
    // Nx refuses every import of an application; `trisage serve` exists to start these two.
    files: ['apps/cli/src/commands/serve.ts'],
    rules: { '@nx/enforce-module-boundaries': boundaries(['@trisage/intel-api', '@trisage/local-app']) },
  },
);
