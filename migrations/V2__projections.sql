-- Projections. `tillbook rebuild` makes every one of them again from the log.
-- Rows are written in PostgreSQL's binary format, so the order of columns is part of the code.

CREATE TABLE streams (
    stream uuid PRIMARY KEY,
    folded integer NOT NULL,
    rules integer NOT NULL,
    acknowledge_by timestamptz,
    state bytea NOT NULL
) WITH (fillfactor = 70, toast_tuple_target = 8160);
CREATE INDEX streams_unacknowledged ON streams (acknowledge_by) WHERE acknowledge_by IS NOT NULL;

-- The journal. An entry is in one unit, a currency's millionths or a wallet's coins, and has a column for
-- each account: debits positive, credits negative.
CREATE TABLE entries (
    stream uuid NOT NULL,
    n integer NOT NULL,
    line integer NOT NULL,
    recorded_at timestamptz NOT NULL,
    effective_at timestamptz NOT NULL,
    booked_on date NOT NULL,
    kind text NOT NULL,
    environment text COLLATE "C" NOT NULL,
    unit text NOT NULL,
    store text,
    app text,
    product text,
    country text,
    reference text,
    customer text COLLATE "C",
    creator text COLLATE "C",
    payable_at timestamptz,
    cause uuid,
    estimated boolean NOT NULL,
    store_receivable bigint, tax bigint, commission bigint, sales bigint, refunds bigint, true_ups bigint,
    deferred_revenue bigint, revenue_deferrals bigint, creator_payables bigint, creator_costs bigint, bank bigint,
    withholding_tax bigint, exchange_differences bigint, opening_balances bigint, wallets bigint,
    customer_debt bigint, coins_issued bigint, coins_spent bigint, coins_expired bigint, coins_clawed_back bigint,
    PRIMARY KEY (stream, n, line),
    CONSTRAINT balanced CHECK (
        coalesce(store_receivable, 0) + coalesce(tax, 0) + coalesce(commission, 0) + coalesce(sales, 0) +
        coalesce(refunds, 0) + coalesce(true_ups, 0) + coalesce(deferred_revenue, 0) +
        coalesce(revenue_deferrals, 0) + coalesce(creator_payables, 0) + coalesce(creator_costs, 0) +
        coalesce(bank, 0) + coalesce(withholding_tax, 0) + coalesce(exchange_differences, 0) +
        coalesce(opening_balances, 0) + coalesce(wallets, 0) + coalesce(customer_debt, 0) +
        coalesce(coins_issued, 0) + coalesce(coins_spent, 0) + coalesce(coins_expired, 0) +
        coalesce(coins_clawed_back, 0) = 0
    )
);
CREATE INDEX entries_by_day ON entries (booked_on, stream);
CREATE INDEX entries_in_sandbox ON entries (booked_on, stream) WHERE environment = 'sandbox';
-- Finds the entries recorded since a time at almost no cost, since that is the order they are written in.
-- A rebuild into empty tables writes in another order, and then this helps only with times after that rebuild.
CREATE INDEX entries_by_recording ON entries USING brin (recorded_at) WITH (pages_per_range = 512, autosummarize);
CREATE INDEX entries_by_customer ON entries (customer, recorded_at) WHERE customer IS NOT NULL;
CREATE INDEX entries_by_creator ON entries (creator, environment, recorded_at) WHERE payable_at IS NOT NULL;
CREATE INDEX entries_by_hold ON entries (creator, payable_at) WHERE payable_at IS NOT NULL;

CREATE TABLE charges (
    stream uuid NOT NULL,
    key text COLLATE "C" NOT NULL,
    reference text COLLATE "C",
    environment text NOT NULL,
    store text,
    app text,
    product text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    country text,
    quantity bigint NOT NULL,
    -- Who has its access, and who has its coins.
    customer text COLLATE "C",
    holder text COLLATE "C",
    creator text,
    purchased_at timestamptz NOT NULL,
    access_from timestamptz,
    access_until timestamptz,
    currency text,
    gross bigint,
    proceeds bigint,
    -- In millionths.
    refunded_share bigint NOT NULL,
    refunded bigint,
    decided_at timestamptz,
    before_opening boolean NOT NULL,
    -- What it waits for, separated by commas.
    waits text,
    PRIMARY KEY (stream, key)
);
CREATE INDEX charges_by_customer ON charges (customer) WHERE customer IS NOT NULL;
CREATE INDEX charges_by_reference ON charges (reference) WHERE reference IS NOT NULL;
CREATE INDEX charges_by_end ON charges (access_until) WHERE access_until < '9999-01-01Z';
CREATE INDEX charges_waiting ON charges (stream) WHERE waits IS NOT NULL;

-- Further transaction ids of a charge.
CREATE TABLE restores (
    stream uuid NOT NULL,
    reference text COLLATE "C" NOT NULL,
    charge text COLLATE "C" NOT NULL,
    PRIMARY KEY (stream, reference)
);
CREATE INDEX restores_by_reference ON restores (reference);

-- Each charge once for each transaction or order id that names it.
CREATE VIEW named_charges AS
SELECT reference AS name, * FROM charges
UNION ALL
SELECT r.reference, c.* FROM restores r JOIN charges c ON (c.stream, c.key) = (r.stream, r.charge);

