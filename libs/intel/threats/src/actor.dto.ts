import type { Actor as KnownActor, ActorMatch as Match } from '@trisage/actor-intel';
import { Field, flag, Input, NullableField, text } from '@trisage/server/http';
import { ApiPropertyOptional } from '@nestjs/swagger';

export class ActorParams {
  @Input(text(200), { required: true, example: 'apt28' }) id!: string;
}

export class ResolveQuery {
  @Input(text(200), {
    required: true,
    example: 'APT28',
    description: 'Letter case, spaces and punctuation do not matter.',
  })
  name!: string;
}

export class MatchesQuery {
  @Input(flag, { description: 'Adds guesses from shared products and techniques.' })
  include_heuristic?: boolean;
}

export class Actor implements KnownActor {
  @Field('text', 'It stays the same from sync to sync.') id!: string;
  @Field('text') name!: string;
  @Field(['text']) aliases!: string[];
  @NullableField('text') country!: string | null;
  @Field(['text']) sources!: string[];
}

export class Resolution {
  @Field('text') query!: string;
  @Field('boolean', 'The sources give this name to more than one actor.') ambiguous!: boolean;
  @NullableField(Actor, 'Null when the name is ambiguous.') actor!: Actor | null;
  @Field([Actor]) candidates!: Actor[];
}

export class ActorMatch {
  @Field('text') actor_id!: string;
  @Field('text') actor_name!: string;
  @Field({ oneOf: ['direct_cve', 'product', 'technique'] }, 'Only direct_cve is documented use.')
  match_type!: string;
  @Field('number') confidence!: number;
  @Field('text', 'Separated by commas.') source!: string;
  @Field('text') evidence!: string;
  @ApiPropertyOptional({ type: String }) ref_url?: string;
}

export class ActorMatches {
  @Field('text') cve_id!: string;
  @Field([ActorMatch]) matches!: ActorMatch[];
  @Field({ oneOf: ['documented', 'heuristic', 'none'] }, 'Of the best match.') grade!: string;
}

export function toActorMatch(match: Match): ActorMatch {
  return {
    actor_id: match.actorId,
    actor_name: match.actorName,
    match_type: match.matchType,
    confidence: match.confidence,
    source: match.sources.join(','),
    evidence: match.evidence,
    ref_url: match.url ?? undefined,
  };
}

export function toActorMatches(
  cveId: string,
  { documented, heuristic }: { documented: Match[]; heuristic: Match[] },
): ActorMatches {
  const grade = documented.length > 0 ? 'documented' : heuristic.length > 0 ? 'heuristic' : 'none';
  return { cve_id: cveId, matches: [...documented, ...heuristic].map(toActorMatch), grade };
}
