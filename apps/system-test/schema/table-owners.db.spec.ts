import { Platform, Settings } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import ts from 'typescript';
import { nodesOf, productSources } from './fixtures/sources';

const LEDGER_VIEWS =
  'scan_import asset asset_event observation finding finding_change owner_rule rule_exception sla_policy';

/** The one library that may name each table or view. Others go through what that library exports. */
const OWNED = {
  'libs/server/platform': 'migrations pgboss intel_version',
  'libs/server/http': 'quota_count',
  'libs/server/catalog': `catalog cve_source cve_score cve_change cve_chain cve_search cve_coverage cve_enquiry advisory_name
    advisory advisory_package advisory_ecosystem
    validated_chain feed_snapshot feed_fact feed_part feed_file feed_status epss_block sync_mark sync_job`,
  'libs/intel/access': 'account api_key api_usage',
  'libs/intel/accounts': 'account_session mail_token licence',
  'libs/intel/publishing': 'board bulk_snapshot bulk_chunk',
  'libs/intel/webhooks': 'intel_webhook intel_delivery',
  'libs/local/identity': 'local_install local_token local_user local_session sso_provider audit_entry',
  'libs/local/requests': 'exception_request',
  'libs/local/comments': 'finding_comment',
  'libs/local/overlay': 'cve_overlay cve_mark',
  'libs/local/estate': `ledger ledger_change ledger_log component component_list component_matching exploited_product
    scored_cve asset_inventory flaw finding_tally finding_entry sla_breach ${LEDGER_VIEWS.replace(/\w+/g, '$& $&_row')}`,
  'libs/local/triage': 'triage_queue triage_item triage_team_item triage_event',
  'libs/local/connectors': 'connector connector_run',
  'libs/local/imports': 'csv_mapping',
  'libs/local/cves': 'remediation_guide',
  'libs/local/webhooks':
    'local_webhook local_delivery webhook_subscription webhook_cve webhook_ticket ticket_rule team_digest',
};
const OWNERSHIPS = Object.entries(OWNED).flatMap(([owner, tables]) =>
  tables.split(/\s+/).map((table) => [table, owner]),
);
const OWNERS = new Map(OWNERSHIPS);

/** After a keyword, or in a list of tables after one. The source writes SQL's keywords in upper case. */
const TABLE_LIST =
  /\b(?:FROM|JOIN|INTO|UPDATE|USING|TABLE|TRUNCATE|ONLY)\s+(?:ONLY\s+)?((?:[\w."]+(?:\s+(?:AS\s+)?\w+)?\s*,\s*)*[\w."]+)/g;
/** Where a table is given by its name alone. */
const TAKES_TABLE = /^(Entity|insertRows|vacuum)$|table/i;

function namesIn(literal) {
  const inSql = [...literal.text.matchAll(TABLE_LIST)].flatMap(([, list]) =>
    list.split(',').map((item) => /^\s*"?(?:public"?\."?)?(\w*)/.exec(item)[1]),
  );
  // A name with an underscore is no ordinary word, so it counts anywhere but in an audit action such as "owner_rule.create".
  const unusual = literal.text.match(/(?<![\w.])[a-z0-9]+(?:_[a-z0-9]+)+(?![\w.])/g) ?? [];
  const holder = ts.isArrayLiteralExpression(literal.parent) ? literal.parent.parent : literal.parent;
  const label = ts.isCallExpression(holder) ? (holder.expression.name ?? holder.expression) : holder.name;
  return [...inSql, ...unusual, ...(TAKES_TABLE.test(label?.text ?? '') ? [literal.text] : [])];
}

/** Each table that is named outside its owner: in a text, or through its entity. */
function trespasses(sources) {
  const entities = new Map(
    [...sources.values()].flatMap((text) =>
      [...text.matchAll(/@Entity\('(\w+)'\)\s+(?:export )?class (\w+)/g)].map(([, table, name]) => [
        name,
        table,
      ]),
    ),
  );
  return [...sources].flatMap(([path, text]) => {
    const names = [...nodesOf(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true))].flatMap(
      (node) => {
        if (ts.isIdentifier(node)) return entities.get(node.text) ?? [];
        return ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) ? namesIn(node) : [];
      },
    );
    return [...new Set(names)]
      .filter((name) => OWNERS.has(name) && !path.startsWith(`${OWNERS.get(name)}/`))
      .map((name) => `${path} names ${name}, which belongs to ${OWNERS.get(name)}`);
  });
}

it('gives every table and view of a migrated database one owner', async () => {
  const place = await testDatabase();
  const platform = await Platform.open(new Settings(place.env));
  const relations = await platform.database
    .query(`SELECT table_name AS name FROM information_schema.tables WHERE table_schema = 'public'`)
    .finally(() => platform.close().then(place.drop));
  // The job queue makes its own schema when it first starts.
  const names = [...relations.map(({ name }) => name), 'pgboss'];
  expect(OWNERSHIPS.map(([table]) => table).sort()).toEqual(names.sort());
});

it('finds no table named outside its owner', () => {
  const sources = productSources();
  expect([...sources.keys()]).toContain('libs/local/estate/src/estate.ts');
  expect(trespasses(sources)).toEqual([]);
});

describe('the check', () => {
  const OWNER = ['libs/intel/access/src/entities.ts', `@Entity('account') export class AccountEntity {}`];
  const found = (code) => trespasses(new Map([OWNER, ['libs/intel/lookup/src/sample.ts', code]]));

  it.each([
    ['account', `sql.query('SELECT id FROM account')`],
    ['finding', 'sql.query(`SELECT ${columns} FROM due d\n JOIN finding f ON ${condition}`)'],
    ['asset', `sql.query('UPDATE due SET n = 1 FROM given g, asset a')`],
    ['ledger', `sql.query('UPDATE public."ledger" SET writer = NULL')`],
    ['pgboss', `sql.query('DELETE FROM pgboss.job')`],
    ['cve_score', `const from = isNew ? 'cve_score' : other`],
    ['board', `insertRows(sql, 'board', columns, rows)`],
    ['licence', `const TABLES = ['licence']`],
    ['account', `@Entity('account') class Copy {}`],
    ['account', `database.repository(AccountEntity)`],
  ])('fails for %s in: %s', (table, code) => {
    expect(found(code)).toEqual([expect.stringContaining(`lookup/src/sample.ts names ${table},`)]);
  });

  it.each([
    `throw invalid('licence', 'Take it from account settings.')`,
    `audit({ action: 'owner_rule.create', subject: 'catalog' })`,
    `// SELECT FROM account`,
  ])('passes %s', (code) => {
    expect(found(code)).toEqual([]);
  });
});
