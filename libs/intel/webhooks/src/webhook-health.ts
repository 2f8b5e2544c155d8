import type { Day } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import type { DeliveryAttempt } from './webhook.dto';

const FAILED_DAYS_TO_SWITCH_OFF = 7;

/** Any success ends the run of failed days, and turns the webhook back on. */
export async function recordAttempt(
  sql: Sql,
  webhookId: number,
  day: Day,
  attempt: DeliveryAttempt,
): Promise<void> {
  const recovery = `, status = 'active', failed_days = 0, judged_day = greatest(judged_day, $3)`;
  await sql.query(
    `UPDATE intel_webhook SET last_delivery = $2 ${attempt.delivered ? recovery : ''} WHERE id = $1`,
    [webhookId, JSON.stringify(attempt), ...(attempt.delivered ? [day] : [])],
  );
}

/** Counts the day as failed, unless it had a success, has been counted, or has a delivery still waiting. */
export async function recordGivingUp(sql: Sql, webhookId: number, day: Day): Promise<void> {
  await sql.query(
    `UPDATE intel_webhook SET failed_days = failed_days + 1, judged_day = $2,
       status = CASE WHEN failed_days + 1 >= $3 THEN 'disabled' ELSE status END
     WHERE id = $1 AND (judged_day IS NULL OR judged_day < $2)
       AND NOT EXISTS (SELECT FROM intel_delivery WHERE webhook_id = $1 AND day = $2)`,
    [webhookId, day, FAILED_DAYS_TO_SWITCH_OFF],
  );
}
