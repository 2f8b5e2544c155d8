const INVISIBLE = /[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]/g;
/** A joiner shows only in Arabic and Indic writing, and in emoji. */
const IDLE_JOINER = /(?<![\ufe0f\u0600-\u0dff\u2600-\u27bf\u{1f000}-\u{1faff}])(?:\u200c|\u200d)/gu;
const SPACES = /\p{White_Space}+/gu;

/** One spelling for names that look the same: single plain spaces, nothing invisible, and composed accents. */
export function normalName(name: string): string {
  return name.replace(INVISIBLE, '').replace(IDLE_JOINER, '').replace(SPACES, ' ').trim().normalize('NFC');
}

/** Equal for names that look the same in any letter case. */
export function nameKey(name: string): string {
  return normalName(name.toLowerCase());
}
