-- The documented views for BI tools. Unlike the tables, they keep their columns from release to release.
-- Amounts are in whole units of a currency, or in coins.

CREATE SCHEMA IF NOT EXISTS reporting;

CREATE VIEW reporting.postings AS
SELECT e.stream, e.n AS event, e.line, e.environment, e.booked_on, e.effective_at, e.recorded_at, e.kind, e.store,
    e.app, e.product, e.country, e.reference, e.customer, e.creator, e.estimated, e.unit, p.account,
    trim_scale(p.amount * CASE WHEN e.unit = upper(e.unit) THEN 0.000001 ELSE 1 END) AS amount
FROM entries e, LATERAL (VALUES
    ('store_receivable', e.store_receivable), ('tax', e.tax), ('commission', e.commission), ('sales', e.sales),
    ('refunds', e.refunds), ('true_ups', e.true_ups), ('deferred_revenue', e.deferred_revenue),
    ('revenue_deferrals', e.revenue_deferrals), ('creator_payables', e.creator_payables),
    ('creator_costs', e.creator_costs), ('bank', e.bank), ('withholding_tax', e.withholding_tax),
    ('exchange_differences', e.exchange_differences), ('opening_balances', e.opening_balances),
    ('wallets', e.wallets), ('customer_debt', e.customer_debt), ('coins_issued', e.coins_issued),
    ('coins_spent', e.coins_spent), ('coins_expired', e.coins_expired), ('coins_clawed_back', e.coins_clawed_back)
) p (account, amount)
WHERE p.amount IS NOT NULL;

CREATE VIEW reporting.daily_sales AS
SELECT environment, day, store, app, product, country, unit AS currency,
    trim_scale(-sum(coalesce(sales, 0)) * 0.000001) AS gross,
    trim_scale(sum(coalesce(refunds, 0)) * 0.000001) AS refunds,
    trim_scale(sum(coalesce(tax, 0)) * 0.000001) AS tax,
    trim_scale(sum(coalesce(commission, 0)) * 0.000001) AS commission,
    trim_scale(sum(coalesce(store_receivable, 0)) * 0.000001) AS proceeds
FROM (SELECT * FROM totals UNION ALL SELECT * FROM totals_pending) t
WHERE kind IN ('sale', 'refund', 'refund_reversal', 'true_up') AND unit = upper(unit)
GROUP BY environment, day, store, app, product, country, unit;

CREATE VIEW reporting.charges AS
SELECT stream, environment, store, app, reference, product, kind, country, quantity, customer, creator,
    purchased_at, access_from, access_until, currency,
    trim_scale(gross * 0.000001) AS gross,
    trim_scale(proceeds * 0.000001) AS proceeds,
    trim_scale(refunded * 0.000001) AS refunded,
    before_opening
FROM charges
WHERE store IS NOT NULL;

CREATE VIEW reporting.payouts AS
SELECT p.id, p.stream AS run, r.run_at, p.creator, p.currency, trim_scale(p.amount * 0.000001) AS amount, p.failed_at
FROM payouts p JOIN payout_runs r USING (stream);
