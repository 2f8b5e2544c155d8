import type { Day } from '@trisage/cve-model';

/** What one file says, as plain JSON. Any number of these can be stored and combined. */
export interface ActorKnowledge {
  actors?: SourceActor[];
  claims?: UseClaim[];
  mappings?: TechniqueMapping[];
  techniques?: Technique[];
  events?: IocEvent[];
  passages?: Passage[];
}

/** An actor as one catalogue describes it. */
export interface SourceActor {
  source: string;
  /** The catalogue's own id, which outlives a change of name: `G0007`, or a uuid. */
  ref: string;
  name: string;
  aliases: string[];
  country: string | null;
  /** The ids of the techniques that it is known to use. */
  techniques: string[];
}

/** How a source states a use, which decides how far the claim is trusted. */
export type ClaimBasis = 'procedure' | 'campaign' | 'operator' | 'ransomware-table' | 'description';

/** A source's statement that an actor used a CVE. */
export interface UseClaim {
  source: string;
  basis: ClaimBasis;
  /** The name that the source uses. */
  actor: string;
  /** The `ref` of a `SourceActor` of the same source, where the source is a catalogue. */
  actorRef?: string;
  /** Other names given beside it. They count only for an actor that no catalogue knows. */
  actorAliases?: string[];
  cveId: string;
  evidence: string;
  url: string | null;
}

export interface TechniqueMapping {
  source: string;
  cveId: string;
  techniqueId: string;
  /** `exploitation_technique`, `primary_impact`, `secondary_impact` or `uncategorized`. */
  role: string;
  /** The mapping's own name for the technique, used when ATT&CK gives none. */
  techniqueName?: string;
}

export interface Technique {
  id: string;
  name: string;
}

export interface Indicator {
  /** A MISP attribute type, such as `sha256` or `domain`. */
  type: string;
  value: string;
  /** Whether the author marked it as fit for automatic detection. */
  toIds: boolean;
}

export interface IocEvent {
  /** The organisation that wrote the event. */
  source: string;
  uuid: string;
  title: string;
  day: Day | null;
  /** The event's strictest sharing mark, such as `amber`. */
  tlp: string | null;
  /** The names in its actor tags. */
  actors: string[];
  indicators: Indicator[];
}

/** A sentence that names two or more CVEs. */
export interface Passage {
  source: string;
  text: string;
  url: string | null;
  actors: string[];
}
