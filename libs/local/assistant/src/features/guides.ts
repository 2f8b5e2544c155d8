import { Injectable } from '@nestjs/common';
import type { AiMode } from '@trisage/local/admin';
import {
  type CveDetail,
  CveDetails,
  factsDigestOf,
  type Guide,
  GuideCache,
  guideFactsOf,
} from '@trisage/local/cves';
import { type Caller, scopeKeyOf } from '@trisage/local/identity';
import { Refusal } from '@trisage/server/platform';
import type { Generation } from '../answer/generation';
import { REVIEW_NOTICE, scriptNotes } from '../answer/notes';
import { Writer } from '../answer/writer';
import type { Remediation } from '../assistant.dto';
import { type Engine, Models } from '../model/models';

export interface GuideRequest {
  id: string;
  mode: AiMode;
  force: boolean;
}

interface OpenGuide {
  model: string;
  pieces: AsyncGenerator<string>;
  /** Null for a cached guide. */
  generation: Generation | null;
}

/** Remediation guides and scripts for one CVE. */
@Injectable()
export class Guides {
  private readonly running = new Map<string, Generation>();

  constructor(
    private readonly details: CveDetails,
    private readonly cache: GuideCache,
    private readonly models: Models,
    private readonly writer: Writer,
  ) {}

  async open(caller: Caller, { id, mode, force }: GuideRequest, gone: AbortSignal): Promise<OpenGuide> {
    const cve = await this.details.of(caller, id);
    const cached = async (): Promise<Guide[]> =>
      force ? [] : (await this.cache.of(caller.scope, cve)).filter((guide) => guide.mode === mode);
    let engine: Engine;
    try {
      engine = await this.models.engineFor(mode);
    } catch (error) {
      // A guide that was written earlier is still good while the host is away.
      const [newest] = error instanceof Refusal ? await cached() : [];
      if (newest) return replay(newest);
      throw error;
    }
    const held = (await cached()).find(({ model }) => model === engine.model);
    if (held) return replay(held);
    const generation = this.shared(caller, cve, mode, engine);
    return { model: engine.model, pieces: generation.read(gone), generation };
  }

  async whole(caller: Caller, request: GuideRequest, gone: AbortSignal): Promise<Remediation> {
    const { model, pieces, generation } = await this.open(caller, request, gone);
    let remediation = '';
    for await (const piece of pieces) remediation += piece;
    const outcome = generation?.outcome;
    if (outcome?.ending === 'broken') throw new Refusal('unavailable', outcome.reason);
    return {
      remediation: outcome?.whole ?? remediation,
      cached: !generation,
      model,
      complete: outcome?.ending !== 'length',
    };
  }

  async scripts(
    caller: Caller,
    { id, mode }: GuideRequest,
    gone: AbortSignal,
  ): Promise<AsyncGenerator<string>> {
    const facts = guideFactsOf(await this.details.of(caller, id));
    const engine = await this.models.engineFor(mode);
    return this.writer
      .start(engine, { task: 'script', facts, preface: REVIEW_NOTICE, notesOn: scriptNotes })
      .read(gone);
  }

  private shared({ scope }: Caller, cve: CveDetail, mode: AiMode, engine: Engine): Generation {
    const { model } = engine;
    const key = [scopeKeyOf(scope), factsDigestOf(cve), mode, model].join(' ');
    const running = this.running.get(key);
    if (running && !running.isCancelled) return running;
    const generation = this.writer.start(engine, {
      task: 'guide',
      facts: guideFactsOf(cve),
      keep: (body) => this.cache.save(scope, cve, { mode, model, body }),
    });
    this.running.set(key, generation);
    void generation.finished.then(() => this.running.get(key) === generation && this.running.delete(key));
    return generation;
  }
}

function replay({ model, body }: Guide): OpenGuide {
  async function* pieces(): AsyncGenerator<string> {
    yield body;
  }
  return { model, pieces: pieces(), generation: null };
}
