import { execFileSync } from 'node:child_process';
import { WORKSPACE_ROOT } from './workspace';

const SCRIPT = `
  import { extractText } from 'unpdf';
  import { buffer } from 'node:stream/consumers';
  const { text } = await extractText(new Uint8Array(await buffer(process.stdin)));
  process.stdout.write(JSON.stringify(text));`;

/** Each page's text on one line, as pdf.js reads it. That is an ES module, which Jest cannot load. */
export function pdfPages(pdf: Buffer): string[] {
  const options = { input: pdf, cwd: WORKSPACE_ROOT, encoding: 'utf8' } as const;
  const pages = JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPT], options),
  ) as string[];
  return pages.map((page) => page.replace(/\s+/g, ' '));
}
