-- What reaches a person, what a rebuild is held to, and whether the projections are whole.

-- Work that was given up stays here, with a `run_at` of infinity, until it is tried again.
ALTER TABLE jobs
    ADD environment text NOT NULL DEFAULT 'production',
    -- A purchase whose coins cannot be spent until this job has found out how many were refunded.
    ADD holds_coins_of uuid,
    ADD put_off_at timestamptz,
    ADD given_up_at timestamptz,
    -- Whether it was given up because the store's answer could not be read.
    ADD unreadable boolean NOT NULL DEFAULT false,
    -- A person has seen it: it is not listed, and holds up no close.
    ADD dismissed boolean NOT NULL DEFAULT false;
CREATE INDEX jobs_holding_coins ON jobs (holds_coins_of) WHERE holds_coins_of IS NOT NULL;

-- The app's endpoints that have asked for fewer messages, or for none.
CREATE TABLE endpoints (
    lane text COLLATE "C" PRIMARY KEY,
    paused_until timestamptz NOT NULL,
    is_gone boolean NOT NULL
);

ALTER TABLE set_aside
    ADD environment text NOT NULL DEFAULT 'production',
    -- The event that cannot be folded, if one is to blame.
    ADD n integer;

-- When a customer's access may run out although no charge ends then, as with passes whose days add up.
CREATE TABLE moved_endings (
    ends_at timestamptz NOT NULL,
    environment text NOT NULL,
    customer text COLLATE "C" NOT NULL,
    PRIMARY KEY (ends_at, environment, customer)
);

-- Projections.

-- The app in which the purchase is waiting to be acknowledged or consumed.
ALTER TABLE streams ADD acknowledge_in text COLLATE "C";
CREATE INDEX streams_to_acknowledge ON streams (acknowledge_in) WHERE acknowledge_in IS NOT NULL;

-- When to ask the store whether the subscription was renewed.
ALTER TABLE streams ADD reread_at timestamptz;
CREATE INDEX streams_to_reread ON streams (reread_at) WHERE reread_at IS NOT NULL;

ALTER TABLE charges
    -- The id under which the catalog may list it, where that is not its product's, and the id that applies otherwise.
    ADD listing text COLLATE "C",
    ADD fallback text COLLATE "C",
    -- A pass's days begin when those of the passes before it end.
    ADD pass_ms bigint,
    ADD pass_revoked_at timestamptz,
    ADD awaits_renewal boolean NOT NULL DEFAULT false,
    -- It is neither shared by a family, nor booked as another charge.
    ADD is_paid_for boolean NOT NULL DEFAULT false;

CREATE INDEX periods_by_key ON charges (key) WHERE is_paid_for AND kind = 'period';

CREATE OR REPLACE VIEW named_charges AS
SELECT reference AS name, * FROM charges
UNION ALL
SELECT r.reference, c.* FROM restores r JOIN charges c ON (c.stream, c.key) = (r.stream, r.charge);

CREATE OR REPLACE VIEW reporting.daily_sales AS
SELECT environment, day, store, app, product, country, unit AS currency,
    trim_scale(-sum(coalesce(sales, 0)) * 0.000001) AS gross,
    trim_scale(sum(coalesce(refunds, 0)) * 0.000001) AS refunds,
    trim_scale(sum(coalesce(tax, 0)) * 0.000001) AS tax,
    trim_scale(sum(coalesce(commission, 0)) * 0.000001) AS commission,
    trim_scale(sum(coalesce(store_receivable, 0)) * 0.000001) AS proceeds
FROM (SELECT * FROM totals UNION ALL SELECT * FROM totals_pending) t
WHERE kind IN ('sale', 'refund', 'upgrade', 'refund_reversal', 'true_up') AND unit = upper(unit)
GROUP BY environment, day, store, app, product, country, unit;

-- What a store signed or sent, and this release cannot read.
CREATE TABLE unreadable (
    stream uuid NOT NULL,
    n integer NOT NULL,
    environment text NOT NULL,
    store text NOT NULL,
    kind text NOT NULL,
    delivery_id text,
    recorded_at timestamptz NOT NULL,
    PRIMARY KEY (stream, n)
);

-- The items that a person has taken off the list of what needs attention. An item's id is its stream.
CREATE TABLE dismissals (
    stream uuid PRIMARY KEY,
    kind text COLLATE "C" NOT NULL,
    purchase uuid,
    subject text COLLATE "C" NOT NULL
);
CREATE INDEX dismissals_by_purchase ON dismissals (purchase);

-- The news that has a posted period trued up again: of this order or, where it is empty, of any sale in its days.
CREATE TABLE awaited_sales (
    stream uuid NOT NULL,
    reference text COLLATE "C" NOT NULL,
    store text NOT NULL,
    first_day date NOT NULL,
    last_day date NOT NULL,
    PRIMARY KEY (stream, reference)
);
CREATE INDEX awaited_sales_by_reference ON awaited_sales (reference);

-- How often a projection has been emptied since the last rebuild. Reads and commands wait while it is not 0.
ALTER TABLE rules ADD emptied integer NOT NULL DEFAULT 0;

CREATE FUNCTION note_emptied() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    is_empty boolean := true;
BEGIN
    IF TG_OP = 'DELETE' THEN
        -- A rebuild deletes the rows that it is about to write again.
        IF current_setting('tillbook.rewriting', true) = 'on' OR NOT EXISTS (SELECT FROM deleted) THEN
            RETURN NULL;
        END IF;
        EXECUTE format('SELECT NOT EXISTS (SELECT FROM %s)', TG_RELID::regclass) INTO is_empty;
    END IF;
    UPDATE rules SET emptied = emptied + 1 WHERE is_empty;
    RETURN NULL;
END
$$;

DO $$
DECLARE
    -- These are emptied row by row all the time.
    queues text[] := '{totals_pending, earnings_pending}';
    projections text[] := '{streams, entries, charges, restores, lots, customers, payout_runs, payouts,
        refund_requests, unreadable, dismissals, awaited_sales, totals, earnings}';
    name text;
BEGIN
    FOREACH name IN ARRAY projections || queues LOOP
        EXECUTE format('CREATE TRIGGER truncated AFTER TRUNCATE ON %I EXECUTE FUNCTION note_emptied()', name);
        EXECUTE format('ALTER TABLE %I ENABLE ALWAYS TRIGGER truncated', name);
    END LOOP;
    FOREACH name IN ARRAY projections LOOP
        EXECUTE format('CREATE TRIGGER emptied AFTER DELETE ON %I REFERENCING OLD TABLE AS deleted
            EXECUTE FUNCTION note_emptied()', name);
        EXECUTE format('ALTER TABLE %I ENABLE ALWAYS TRIGGER emptied', name);
    END LOOP;
END
$$;