CREATE TABLE lots (
    stream uuid NOT NULL,
    charge text COLLATE "C" NOT NULL,
    wallet text COLLATE "C" NOT NULL,
    part integer NOT NULL,
    environment text COLLATE "C" NOT NULL,
    customer text COLLATE "C" NOT NULL,
    promotional boolean NOT NULL,
    since timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    lapsed boolean NOT NULL,
    granted bigint NOT NULL,
    drawn bigint NOT NULL,
    coins bigint NOT NULL,
    -- The lot bears on balances before this time. The indexes use these two instead of `coins`, so that most
    -- spends change no indexed column.
    open_until timestamptz NOT NULL,
    lapses_at timestamptz,
    PRIMARY KEY (stream, charge, wallet, part)
) WITH (fillfactor = 80);
CREATE INDEX lots_by_customer ON lots (customer, environment, wallet, open_until);
CREATE INDEX lots_lapsing ON lots (lapses_at) WHERE lapses_at IS NOT NULL;

CREATE TABLE customers (
    stream uuid PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    alias_of text COLLATE "C",
    consent_at timestamptz,
    consent boolean,
    tester_at timestamptz,
    tester boolean
);
CREATE INDEX customers_aliases ON customers (alias_of) WHERE alias_of IS NOT NULL;

-- A run's id is its stream.
CREATE TABLE payout_runs (
    stream uuid PRIMARY KEY,
    run_at timestamptz NOT NULL,
    through timestamptz NOT NULL
);

CREATE TABLE payouts (
    stream uuid NOT NULL,
    id uuid NOT NULL UNIQUE,
    creator text NOT NULL,
    currency text NOT NULL,
    amount bigint NOT NULL,
    failed_at timestamptz,
    failure text,
    PRIMARY KEY (stream, id)
);

CREATE TABLE refund_requests (
    stream uuid NOT NULL,
    delivery_id text COLLATE "C" NOT NULL,
    store text NOT NULL,
    app text NOT NULL,
    environment text,
    reference text COLLATE "C" NOT NULL,
    reason text NOT NULL,
    requested_at timestamptz NOT NULL,
    deadline timestamptz NOT NULL,
    answered_at timestamptz,
    answer text,
    PRIMARY KEY (stream, delivery_id)
);
CREATE INDEX refund_requests_by_time ON refund_requests (requested_at, delivery_id);
CREATE INDEX refund_requests_by_id ON refund_requests (delivery_id);

-- Roll-ups. Writers only insert into a `_pending` table, so no row is contended; a background task moves
-- those rows into the totals, and readers add the two.

CREATE TABLE totals_pending (
    environment text NOT NULL,
    day date NOT NULL,
    kind text NOT NULL,
    unit text NOT NULL,
    store text NOT NULL,
    app text NOT NULL,
    product text NOT NULL,
    country text NOT NULL,
    store_receivable bigint, tax bigint, commission bigint, sales bigint, refunds bigint, true_ups bigint,
    deferred_revenue bigint, revenue_deferrals bigint, creator_payables bigint, creator_costs bigint, bank bigint,
    withholding_tax bigint, exchange_differences bigint, opening_balances bigint, wallets bigint,
    customer_debt bigint, coins_issued bigint, coins_spent bigint, coins_expired bigint, coins_clawed_back bigint
);

CREATE TABLE totals (
    environment text COLLATE "C" NOT NULL,
    day date NOT NULL,
    kind text COLLATE "C" NOT NULL,
    unit text COLLATE "C" NOT NULL,
    store text COLLATE "C" NOT NULL,
    app text COLLATE "C" NOT NULL,
    product text COLLATE "C" NOT NULL,
    country text COLLATE "C" NOT NULL,
    store_receivable numeric, tax numeric, commission numeric, sales numeric, refunds numeric, true_ups numeric,
    deferred_revenue numeric, revenue_deferrals numeric, creator_payables numeric, creator_costs numeric,
    bank numeric, withholding_tax numeric, exchange_differences numeric, opening_balances numeric, wallets numeric,
    customer_debt numeric, coins_issued numeric, coins_spent numeric, coins_expired numeric,
    coins_clawed_back numeric,
    PRIMARY KEY (environment, day, kind, unit, store, app, product, country)
) WITH (fillfactor = 80);

-- What creators have earned, by when it becomes payable. A bucket is that time in Unix milliseconds shifted
-- right by `shift` bits; with four sizes of bucket, any "held" is the sum of a few rows.
CREATE TABLE earnings_pending (
    environment text NOT NULL,
    creator text COLLATE "C" NOT NULL,
    currency text NOT NULL,
    bucket bigint NOT NULL,
    owed bigint NOT NULL,
    paid bigint NOT NULL
);
CREATE INDEX earnings_pending_by_creator ON earnings_pending (creator);

CREATE TABLE earnings (
    environment text COLLATE "C" NOT NULL,
    creator text COLLATE "C" NOT NULL,
    shift integer NOT NULL,
    bucket bigint NOT NULL,
    currency text COLLATE "C" NOT NULL,
    owed numeric NOT NULL,
    paid numeric NOT NULL,
    PRIMARY KEY (environment, shift, creator, bucket, currency)
) WITH (fillfactor = 80);

-- The number of notifications in the log is the sum of these rows.
CREATE TABLE delivery_counts (
    deliveries bigint NOT NULL
);
