import { toCsv } from './csv';
import { DEFAULT_DAY } from './defaults';

export interface AttackGroupValues {
  /** Such as `G9001`. */
  id: string;
  name: string;
  aliases?: string[];
  /** By technique id, what the group did with it. */
  uses?: Record<string, string>;
}

/** By CVE id, the techniques that exploit it. */
export type TechniqueValues = Record<string, string[]>;

/** `more` are STIX objects as they are. A group's STIX id is `intrusion-set--G9001`; a technique's, `attack-pattern--T1190`. */
export function attackBundle(groups: AttackGroupValues[], day = DEFAULT_DAY, more: object[] = []): object {
  const common = { modified: `${day}T00:00:00.000Z`, x_mitre_domains: ['enterprise-attack'] };
  const entry = (type: string, folder: string, id: string, name: string): object => ({
    type,
    id: `${type}--${id}`,
    name,
    ...common,
    external_references: [
      { source_name: 'mitre-attack', external_id: id, url: `https://attack.example/${folder}/${id}` },
    ],
  });
  const techniques = new Set(groups.flatMap(({ uses = {} }) => Object.keys(uses)));
  const objects = groups.flatMap(({ id, name, aliases = [], uses = {} }) => [
    { ...entry('intrusion-set', 'groups', id, name), aliases: [name, ...aliases] },
    ...Object.entries(uses).map(([technique, description]) => ({
      type: 'relationship',
      id: `relationship--${id}-${technique}`,
      relationship_type: 'uses',
      source_ref: `intrusion-set--${id}`,
      target_ref: `attack-pattern--${technique}`,
      description,
      ...common,
    })),
  ]);
  const patterns = [...techniques].map((id) => entry('attack-pattern', 'techniques', id, `Technique ${id}`));
  return { type: 'bundle', id: 'bundle--test', objects: [...objects, ...patterns, ...more] };
}

export function techniqueMappings(values: TechniqueValues): object {
  return {
    metadata: {
      mapping_framework: 'kev',
      mapping_framework_version: '01/02/2026',
      technology_domain: 'enterprise',
    },
    mapping_objects: Object.entries(values).flatMap(([cveId, techniques]) =>
      techniques.map((id) => ({
        capability_id: cveId,
        mapping_type: 'exploitation_technique',
        attack_object_id: id,
        attack_object_name: `Technique ${id}`,
      })),
    ),
  };
}

export function techniqueMappingsCsv(values: TechniqueValues): string {
  return toCsv([
    ['CVE ID', 'Primary Impact', 'Secondary Impact', 'Exploitation Technique', 'Uncategorized', 'Phase'],
    ...Object.entries(values).map(([cveId, techniques]) => [
      cveId,
      '',
      '',
      techniques.join('; '),
      '',
      'Phase 2',
    ]),
  ]);
}
