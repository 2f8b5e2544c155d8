import { words } from './format';

/** What the pages call the API's fields and values. */
const TERMS = new Map([
  ['aiProvider', 'the kind of host'],
  ['aiUrl', 'the model’s address'],
  ['aiApiKey', 'the API key'],
  ['aiModel', 'the model'],
  ['accessToken', 'the access token'],
  ['companyName', 'the company name'],
  ['expiresAt', 'the last day'],
  ['expires_at', 'the last day'],
  ['dueAt', 'the deadline'],
  ['dueDate', 'the due date'],
  ['dateAdded', 'the date'],
  ['exploitedReason', 'the reason'],
  ['cveIds', 'the list of CVEs'],
  ['in_review', 'in review'],
  ['in_progress', 'in progress'],
]);

/** The servers tell programs which route to call, where the pages have a button. */
const ADVICE: [pattern: RegExp, replacement: string][] = [
  [
    /(Import it with confirm=1|POST \S+\/confirm) to close them\./,
    'If the scan was complete, close them from its menu under Past imports.',
  ],
  [/DELETE \/api\/exceptions\/\d+ ends it\./, 'An admin can end it on the Exceptions page.'],
  [/ Map its columns once on the console's Import page.*/, ''],
  [/with the mapping option/, 'under Options'],
  [/ (?:with UND_ERR_\w+|\(UND_ERR_\w+\))/, ''],
  [/UND_ERR_\w+/, 'the connection failed'],
];

/** A command, a quotation, or a word that is no part of a path or a file's name. */
const TOKEN = /`[^`]*`|"[^"]*"|(?<![\w./-])\w+(?![\w/-]|\.\w)/g;

/** A server's message, which names things as the API does, in the words of the pages. */
export function inPageWords(message: string): string {
  const advised = ADVICE.reduce((text, [pattern, advice]) => text.replace(pattern, advice), message);
  return advised.replace(TOKEN, (token, at: number) => {
    const term = TERMS.get(token);
    if (!term) return token;
    return at === 0 || advised.endsWith('. ', at) ? words(term) : term;
  });
}

/** The API's name for a field, as a label: "expiresAt" is "Last day", and "issueType" is "Issue type". */
export function labelOf(name: string): string {
  const spaced = name.replace(/(?<=[a-z])[A-Z](?=[a-z]|$)/g, (letter) => ` ${letter.toLowerCase()}`);
  return words(TERMS.get(name)?.replace(/^the /, '') ?? spaced);
}
