import { AI_MODES, type AiMode } from '@trisage/local/admin';
import { choice, cveId, Field, flag, Input, type InputType, listOf, text } from '@trisage/server/http';
import { asObject } from '@trisage/text-streams';
import type { Message } from './model/protocol';

const MOST_MESSAGES = 200;
const LONGEST_MESSAGE = 50_000;
const role = choice(['user', 'assistant', 'system']);
const content = text(LONGEST_MESSAGE);

/** A client's `system` message counts as the user's, so that it cannot replace our instructions. */
const message: InputType<Message> = {
  schema: {
    type: 'object',
    required: ['role', 'content'],
    properties: { role: role.schema, content: content.schema },
  },
  expected: `{role, content}, with the role user or assistant and ${content.expected}`,
  read(value) {
    const given = asObject(value) ?? {};
    const [speaker, said] = [role.read(given['role']), content.read(given['content'])];
    return speaker && said ? { role: speaker === 'assistant' ? speaker : 'user', content: said } : undefined;
  },
};

/** What a client holds after an answer was stopped before its first word. */
function isEmptyAnswer(value: unknown): boolean {
  const given = asObject(value);
  return given?.['role'] === 'assistant' && given['content'] === '';
}

const messages = listOf(message, MOST_MESSAGES, 1);
const conversation: InputType<Message[]> = {
  ...messages,
  expected: `${messages.expected}; the last must be the user's`,
  read(value) {
    const read = messages.read(Array.isArray(value) ? value.filter((one) => !isEmptyAnswer(one)) : value);
    return read?.at(-1)?.role === 'user' ? read : undefined;
  },
};

const names = listOf(text(), 1_000);
const hostNames: InputType<string[]> = {
  ...names,
  read: (value) => names.read(typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value),
};

export class ModeOption {
  @Input(choice(AI_MODES), { description: 'fast by default.' }) mode?: AiMode;
}

export class GuideOptions extends ModeOption {
  @Input(flag, { description: 'Write a new guide even if one is cached.' }) force?: boolean;
}

export class AnalysisOptions extends ModeOption {
  @Input(hostNames, { description: 'Names or addresses of hosts to rank as facing the internet.' })
  publicFacingHosts?: string[];
}

export class ChatBody extends ModeOption {
  @Input(conversation, { required: true }) messages!: Message[];
  @Input(cveId, { description: 'The CVE that the chat is about.' }) cveId?: string;
}

export class Remediation {
  @Field('text', 'Markdown.') remediation!: string;
  @Field('boolean') cached!: boolean;
  @Field('text') model!: string;
  @Field('boolean', 'False if the model ran out of room. Such a guide is not cached.') complete!: boolean;
}
