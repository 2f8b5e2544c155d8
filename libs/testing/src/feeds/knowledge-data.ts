import type { MispActorValues, MispEventValues, RansomwareValues } from './actor-builders';
import type { OsvValues } from './advisory-builders';
import type { AttackGroupValues, TechniqueValues } from './attack-builders';
import { DEFAULT_DAY } from './defaults';

/** What the mock publishers serve about actors and advisories. A folder's files all hold the same. */
export interface KnowledgeData {
  attack: AttackGroupValues[];
  attackDay: string;
  mispActors: MispActorValues[];
  mispVersion: number;
  techniques: TechniqueValues;
  ransomware: RansomwareValues[];
  iocs: MispEventValues[];
  osv: OsvValues[];
  cwe: Record<string, string>;
}

/** Made-up actors, and a CVE id that no test's own records are likely to have. */
export function defaultKnowledge(): KnowledgeData {
  const cve = 'CVE-2020-99001';
  return {
    attack: [
      {
        id: 'G9001',
        name: 'Test Heron',
        aliases: ['Grey Wader'],
        uses: { T1190: `Test Heron has exploited ${cve}.` },
      },
    ],
    attackDay: DEFAULT_DAY,
    mispActors: [{ name: 'Test Heron', aliases: ['TH-1'], country: 'ZZ' }],
    mispVersion: 1,
    techniques: { [cve]: ['T1190'] },
    ransomware: [{ cve, groups: 'TestLocker' }],
    iocs: [{ uuid: '00000000-0000-4000-8000-000000000001', actor: 'Test Heron' }],
    osv: [{ id: 'GO-2020-9001', aliases: [cve, 'GHSA-2222-3333-4444'] }],
    cwe: { 'CWE-79': 'Cross-site Scripting' },
  };
}
