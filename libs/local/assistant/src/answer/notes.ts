import type { Unverified } from './unverified';

const FENCE = /^ *(`{3,}|~{3,})(.*)$/gm;

export const REVIEW_NOTICE =
  '> **Review before running.** A language model wrote these scripts. Trisage has not run them, and never will.\n\n';

export const END_OF_REASONING = "\n\n---\n\n*That was the model's reasoning. Its answer follows.*\n\n";

export const CUT_OFF =
  "The model ran out of room. Choose a larger mode, or raise this one's maxTokens under Settings.";

/** What follows an answer, in Markdown. A code block left open is closed, or it would swallow the notes. */
export function closingNotes(answer: string, notes: readonly string[]): string {
  if (notes.length === 0) return '';
  const fence = openFenceIn(answer);
  return `${fence ? `\n${fence}` : ''}\n\n---\n\n${notes.join('\n\n')}\n`;
}

export function incompleteNote(reason: string): string {
  return `**This answer is incomplete.** ${reason.replace(/[<[\]`]/g, '\\$&')}`;
}

/** As code, so that an invented link cannot be clicked. */
export function unverifiedNotes({ cveIds, links, versions }: Unverified): string[] {
  const lines = Object.entries({ 'CVE id': cveIds, Link: links, Version: versions }).flatMap(
    ([kind, found]) => found.map((item) => `- ${kind}: \`${item}\``),
  );
  const heading = '**Unverified.** These are not in the facts that the model was given:';
  return lines.length > 0 ? [`${heading}\n\n${lines.join('\n')}`] : [];
}

/** The console lets only these be clicked, and only if this note ends a finished answer. So it must come last. */
export function verifiedLinkNotes(links: readonly string[]): string[] {
  const lines = links.map((link) => `- <${link}>`);
  return lines.length > 0 ? [`**Verified links.** These are in the facts:\n\n${lines.join('\n')}`] : [];
}

const SCRIPTS = [
  { name: 'bash', block: /```(?:bash|sh|shell)\b([^]*?)(?:```|$)/i, apply: '--apply', guard: /--apply/ },
  {
    name: 'PowerShell',
    block: /```(?:powershell|pwsh|ps1)\b([^]*?)(?:```|$)/i,
    apply: '-Apply',
    guard: /\$Apply/i,
  },
];

/** Whether the model did as it was asked, as far as the text shows. */
export function scriptNotes(answer: string): string[] {
  return SCRIPTS.flatMap(({ name, block, apply, guard }) => {
    const script = block.exec(answer)?.[1];
    if (script === undefined) return [`**Missing.** The model wrote no ${name} script.`];
    return guard.test(script)
      ? []
      : [`**Take care.** The ${name} script has no \`${apply}\` switch, so it may make changes at once.`];
  });
}

function openFenceIn(text: string): string | null {
  let open: string | null = null;
  for (const [, fence = '', rest = ''] of text.matchAll(FENCE)) {
    if (open === null) open = rest.includes('`') ? null : fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = null;
  }
  return open;
}
