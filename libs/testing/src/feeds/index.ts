export {
  actorLinksCsv,
  type ActorLinkValues,
  mispActors,
  type MispActorValues,
  mispEvent,
  type MispEventValues,
  ransomwareTable,
  type RansomwareValues,
} from './actor-builders';
export { cweCsv, osvRecord, type OsvValues } from './advisory-builders';
export {
  attackBundle,
  type AttackGroupValues,
  techniqueMappings,
  techniqueMappingsCsv,
  type TechniqueValues,
} from './attack-builders';
export { type Cve5Record, cve5Record, type Cve5Values } from './cve5-builders';
export { epssCsv, type EpssValues } from './epss-builders';
export { exploitDbCsv, metasploitModules, nucleiIndex } from './exploit-builders';
export { enisaDump, vulnCheckKev } from './exploited-builders';
export { type FakeClock, fakeClock } from './fake-clock';
export { kevCatalog, kevCsv, kevEntry, type KevValues, type PublishedKevEntry } from './kev-builders';
export { type NvdCve, nvdCve, type NvdCveValues, nvdPage } from './nvd-builders';
export type { PublisherData } from './publisher-data';
export {
  type PublisherFault,
  type PublisherRequest,
  type Publishers,
  startPublishers,
} from './start-publishers';
export { zipOf } from './zip-builder';
