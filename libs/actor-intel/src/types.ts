import type { Day } from '@trisage/cve-model';
import type { Indicator } from './knowledge';

export interface Actor {
  id: string;
  name: string;
  aliases: string[];
  country: string | null;
  sources: string[];
}

export interface Resolution {
  ambiguous: boolean;
  /** Null when the name is ambiguous or unknown. */
  actor: Actor | null;
  /** Every actor that some source calls so. One whose own name it is comes first. */
  candidates: Actor[];
}

export interface ActorMatch {
  actorId: string;
  actorName: string;
  matchType: 'direct_cve' | 'product' | 'technique';
  confidence: number;
  sources: string[];
  evidence: string;
  url: string | null;
  /** A source lists it as a ransomware group's use. */
  ransomware: boolean;
}

export interface CveTechnique {
  id: string;
  name: string | null;
  role: string;
  sources: string[];
}

export interface Ioc extends Indicator {
  /** Empty when the event has no tag that names one known actor. */
  actorIds: string[];
  source: string;
  eventId: string;
  eventTitle: string;
  day: Day | null;
  tlp: string | null;
}
