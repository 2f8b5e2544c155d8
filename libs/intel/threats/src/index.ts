export { ActorMatch, toActorMatch } from './actor.dto';
export { ChainFacts, Prerequisites, toChainFacts } from './chain.dto';
export { ThreatsModule } from './threats.module';
