import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Gate, RequiresReadKey } from '@trisage/intel/access';
import { Actors } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import {
  Actor,
  ActorMatches,
  ActorParams,
  MatchesQuery,
  Resolution,
  ResolveQuery,
  toActorMatches,
} from './actor.dto';

@ApiTags('Actors')
@Controller('v1/actor')
@RequiresReadKey()
export class ActorController {
  constructor(
    private readonly actors: Actors,
    private readonly gate: Gate,
  ) {}

  @Get('cve/:id')
  @Describe('Lists the actors with documented use of a CVE', ActorMatches, CVE_REFUSALS)
  async matches(
    @Param() { id }: CveParams,
    @Query() query: MatchesQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<ActorMatches> {
    if (query.include_heuristic) this.gate.requireFeature(caller, 'heuristic_actors');
    return toActorMatches(id, await this.actors.matchesOf(id, query.include_heuristic ?? false));
  }

  @Get('resolve')
  @Describe('Finds an actor by any of its names', Resolution, {
    400: 'The name is missing.',
    404: 'No actor has this name.',
  })
  async resolve(@Query() { name }: ResolveQuery): Promise<Resolution> {
    return { query: name, ...(await this.actors.resolve(name)) };
  }

  @Get(':id')
  @Describe('Shows an actor with all its aliases', Actor, { 404: 'There is no such actor.' })
  show(@Param() { id }: ActorParams): Promise<Actor> {
    return this.actors.get(id);
  }
}
