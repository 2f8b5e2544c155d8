import { Command } from 'commander';
import { addContextFlags, contextFromFlags, withPlainContextFlags } from './context-flags';

function parse(line: string) {
  const command = new Command().argument('<file...>').exitOverride();
  addContextFlags(command);
  command.parse(withPlainContextFlags(line.split(' ')), { from: 'user' });
  return { files: command.args, context: contextFromFlags(command.opts()) };
}

it.each([
  ['scan', {}],
  ['--internet-facing scan', { internet_facing: true }],
  ['--internet_facing=TRUE scan', { internet_facing: true }],
  ['--no-reachable scan', { reachable: false }],
  ['--reachable no scan', { reachable: false }],
  ['scan --asset_criticality HIGH', { asset_criticality: 'high' }],
])('reads "%s"', (line, context) => {
  expect(parse(line)).toEqual({ files: ['scan'], context });
});

it('takes everything after -- as a file', () => {
  expect(parse('-- --reachable=no')).toEqual({ files: ['--reachable=no'], context: {} });
});

it.each([
  ['scan --reachable=maybe', '--reachable takes true or false'],
  ['scan --business-impact huge', '--business-impact must be one of low, medium, high, critical'],
])('refuses "%s"', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});
