import { Injectable } from '@nestjs/common';
import { Platform, Refusal } from '@trisage/server/platform';
import type { Engine } from '../model/models';
import { type Message, ModelError } from '../model/protocol';
import { type PromptInput, promptOf } from '../prompt/prompt';
import { FreeQuota } from './free-quota';
import { Generation, type Outcome, type Work } from './generation';
import {
  closingNotes,
  CUT_OFF,
  END_OF_REASONING,
  incompleteNote,
  unverifiedNotes,
  verifiedLinkNotes,
} from './notes';
import { Slots } from './slots';
import { UnopenedReasoning, usuallyReasonsUnopened } from './unopened-reasoning';
import { findUnverified, findVerifiedLinks } from './unverified';
import { VisibleText } from './visible-text';

export interface AnswerRequest extends PromptInput {
  /** The part of the facts that can vouch for an answer; all of them by default. */
  evidence?: object;
  /** Goes before the model's text. */
  preface?: string;
  /** Further notes for the answer's end. */
  notesOn?(answer: string): string[];
  /** Is given a complete answer, with its notes, before its readers see the end. */
  keep?(whole: string): Promise<void>;
}

/** Has a model write an answer within the limits, and checks it against the facts. */
@Injectable()
export class Writer {
  /** By model: whether its last answer started with reasoning that had no opening tag. */
  private readonly reasonsUnopened = new Map<string, boolean>();

  constructor(
    private readonly platform: Platform,
    private readonly slots: Slots,
    private readonly freeQuota: FreeQuota,
  ) {}

  /** Whatever goes wrong before the first text is thrown to the readers; after it, the text tells them. */
  start(engine: Engine, request: AnswerRequest): Generation {
    return new Generation(async (write, cancel) => {
      const prompt = await promptOf(request, engine);
      const refund = await this.freeQuota.charge();
      let outcome: Outcome | undefined;
      try {
        const release = await this.slots.take(request.task, cancel);
        return (outcome = await this.writing(engine, prompt, request)(write, cancel).finally(release));
      } finally {
        if (!outcome || outcome.ending === 'broken') await refund();
      }
    });
  }

  private writing(engine: Engine, prompt: Message[], request: AnswerRequest): Work {
    const { facts, evidence = facts, preface = '', notesOn, keep } = request;
    return async (write, cancel) => {
      const { model } = engine;
      const unopened = new UnopenedReasoning(
        this.reasonsUnopened.get(model) ?? usuallyReasonsUnopened(model),
      );
      let visible = new VisibleText();
      let answer = '';
      const show = (text: string): void => {
        if (text !== '') write(answer === '' ? preface + text : text);
        answer += text;
      };

      let outcome: Outcome = { ending: 'stop' };
      try {
        for await (const { text: piece = '', reasoning, ending } of engine.host.chat(
          engine,
          prompt,
          cancel,
        )) {
          const { text, startsAnew } = unopened.add(piece, Boolean(reasoning));
          if (startsAnew) {
            if (answer !== '') write(END_OF_REASONING);
            [answer, visible] = ['', new VisibleText()];
          }
          show(visible.add(text));
          if (ending) outcome = { ending };
        }
        if (outcome.ending === 'stop') show(visible.add(unopened.end()));
        if (unopened.isPresent !== null) this.reasonsUnopened.set(model, unopened.isPresent);
        show(visible.end());
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        if (answer === '') throw new Refusal('unavailable', error.message);
        outcome = { ending: 'broken', reason: error.message };
      }
      const shortfall = outcome.ending === 'broken' ? outcome.reason : outcome.ending === 'length' && CUT_OFF;
      if (answer === '') throw new Refusal('unavailable', shortfall || 'The model gave an empty answer.');

      const notes = closingNotes(answer, [
        ...(shortfall ? [incompleteNote(shortfall)] : []),
        ...(notesOn?.(answer) ?? []),
        ...unverifiedNotes(findUnverified(answer, evidence)),
        ...verifiedLinkNotes(findVerifiedLinks(answer, evidence)),
      ]);
      write(notes);
      if (outcome.ending === 'broken') return outcome;
      const whole = preface + answer + notes;
      if (outcome.ending === 'stop') {
        await keep?.(whole).catch((err: unknown) =>
          this.platform.log.error({ err }, 'An answer could not be cached'),
        );
      }
      return { ...outcome, whole };
    };
  }
}
