import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { findCveIds } from '@trisage/cve-model';
import { type CveDetail, CveDetails, CveList, guideFactsOf } from '@trisage/local/cves';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { Limiter } from '@trisage/server/http';
import { Clock, Refusal } from '@trisage/server/platform';
import { Writer } from '../answer/writer';
import type { ChatBody } from '../assistant.dto';
import { Models } from '../model/models';
import { fixPlanFacts, namedAssetFacts } from './estate-facts';

const QUOTA = { perMinute: 30, perDay: Infinity };
const CVES_TOLD = 5;
/** A follow-up such as "and how do I fix it?" is about what the questions before it named. */
const QUESTIONS_READ = 3;
const WORDS_READ = 500;
const WORDS_SEARCHED = 8;
/** A word that more CVEs share is no nickname. */
const MOST_NAMESAKES = 25;

@Injectable()
export class Chats {
  constructor(
    private readonly limiter: Limiter,
    private readonly clock: Clock,
    private readonly details: CveDetails,
    private readonly cves: CveList,
    private readonly estate: Estate,
    private readonly models: Models,
    private readonly writer: Writer,
  ) {}

  async answer(
    caller: Caller,
    body: ChatBody,
    address: string,
    gone: AbortSignal,
  ): Promise<AsyncGenerator<string>> {
    const { messages, mode = 'fast', cveId } = body;
    await this.limiter.take(`chat ${address}`, QUOTA);
    const engine = await this.models.engineFor(mode);
    const questions = messages.filter(({ role }) => role === 'user').slice(-QUESTIONS_READ);
    const asked = questions
      .map(({ content }) => content)
      .reverse()
      .join('\n');
    const words = distinct(asked.toLowerCase().match(/[\p{L}\d](?:[\p{L}\d._:/-]*[\p{L}\d])?/gu) ?? []).slice(
      0,
      WORDS_READ,
    );

    const ids = distinct([...(cveId ? [cveId] : []), ...findCveIds(asked)]).slice(0, CVES_TOLD);
    const found = await Promise.all(ids.map((id) => this.find(caller, id)));
    const estate = this.estate.read(caller.scope);
    const evidence = {
      today: this.clock.today(),
      cves: found.flatMap((cve) => (cve ? [factsOf(cve)] : [])),
      cvesThatAWordMayMean: ids.length > 0 ? [] : (await this.nicknamed(caller, words)).map(factsOf),
      assets: await namedAssetFacts(estate, words),
      fixPlan: await fixPlanFacts(estate),
    };
    const facts = { ...evidence, notInTheCatalog: ids.filter((_, at) => !found[at]) };
    return this.writer.start(engine, { task: 'chat', facts, evidence, conversation: messages }).read(gone);
  }

  /** By an advisory's id, a stated nickname, or a rare word in the names or links of an exploited CVE, such as Log4Shell. */
  private async nicknamed(caller: Caller, words: readonly string[]): Promise<CveDetail[]> {
    const found = new Map<string, CveDetail>();
    const longest = words.filter(({ length }) => length > 4).sort((a, b) => b.length - a.length);
    for (const q of longest.slice(0, WORDS_SEARCHED)) {
      const {
        total,
        matchedBy,
        isNickname,
        ids: [best],
      } = await this.cves.match({ q, sort: 'relevance', limit: 1 });
      const cve =
        best && (isNickname || total <= MOST_NAMESAKES) ? await this.details.of(caller, best) : null;
      if (cve && (isNickname || matchedBy === 'advisory' || (cve.isKev && namesOf(cve).includes(q))))
        found.set(cve.id, cve);
    }
    return [...found.values()].slice(0, 2);
  }

  private async find(caller: Caller, id: string): Promise<CveDetail | null> {
    try {
      return await this.details.of(caller, id);
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'not_found') return null;
      throw error;
    }
  }
}

/** A chat is not cached, so it can have the day's figures too. */
function factsOf(cve: CveDetail): object {
  return { ...guideFactsOf(cve), score: cve.remedioScore, whyThisScore: cve.reasoning };
}

function namesOf({ title, exploits, references }: CveDetail): string {
  const names = [title, ...exploits.map((exploit) => exploit.title), ...references.map(({ url }) => url)];
  return names.join(' ').toLowerCase();
}
