import { SqlMigration } from './sql-migration';

/** The rule of `normalName`. A name with nothing visible is kept, since a policy with no tag would hold for every asset. */
const FUNCTIONS = String.raw`
  CREATE FUNCTION normal_name(given text) RETURNS text LANGUAGE plpgsql STRICT AS $$
  DECLARE
    plain text;
  BEGIN
    IF current_setting('server_encoding') <> 'UTF8' THEN RETURN given; END IF;
    plain := regexp_replace(given, '[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]', '', 'g');
    plain := regexp_replace(plain, '(?<![\ufe0f\u0600-\u0dff\u2600-\u27bf\U0001f000-\U0001faff])[\u200c\u200d]', '', 'g');
    plain := regexp_replace(plain, '[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+', ' ', 'g');
    RETURN coalesce(nullif(normalize(btrim(plain), NFC), ''), given);
  END $$;

  CREATE FUNCTION normal_names(given text[]) RETURNS text[] LANGUAGE sql STRICT AS $$
    SELECT ARRAY(SELECT normal_name(one) FROM unnest(given) WITH ORDINALITY AS t (one, place) GROUP BY 1 ORDER BY min(place))
  $$;

  -- By pattern, because PostgreSQL will not read JSON in which a scanner's text holds a NUL.
  CREATE FUNCTION with_normal_field(body text, field text) RETURNS text LANGUAGE plpgsql AS $$
  DECLARE
    label text := '"' || field || '":';
    quoted text := '"(?:[^"\\]|\\.)*"';
    held text := substring(body FROM '[{,]' || label || '(' || quoted || '|\[' || quoted || '(?:,' || quoted || ')*\])');
  BEGIN
    IF held IS NULL THEN RETURN body; END IF;
    RETURN replace(body, label || held, label || CASE
      WHEN held LIKE '[%' THEN to_json(normal_names(ARRAY(SELECT json_array_elements_text(held::json))))
      ELSE to_json(normal_name(held::json #>> '{}')) END::text);
  EXCEPTION WHEN data_exception THEN
    -- Half of a character in a name must not stop the upgrade.
    RETURN body;
  END $$;`;

/** Assets' names and scopes keep their spelling: two that were stored apart must stay apart. */
const NAMES = `
  UPDATE asset_row
    SET owner = normal_name(owner), tags = normal_names(tags), body = with_normal_field(with_normal_field(body, 'owner'), 'tags')
    WHERE owner <> normal_name(owner) OR tags <> normal_names(tags);
  UPDATE asset_row SET match_keys = normal_names(match_keys) WHERE match_keys <> normal_names(match_keys);
  UPDATE finding_row SET assigned_to = normal_name(assigned_to), body = with_normal_field(body, 'assignedTo')
    WHERE assigned_to <> normal_name(assigned_to);
  UPDATE owner_rule_row SET body = with_normal_field(with_normal_field(body, 'owner'), 'tags');
  UPDATE rule_exception_row SET body = with_normal_field(body, 'tag');
  UPDATE sla_policy_row SET body = with_normal_field(body, 'tag');
  UPDATE triage_item SET assignee = normal_name(assignee) WHERE assignee <> normal_name(assignee);
  UPDATE local_webhook SET owner = normal_name(owner);
  DROP FUNCTION with_normal_field, normal_names, normal_name;`;

export class NormalNames extends SqlMigration {
  readonly name = 'NormalNames0000000000016';
  protected readonly sql = FUNCTIONS + NAMES;
}
