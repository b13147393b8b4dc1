--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: reporting; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA reporting;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: announcements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.announcements (
    id bigint NOT NULL,
    changes bytea NOT NULL
);
ALTER TABLE ONLY public.announcements ALTER COLUMN changes SET STORAGE EXTERNAL;


--
-- Name: announcements_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.announcements ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.announcements_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.api_keys (
    name text NOT NULL,
    role text NOT NULL,
    hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);


--
-- Name: apple_headers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.apple_headers (
    id uuid NOT NULL,
    header text NOT NULL
);


--
-- Name: charges; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.charges (
    stream uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    reference text COLLATE pg_catalog."C",
    environment text NOT NULL,
    store text,
    app text,
    product text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    country text,
    quantity bigint NOT NULL,
    customer text COLLATE pg_catalog."C",
    holder text COLLATE pg_catalog."C",
    creator text,
    purchased_at timestamp with time zone NOT NULL,
    access_from timestamp with time zone,
    access_until timestamp with time zone,
    currency text,
    gross bigint,
    proceeds bigint,
    refunded_share bigint NOT NULL,
    refunded bigint,
    decided_at timestamp with time zone,
    before_opening boolean NOT NULL,
    waits text
);


--
-- Name: customers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.customers (
    stream uuid NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    alias_of text COLLATE pg_catalog."C",
    consent_at timestamp with time zone,
    consent boolean,
    tester_at timestamp with time zone,
    tester boolean
);


--
-- Name: delivery_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.delivery_counts (
    deliveries bigint NOT NULL
);


--
-- Name: dirty; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.dirty (
    stream uuid NOT NULL,
    n integer NOT NULL,
    customer text,
    since timestamp with time zone NOT NULL
);


--
-- Name: earnings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.earnings (
    environment text NOT NULL COLLATE pg_catalog."C",
    creator text NOT NULL COLLATE pg_catalog."C",
    shift integer NOT NULL,
    bucket bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    owed numeric NOT NULL,
    paid numeric NOT NULL
)
WITH (fillfactor='80');


--
-- Name: earnings_pending; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.earnings_pending (
    environment text NOT NULL,
    creator text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL,
    bucket bigint NOT NULL,
    owed bigint NOT NULL,
    paid bigint NOT NULL
);


--
-- Name: entries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.entries (
    stream uuid NOT NULL,
    n integer NOT NULL,
    line integer NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    effective_at timestamp with time zone NOT NULL,
    booked_on date NOT NULL,
    kind text NOT NULL,
    environment text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL,
    store text,
    app text,
    product text,
    country text,
    reference text,
    customer text COLLATE pg_catalog."C",
    creator text COLLATE pg_catalog."C",
    payable_at timestamp with time zone,
    cause uuid,
    estimated boolean NOT NULL,
    store_receivable bigint,
    tax bigint,
    commission bigint,
    sales bigint,
    refunds bigint,
    true_ups bigint,
    deferred_revenue bigint,
    revenue_deferrals bigint,
    creator_payables bigint,
    creator_costs bigint,
    bank bigint,
    withholding_tax bigint,
    exchange_differences bigint,
    opening_balances bigint,
    wallets bigint,
    customer_debt bigint,
    coins_issued bigint,
    coins_spent bigint,
    coins_expired bigint,
    coins_clawed_back bigint,
    CONSTRAINT balanced CHECK (((((((((((((((((((((COALESCE(store_receivable, (0)::bigint) + COALESCE(tax, (0)::bigint)) + COALESCE(commission, (0)::bigint)) + COALESCE(sales, (0)::bigint)) + COALESCE(refunds, (0)::bigint)) + COALESCE(true_ups, (0)::bigint)) + COALESCE(deferred_revenue, (0)::bigint)) + COALESCE(revenue_deferrals, (0)::bigint)) + COALESCE(creator_payables, (0)::bigint)) + COALESCE(creator_costs, (0)::bigint)) + COALESCE(bank, (0)::bigint)) + COALESCE(withholding_tax, (0)::bigint)) + COALESCE(exchange_differences, (0)::bigint)) + COALESCE(opening_balances, (0)::bigint)) + COALESCE(wallets, (0)::bigint)) + COALESCE(customer_debt, (0)::bigint)) + COALESCE(coins_issued, (0)::bigint)) + COALESCE(coins_spent, (0)::bigint)) + COALESCE(coins_expired, (0)::bigint)) + COALESCE(coins_clawed_back, (0)::bigint)) = 0))
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    stream uuid NOT NULL,
    n integer NOT NULL,
    epoch integer NOT NULL,
    "position" bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    key uuid,
    format smallint NOT NULL,
    actor text,
    hash bytea NOT NULL,
    body bytea NOT NULL
)
WITH (toast_tuple_target='8160');


--
-- Name: events_position_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.events ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: idempotency_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.idempotency_keys (
    key uuid NOT NULL,
    request uuid NOT NULL,
    response text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id uuid NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    task jsonb NOT NULL,
    wants text[] NOT NULL,
    generation integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    run_at timestamp with time zone NOT NULL,
    lease uuid,
    failures integer DEFAULT 0 NOT NULL,
    last_error text
);


--
-- Name: lots; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.lots (
    stream uuid NOT NULL,
    charge text NOT NULL COLLATE pg_catalog."C",
    wallet text NOT NULL COLLATE pg_catalog."C",
    part integer NOT NULL,
    environment text NOT NULL COLLATE pg_catalog."C",
    customer text NOT NULL COLLATE pg_catalog."C",
    promotional boolean NOT NULL,
    since timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    lapsed boolean NOT NULL,
    granted bigint NOT NULL,
    drawn bigint NOT NULL,
    coins bigint NOT NULL,
    open_until timestamp with time zone NOT NULL,
    lapses_at timestamp with time zone
)
WITH (fillfactor='80');


--
-- Name: message_attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.message_attempts (
    id bigint NOT NULL,
    "position" bigint NOT NULL,
    endpoint text NOT NULL,
    attempted_at timestamp with time zone DEFAULT now() NOT NULL,
    error text
);


--
-- Name: message_attempts_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.message_attempts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.message_attempts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.messages (
    "position" bigint NOT NULL,
    environment text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    body text NOT NULL
);


--
-- Name: restores; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.restores (
    stream uuid NOT NULL,
    reference text NOT NULL COLLATE pg_catalog."C",
    charge text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: named_charges; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.named_charges AS
 SELECT charges.reference AS name,
    charges.stream,
    charges.key,
    charges.reference,
    charges.environment,
    charges.store,
    charges.app,
    charges.product,
    charges.kind,
    charges.country,
    charges.quantity,
    charges.customer,
    charges.holder,
    charges.creator,
    charges.purchased_at,
    charges.access_from,
    charges.access_until,
    charges.currency,
    charges.gross,
    charges.proceeds,
    charges.refunded_share,
    charges.refunded,
    charges.decided_at,
    charges.before_opening,
    charges.waits
   FROM public.charges
UNION ALL
 SELECT r.reference AS name,
    c.stream,
    c.key,
    c.reference,
    c.environment,
    c.store,
    c.app,
    c.product,
    c.kind,
    c.country,
    c.quantity,
    c.customer,
    c.holder,
    c.creator,
    c.purchased_at,
    c.access_from,
    c.access_until,
    c.currency,
    c.gross,
    c.proceeds,
    c.refunded_share,
    c.refunded,
    c.decided_at,
    c.before_opening,
    c.waits
   FROM (public.restores r
     JOIN public.charges c ON (((c.stream = r.stream) AND (c.key = r.charge))));


--
-- Name: payout_runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.payout_runs (
    stream uuid NOT NULL,
    run_at timestamp with time zone NOT NULL,
    through timestamp with time zone NOT NULL
);


--
-- Name: payouts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.payouts (
    stream uuid NOT NULL,
    id uuid NOT NULL,
    creator text NOT NULL,
    currency text NOT NULL,
    amount bigint NOT NULL,
    failed_at timestamp with time zone,
    failure text
);


--
-- Name: progress; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.progress (
    name text NOT NULL,
    state jsonb NOT NULL
);


--
-- Name: refinery_schema_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refinery_schema_history (
    version integer NOT NULL,
    name character varying(255),
    applied_on character varying(255),
    checksum character varying(255)
);


--
-- Name: refund_requests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refund_requests (
    stream uuid NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL,
    app text NOT NULL,
    environment text,
    reference text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    deadline timestamp with time zone NOT NULL,
    answered_at timestamp with time zone,
    answer text
);


--
-- Name: repeats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.repeats (
    environment text NOT NULL,
    day date NOT NULL,
    store text NOT NULL,
    kind text NOT NULL,
    currency text NOT NULL,
    repeats bigint NOT NULL,
    amount numeric NOT NULL
);


--
-- Name: rules; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rules (
    version integer NOT NULL,
    upgraded boolean NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    hash bytea NOT NULL,
    key_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: set_aside; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.set_aside (
    stream uuid NOT NULL,
    reason text NOT NULL,
    since timestamp with time zone NOT NULL,
    retry_at timestamp with time zone NOT NULL
);


--
-- Name: streams; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.streams (
    stream uuid NOT NULL,
    folded integer NOT NULL,
    rules integer NOT NULL,
    acknowledge_by timestamp with time zone,
    state bytea NOT NULL
)
WITH (fillfactor='70', toast_tuple_target='8160');


--
-- Name: totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.totals (
    environment text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    app text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    store_receivable numeric,
    tax numeric,
    commission numeric,
    sales numeric,
    refunds numeric,
    true_ups numeric,
    deferred_revenue numeric,
    revenue_deferrals numeric,
    creator_payables numeric,
    creator_costs numeric,
    bank numeric,
    withholding_tax numeric,
    exchange_differences numeric,
    opening_balances numeric,
    wallets numeric,
    customer_debt numeric,
    coins_issued numeric,
    coins_spent numeric,
    coins_expired numeric,
    coins_clawed_back numeric
)
WITH (fillfactor='80');


--
-- Name: totals_pending; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.totals_pending (
    environment text NOT NULL,
    day date NOT NULL,
    kind text NOT NULL,
    unit text NOT NULL,
    store text NOT NULL,
    app text NOT NULL,
    product text NOT NULL,
    country text NOT NULL,
    store_receivable bigint,
    tax bigint,
    commission bigint,
    sales bigint,
    refunds bigint,
    true_ups bigint,
    deferred_revenue bigint,
    revenue_deferrals bigint,
    creator_payables bigint,
    creator_costs bigint,
    bank bigint,
    withholding_tax bigint,
    exchange_differences bigint,
    opening_balances bigint,
    wallets bigint,
    customer_debt bigint,
    coins_issued bigint,
    coins_spent bigint,
    coins_expired bigint,
    coins_clawed_back bigint
);


--
-- Name: charges; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.charges AS
 SELECT charges.stream,
    charges.environment,
    charges.store,
    charges.app,
    charges.reference,
    charges.product,
    charges.kind,
    charges.country,
    charges.quantity,
    charges.customer,
    charges.creator,
    charges.purchased_at,
    charges.access_from,
    charges.access_until,
    charges.currency,
    trim_scale(((charges.gross)::numeric * 0.000001)) AS gross,
    trim_scale(((charges.proceeds)::numeric * 0.000001)) AS proceeds,
    trim_scale(((charges.refunded)::numeric * 0.000001)) AS refunded,
    charges.before_opening
   FROM public.charges
  WHERE (charges.store IS NOT NULL);


--
-- Name: daily_sales; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.daily_sales AS
 SELECT t.environment,
    t.day,
    t.store,
    t.app,
    t.product,
    t.country,
    t.unit AS currency,
    trim_scale(((- sum(COALESCE(t.sales, (0)::numeric))) * 0.000001)) AS gross,
    trim_scale((sum(COALESCE(t.refunds, (0)::numeric)) * 0.000001)) AS refunds,
    trim_scale((sum(COALESCE(t.tax, (0)::numeric)) * 0.000001)) AS tax,
    trim_scale((sum(COALESCE(t.commission, (0)::numeric)) * 0.000001)) AS commission,
    trim_scale((sum(COALESCE(t.store_receivable, (0)::numeric)) * 0.000001)) AS proceeds
   FROM ( SELECT totals.environment,
            totals.day,
            totals.kind,
            totals.unit,
            totals.store,
            totals.app,
            totals.product,
            totals.country,
            totals.store_receivable,
            totals.tax,
            totals.commission,
            totals.sales,
            totals.refunds,
            totals.true_ups,
            totals.deferred_revenue,
            totals.revenue_deferrals,
            totals.creator_payables,
            totals.creator_costs,
            totals.bank,
            totals.withholding_tax,
            totals.exchange_differences,
            totals.opening_balances,
            totals.wallets,
            totals.customer_debt,
            totals.coins_issued,
            totals.coins_spent,
            totals.coins_expired,
            totals.coins_clawed_back
           FROM public.totals
        UNION ALL
         SELECT totals_pending.environment,
            totals_pending.day,
            totals_pending.kind,
            totals_pending.unit,
            totals_pending.store,
            totals_pending.app,
            totals_pending.product,
            totals_pending.country,
            totals_pending.store_receivable,
            totals_pending.tax,
            totals_pending.commission,
            totals_pending.sales,
            totals_pending.refunds,
            totals_pending.true_ups,
            totals_pending.deferred_revenue,
            totals_pending.revenue_deferrals,
            totals_pending.creator_payables,
            totals_pending.creator_costs,
            totals_pending.bank,
            totals_pending.withholding_tax,
            totals_pending.exchange_differences,
            totals_pending.opening_balances,
            totals_pending.wallets,
            totals_pending.customer_debt,
            totals_pending.coins_issued,
            totals_pending.coins_spent,
            totals_pending.coins_expired,
            totals_pending.coins_clawed_back
           FROM public.totals_pending) t
  WHERE ((t.kind = ANY (ARRAY['sale'::text, 'refund'::text, 'refund_reversal'::text, 'true_up'::text])) AND (t.unit = upper(t.unit)))
  GROUP BY t.environment, t.day, t.store, t.app, t.product, t.country, t.unit;


--
-- Name: payouts; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.payouts AS
 SELECT p.id,
    p.stream AS run,
    r.run_at,
    p.creator,
    p.currency,
    trim_scale(((p.amount)::numeric * 0.000001)) AS amount,
    p.failed_at
   FROM (public.payouts p
     JOIN public.payout_runs r USING (stream));


--
-- Name: postings; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.postings AS
 SELECT e.stream,
    e.n AS event,
    e.line,
    e.environment,
    e.booked_on,
    e.effective_at,
    e.recorded_at,
    e.kind,
    e.store,
    e.app,
    e.product,
    e.country,
    e.reference,
    e.customer,
    e.creator,
    e.estimated,
    e.unit,
    p.account,
    trim_scale(((p.amount)::numeric *
        CASE
            WHEN (e.unit = upper(e.unit)) THEN 0.000001
            ELSE (1)::numeric
        END)) AS amount
   FROM public.entries e,
    LATERAL ( VALUES ('store_receivable'::text,e.store_receivable), ('tax'::text,e.tax), ('commission'::text,e.commission), ('sales'::text,e.sales), ('refunds'::text,e.refunds), ('true_ups'::text,e.true_ups), ('deferred_revenue'::text,e.deferred_revenue), ('revenue_deferrals'::text,e.revenue_deferrals), ('creator_payables'::text,e.creator_payables), ('creator_costs'::text,e.creator_costs), ('bank'::text,e.bank), ('withholding_tax'::text,e.withholding_tax), ('exchange_differences'::text,e.exchange_differences), ('opening_balances'::text,e.opening_balances), ('wallets'::text,e.wallets), ('customer_debt'::text,e.customer_debt), ('coins_issued'::text,e.coins_issued), ('coins_spent'::text,e.coins_spent), ('coins_expired'::text,e.coins_expired), ('coins_clawed_back'::text,e.coins_clawed_back)) p(account, amount)
  WHERE (p.amount IS NOT NULL);


--
-- Data for Name: announcements; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.announcements (id, changes) FROM stdin;
\.


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (name, role, hash, created_at, revoked_at) FROM stdin;
\.


--
-- Data for Name: apple_headers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.apple_headers (id, header) FROM stdin;
3501ab1c-43d1-3f7d-930e-083cdb064eff	eyJhbGciOiJFUzI1NiIsIng1YyI6WyJNSUlFTVRDQ0E3YWdBd0lCQWdJVUt5d2FWZnBNeTNXZmR0enlJZjhIeUZkK214UXdDZ1lJS29aSXpqMEVBd013U0RFcE1DY0dBMVVFQXd3Z1UybHRkV3hoZEdWa0lFUmxkbVZzYjNCbGNpQlNaV3hoZEdsdmJuTWdRMEV4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pBZUZ3MHhOekF4TURZeE5EUXdOREphRncweU9UQXlNREl4TkRRd05ESmFNRUV4SWpBZ0JnTlZCQU1NR1ZOcGJYVnNZWFJsWkNCU1pXTmxhWEIwSUZOcFoyNXBibWN4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkVNeUVyaWgyODNCV0E2dkZNZ2RhdjU5dWNwUEV6RytVK1BGeG84UEZCU2FMRkJLS1lZSFVXSjA0ZnEzYmsrcXc0V0tiNzJXclVZeVdQcXBBUDlkc2VhamdnS0RNSUlDZnpBZkJnTlZIU01FR0RBV2dCVGJ3KzJYdGNwNENrUVo2OTZTWXc3a2xpNVhqVEFPQmdOVkhROEJBZjhFQkFNQ0I0QXdIUVlEVlIwT0JCWUVGUGwzSVBiVlBlWE9NQnNRRnZ1emlrKzN5QXNHTUF3R0ExVWRFd0VCL3dRQ01BQXdFQVlLS29aSWh2ZGpaQVlMQVFRQ0JRQXdOd1lJS3dZQkJRVUhBUUVFS3pBcE1DY0dDQ3NHQVFVRkJ6QUJoaHRvZEhSd09pOHZNVEkzTGpBdU1DNHhPak01TlRBMUwyOWpjM0F3Z2dIU0Jna3JCZ0VFQVlIOVdRRUVnZ0hEQklJQnZ5NHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGpBS0JnZ3Foa2pPUFFRREF3TnBBREJtQWpFQW5CQTZHM3ByNnVHSUhKQ2xrcWhOT1luc0dQTEZRRnkyUVJrcGczc21NMUxTVzRmSmJFZTFtcWNYeUdzZlFHYTlBakVBczVaOFpxakUyV0t6SG9yNVdOMGp5M0lWYmpHQjMyM2o0MHNvVUY1VnQ3MTdsTUNGS0pIbms1c2crek9UT3pCKyIsIk1JSURGakNDQXB5Z0F3SUJBZ0lVR2JTWFh5OEw1cTVJMTlKcjJ4a3YraEJYNGZVd0NnWUlLb1pJemowRUF3TXdPVEVhTUJnR0ExVUVBd3dSVTJsdGRXeGhkR1ZrSUZKdmIzUWdRMEV4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pBZUZ3MHhOekF4TURZeE5EUXdOREphRncwek56QXhNREV4TkRRd05ESmFNRWd4S1RBbkJnTlZCQU1NSUZOcGJYVnNZWFJsWkNCRVpYWmxiRzl3WlhJZ1VtVnNZWFJwYjI1eklFTkJNUnN3R1FZRFZRUUtEQkpVYVd4c1ltOXZheUJ6YVcxMWJHRjBiM0l3ZGpBUUJnY3Foa2pPUFFJQkJnVXJnUVFBSWdOaUFBUnBKK0Rnc0kxbmRobVVTajhBM3lmeEJpRzZvUnN3dlRWL0VjWURNa2thTXlQbFhSclhZMXNYcWpMM0JiMHZYeXNXZVZWVGRlYytrOTVKb1Z1MTVKdkp3a1VMMG93RW02YWE3eHBJSGJnOXVaT1JoR1dVR1ZwaTc2QnlrUVhmUXBhamdnRlVNSUlCVURBZkJnTlZIU01FR0RBV2dCUWhEMlhsd3E5Rnp3b1pVL3YzYy9TdG9KN0RTREFPQmdOVkhROEJBZjhFQkFNQ0FRWXdIUVlEVlIwT0JCWUVGTnZEN1plMXluZ0tSQm5yM3BKakR1U1dMbGVOTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDQVFBd0VBWUtLb1pJaHZkalpBWUNBUVFDQlFBd053WUlLd1lCQlFVSEFRRUVLekFwTUNjR0NDc0dBUVVGQnpBQmhodG9kSFJ3T2k4dk1USTNMakF1TUM0eE9qTTVOVEExTDI5amMzQXdnWjRHQ1NzR0FRUUJnZjFaQVFTQmtBU0JqUzR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxqQUtCZ2dxaGtqT1BRUURBd05vQURCbEFqQmxiV21aU0tRLzhpcGprOUViN05FM2xqbUJISUpZRTM3Z1JOTVg5VFNDQTU4UTFtaklMdXRPQWJ1MkZCNmtSM01DTVFDT1FOTHVKOFpmRmJJU003aHM4UUY3dHFMRTlZTC9qMXpmWkFvMFJkM0pHRStESGwxQ1J0c1RZcEVHbnZuWkxhZz0iLCJNSUlDUXpDQ0FjaWdBd0lCQWdJVWU5ZCtiRWV1RXZxMERveld4QlVRSzVRUlNDVXdDZ1lJS29aSXpqMEVBd013T1RFYU1CZ0dBMVVFQXd3UlUybHRkV3hoZEdWa0lGSnZiM1FnUTBFeEd6QVpCZ05WQkFvTUVsUnBiR3hpYjI5cklITnBiWFZzWVhSdmNqQWVGdzB4TnpBeE1EWXhORFF3TkRKYUZ3MHpOekF4TURFeE5EUXdOREphTURreEdqQVlCZ05WQkFNTUVWTnBiWFZzWVhSbFpDQlNiMjkwSUVOQk1Sc3dHUVlEVlFRS0RCSlVhV3hzWW05dmF5QnphVzExYkdGMGIzSXdkakFRQmdjcWhrak9QUUlCQmdVcmdRUUFJZ05pQUFRd0U3alE3WW1DVmhlYUFLRkJTcDRUVGgyajNmTDZhUG1sWGVnbndjUlBadENnUTJXQjVXQ0tETFVnZzZsQ21KY1dkUGpjdFdzS0t1RnlOdEpzR0xuQUxVdlpMVEQ1NFBZMDdmM0JrRUNUUU01dktsWmNySkhKbC9XTHBVY2M1SnlqZ1pBd2dZMHdEZ1lEVlIwUEFRSC9CQVFEQWdFR01CMEdBMVVkRGdRV0JCUWhEMlhsd3E5Rnp3b1pVL3YzYy9TdG9KN0RTREFQQmdOVkhSTUJBZjhFQlRBREFRSC9NRXNHQ1NzR0FRUUJnZjFaQVFRK0JEd3VMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0d0NnWUlLb1pJemowRUF3TURhUUF3WmdJeEFNZ1lSMXNZVjYvVDZJWGFjMWUrbDNGWWc0cERhQ3pZSXZGSm1lYmFFRkRLdjRJZlBQMTVTWjVuU2tjQk9xejI4d0l4QUptL2UrVGR5VzBueVNVZGtONDhjOVFKV01KOWhRWHNybXdzVjRDa05hUTg1L0NyRTBnZldHWDRubFVvaWwyZ1JBPT0iXX0
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.charges (stream, key, reference, environment, store, app, product, kind, country, quantity, customer, holder, creator, purchased_at, access_from, access_until, currency, gross, proceeds, refunded_share, refunded, decided_at, before_opening, waits) FROM stdin;
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	1799073643522010	1799073643522010	production	apple	com.example.app	coins.100	one_time	US	1	ann	ann	\N	2026-10-02 12:00:00+00	2026-10-02 12:00:00+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	f	\N
bce48451-953a-1087-4c37-92f120814179	1799073643522011	1799073643522011	production	apple	com.example.app	coins.100	one_time	US	1	bob	bob	\N	2026-10-03 12:00:00+00	2026-10-03 12:00:00+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	f	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	1799073643522011	1799073643522011	production	apple	com.example.app	coins.100	one_time	US	1	bob	bob	\N	2026-10-03 12:00:00+00	2026-10-03 12:00:00+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	2026-10-04 12:00:00+00	f	\N
b2bd761a-5661-b513-599e-6c8b08e86a14	1799073643522013	1799073643522012	production	apple	com.example.app	max.monthly	period	US	1	cy	cy	\N	2026-10-01 12:00:00+00	2026-10-01 12:00:00+00	2026-10-31 12:00:00+00	USD	10000000	7000000	0	0	\N	f	\N
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1799073643522015	1799073643522014	production	apple	com.example.app	max.monthly	period	US	1	\N	\N	\N	2026-10-31 12:00:00+00	2026-10-31 12:00:00+00	2026-11-30 12:00:00+00	USD	10000000	7000000	0	0	\N	f	owner
c02e2d52-d517-fe18-f05a-2d2919002872	GPA.0179-9073-6435-22016/max_monthly	GPA.0179-9073-6435-22016	production	google	com.example.app	max_monthly	period	US	1	di	di	\N	2026-10-02 12:00:00+00	2026-10-02 12:00:00+00	2026-10-17 12:00:00+00	USD	10000000	8500000	1000000	10000000	2026-10-17 12:00:00+00	f	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	GPA.0179-9073-6435-22019/max_monthly	GPA.0179-9073-6435-22019	production	google	com.example.app	max_monthly	period	US	1	eve	eve	\N	2026-10-09 12:00:00+00	2026-10-09 12:00:00+00	2026-10-10 12:00:00+00	USD	200000	170000	0	0	\N	f	\N
\.


--
-- Data for Name: customers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.customers (stream, id, alias_of, consent_at, consent, tester_at, tester) FROM stdin;
\.


--
-- Data for Name: delivery_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.delivery_counts (deliveries) FROM stdin;
1
1
1
1
1
1
1
1
1
\.


--
-- Data for Name: dirty; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.dirty (stream, n, customer, since) FROM stdin;
\.


--
-- Data for Name: earnings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.earnings (environment, creator, shift, bucket, currency, owed, paid) FROM stdin;
\.


--
-- Data for Name: earnings_pending; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.earnings_pending (environment, creator, currency, bucket, owed, paid) FROM stdin;
production	ada	USD	27491236	300000	0
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.entries (stream, n, line, recorded_at, effective_at, booked_on, kind, environment, unit, store, app, product, country, reference, customer, creator, payable_at, cause, estimated, store_receivable, tax, commission, sales, refunds, true_ups, deferred_revenue, revenue_deferrals, creator_payables, creator_costs, bank, withholding_tax, exchange_differences, opening_balances, wallets, customer_debt, coins_issued, coins_spent, coins_expired, coins_clawed_back) FROM stdin;
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	1	1	2027-01-04 14:40:43.524+00	2026-10-02 12:00:00+00	2026-10-02	sale	production	USD	apple	com.example.app	coins.100	US	1799073643522010	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	1	2	2027-01-04 14:40:43.524+00	2026-10-02 12:00:00+00	2026-10-02	grant	production	coins	apple	com.example.app	coins.100	US	1799073643522010	ann	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	2	1	2027-01-04 14:40:43.538+00	2027-01-04 14:40:43.538+00	2027-01-04	gift	production	USD	apple	com.example.app	coins.100	US	1799073643522010	ann	ada	2027-02-03 14:40:43.538+00	01a2e125-3c17-77a3-9e8d-6dfd9cb5c174	f	\N	\N	\N	\N	\N	\N	\N	\N	-300000	300000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	2	2	2027-01-04 14:40:43.538+00	2027-01-04 14:40:43.538+00	2027-01-04	gift	production	coins	apple	com.example.app	coins.100	US	1799073643522010	ann	ada	\N	01a2e125-3c17-77a3-9e8d-6dfd9cb5c174	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	60	\N	\N	-60	\N	\N
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	2	3	2027-01-04 14:40:43.538+00	2027-01-04 14:40:43.538+00	2027-01-04	release	production	USD	apple	com.example.app	coins.100	US	1799073643522010	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	6000000	-6000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
bce48451-953a-1087-4c37-92f120814179	1	1	2027-01-04 14:40:43.572+00	2026-10-03 12:00:00+00	2026-10-03	sale	production	USD	apple	com.example.app	coins.100	US	1799073643522011	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
bce48451-953a-1087-4c37-92f120814179	1	2	2027-01-04 14:40:43.572+00	2026-10-03 12:00:00+00	2026-10-03	grant	production	coins	apple	com.example.app	coins.100	US	1799073643522011	bob	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	1	1	2027-01-04 14:40:43.574+00	2026-10-03 12:00:00+00	2026-10-03	sale	production	USD	apple	com.example.app	coins.100	US	1799073643522011	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	1	2	2027-01-04 14:40:43.574+00	2026-10-03 12:00:00+00	2026-10-03	grant	production	coins	apple	com.example.app	coins.100	US	1799073643522011	bob	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	2	1	2027-01-04 14:40:43.585+00	2027-01-04 14:40:43.585+00	2027-01-04	spend	production	coins	apple	com.example.app	coins.100	US	1799073643522011	bob	\N	\N	01a2e125-3c42-71af-81be-6a462ec3f5b9	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	2	2	2027-01-04 14:40:43.585+00	2027-01-04 14:40:43.585+00	2027-01-04	release	production	USD	apple	com.example.app	coins.100	US	1799073643522011	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	3000000	-3000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
b2bd761a-5661-b513-599e-6c8b08e86a14	1	1	2027-01-04 14:40:43.593+00	2026-10-01 12:00:00+00	2026-10-01	sale	production	USD	apple	com.example.app	max.monthly	US	1799073643522012	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
b2bd761a-5661-b513-599e-6c8b08e86a14	1	2	2027-01-04 14:40:43.593+00	2026-10-01 12:00:00+00	2026-10-01	grant	production	coins	apple	com.example.app	max.monthly	US	1799073643522012	cy	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
b2bd761a-5661-b513-599e-6c8b08e86a14	1	3	2027-01-04 14:40:43.593+00	2026-10-31 12:00:00+00	2026-10-31	release	production	USD	apple	com.example.app	max.monthly	US	1799073643522012	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	10000000	-10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1	1	2027-01-04 14:40:43.596+00	2026-10-31 12:00:00+00	2026-10-31	sale	production	USD	apple	com.example.app	max.monthly	US	1799073643522014	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1	2	2027-01-04 14:40:43.596+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	USD	apple	com.example.app	max.monthly	US	1799073643522014	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	166667	-166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1	3	2027-01-04 14:40:43.596+00	2026-11-30 12:00:00+00	2026-11-30	release	production	USD	apple	com.example.app	max.monthly	US	1799073643522014	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	9833333	-9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	2	1	2027-01-04 14:40:43.626+00	2026-10-02 12:00:00+00	2026-10-02	sale	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	2	2	2027-01-04 14:40:43.626+00	2026-10-02 12:00:00+00	2026-10-02	grant	production	coins	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	di	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	2	3	2027-01-04 14:40:43.626+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	9833333	-9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	2	4	2027-01-04 14:40:43.626+00	2026-11-01 12:00:00+00	2026-11-01	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	166667	-166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	3	1	2027-01-04 14:40:43.635+00	2026-10-17 12:00:00+00	2026-10-17	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	5000000	-5000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	3	2	2027-01-04 14:40:43.635+00	2026-10-17 12:00:00+00	2026-10-17	refund	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	-8500000	\N	-1500000	\N	10000000	\N	5000000	-5000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	3	3	2027-01-04 14:40:43.635+00	2026-10-17 12:00:00+00	2026-10-17	refund	production	coins	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	di	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	300	\N	-300	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	3	4	2027-01-04 14:40:43.635+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	-9833333	9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
c02e2d52-d517-fe18-f05a-2d2919002872	3	5	2027-01-04 14:40:43.635+00	2026-11-01 12:00:00+00	2026-11-01	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22016	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	-166667	166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	2	1	2027-01-04 14:40:43.663+00	2026-10-09 12:00:00+00	2026-10-09	sale	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22019	\N	\N	\N	\N	f	170000	\N	30000	-200000	\N	\N	-200000	200000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	2	2	2027-01-04 14:40:43.663+00	2026-10-09 12:00:00+00	2026-10-09	grant	production	coins	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22019	eve	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	2	3	2027-01-04 14:40:43.663+00	2026-10-10 12:00:00+00	2026-10-10	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22019	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	200000	-200000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	3	1	2027-01-04 14:40:43.674+00	2027-01-04 14:40:43.674+00	2027-01-04	spend	production	coins	google	com.example.app	max_monthly	US	GPA.0179-9073-6435-22019	eve	\N	\N	01a2e125-3c9c-741a-8ecb-b0a45a3afb40	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	100	\N	\N	-100	\N	\N
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (stream, n, epoch, "position", recorded_at, key, format, actor, hash, body) FROM stdin;
00000000-0000-0000-0000-000000000000	1	0	1	2027-01-04 14:40:43.417+00	\N	0	(command line)	\\xf0ab9c51d11fd72a21c2f302f51e9d94b87c2e2c2e3050f2a34c00e55c6207d4	\\x7b22636174616c6f675f6170706c696564223a7b226f70656e735f6174223a22323032362d30312d30315430303a30303a30305a222c226170706c65223a7b22636f6d6d697373696f6e223a22302e3330222c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a22302e3135222c227261746573223a5b7b2273746f726566726f6e74223a22444555222c2266726f6d223a22323032312d30312d3031222c22746178223a22302e3139222c22636f6d6d697373696f6e223a6e756c6c2c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a6e756c6c7d5d7d2c22676f6f676c65223a7b22636f6d6d697373696f6e223a22302e3135227d2c227061796f757473223a7b22686f6c645f64617973223a33302c226d696e696d756d223a7b22555344223a22352e3030227d2c22726566756e6465645f6769667473223a22636c61775f6261636b227d2c2263757272656e63696573223a7b227265706f7274696e67223a6e756c6c2c227061796f7574223a6e756c6c2c227261746573223a5b5d7d2c2277616c6c657473223a7b22636f696e73223a7b2263726561746f725f6561726e73223a7b22616d6f756e74223a22302e303035222c2263757272656e6379223a22555344227d7d2c2267656d73223a7b2263726561746f725f6561726e73223a6e756c6c7d7d2c2270726f6475637473223a5b7b226170706c65223a22636f696e732e313030222c22676f6f676c65223a22636f696e735f313030222c226772616e7473223a7b22636f696e73223a3130307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6d6f6e74686c79222c22676f6f676c65223a2270726f5f6d6f6e74686c79222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a226d61782e6d6f6e74686c79222c22676f6f676c65223a226d61785f6d6f6e74686c79222c226772616e7473223a7b22636f696e73223a3330307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b226d6178225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2267656d732e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b2267656d73223a34307d2c22636f696e735f6578706972655f64617973223a302c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6c69666574696d65222c22676f6f676c65223a2270726f5f6c69666574696d65222c226772616e7473223a7b22636f696e73223a35307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a227469702e616461222c22676f6f676c65223a227469705f616461222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a22616461222c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2266616e2e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2266616e3a7b63726561746f727d225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d5d7d7d
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	1	1	2	2027-01-04 14:40:43.524+00	46dd21a5-7bda-c1af-d5d3-b37edccc13d9	1	\N	\\x46e062e79a5c31db07133af77bed78af36374b42402a1d7d2c76c0e1520acf38	\\xa1030000ff47003501ab1c43d13f7d930e083cdb064eff17f079dde88669c6351317306dac6c81734ab5069f7db63781cde461d3c5e2fbf8ccc399da96cb1f5972589334cde1a28c6c7676b873fdc3242d0d6eb5caa6d1000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1561613663386361362d376138612d343062652d623362312d3732386438663737663436377e036139303934323470030ca9032c7d016501ff361a3fa69ed2097d9c910106c74bad75e0c7ae30efeb04b42da348f350c6e14855fe3e7bcaaeb0d7421fbae7abef8cd19ffc086e22915a896b82c24593549b0c66000001e77b0203003f616e6e7e0205f501313739393037333634333532323031306e010f8b01040dd4020fd604080f76030e047f041b5023040935010425000c3a030fba00001270e3021231530608aa0471636f696e732e31f5040c9104096e000971040fcb01080f130418075c040155010fb90000072300045107059f041522f904c0436f6e73756d61626c65227d
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	2	1	3	2027-01-04 14:40:43.538+00	398f7c62-d016-4130-48b2-dbea1d15f040	0	(settings)	\\x974f59ec69fe0eac4a83ad10f79fa52d115cc969039598f556304c42f1ef15af	\\x7b22647261776e223a7b226964223a2230316132653132352d336331372d373761332d396538642d366466643963623563313734222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a7b2267696674223a7b2263726561746f72223a22616461222c2263757272656e6379223a22555344222c227065725f636f696e223a353030302c2265786368616e6765223a7b226e756d657261746f72223a312c2264656e6f6d696e61746f72223a317d2c2270617961626c655f6174223a22323032372d30322d30335431343a34303a34332e3533385a227d7d2c226472617773223a5b7b22636861726765223a2231373939303733363433353232303130222c2270617274223a302c22637573746f6d6572223a22616e6e222c22636f696e73223a36307d5d7d7d
7d2a0674-85bd-e395-3238-a4e5b9131bb7	1	1	4	2027-01-04 14:40:43.552+00	7d2a0674-85bd-e395-3238-a4e5b9131bb7	1	\N	\\x21cae5e766ff42e991c45054125e3593200d6b09406a9bbe3c8b9d96fa8722d3	\\x0d040000ff47003501ab1c43d13f7d930e083cdb064effa316e7e93c5845b3dd6d575767442cec4bb6a0ecad2b12b282091cf777c919bbabc738ce5347c452197fdbd7de03c618f25522068eeccdeeafeaae052ce3c0ed000001077b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c046f524546554e44f70303fd1562623430623462392d643530302d343435382d623832392d30336366663264666132643375036139313230313667030ca0032c7d015c01ff36789d498ad309d3e35caec37d1b6f727032575f87c25b07b951d4adc82e3c899193f60d79bee3af129d6d0302c1235a6774ac98aea5c3442bdeafead76c55ac000000025c7bf902003f616e6e750205f5013137393930373336343335323230313065010f8201040dcb020fcd04080f6d030e0f0004056339303934323435010425000b31030cb9000572037a31303030302e30a10471636f696e732e31ec040a880419226f0018226a0401ad0506ae0604490309d301061f0008cd06112285001930ed060f2107170f420208066e04014c040f81040907ca040f300103072100049c00050b0515226505c0436f6e73756d61626c65227d
bce48451-953a-1087-4c37-92f120814179	1	1	5	2027-01-04 14:40:43.572+00	11dd541d-cf89-38d6-1669-7264fa008399	1	\N	\\x2225906fe2887f7eab6091958780f5135575aff7eddb150d0d7587841e5c7cd9	\\xa1030000ff47003501ab1c43d13f7d930e083cdb064effaf954c6859b958239ac1eadd5bcb83ed22ac0379c8e0b2b055e90295a9979a92795da34ae621f5b0846212e7c76e62ad6f8631772edbdf7b9b9cbd03f4123332000001107b4003033d3233344303bf6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1538343765303831382d663666312d343936362d616538372d3034313437396535643335317e036139313032383870030ca9032c7d016501ff362a9a3f7558d1bd248f9d9d9147350b5cd97f36826f781c9b3e135f4a467840aae307dc0c97e939dc4bea18ec578c2c25977ff425362c85b0c959bc2e858a4a41000001e77b0203003f626f627e0205f501313739393037333634333532323031316e0101e1030e8b010dd4020fd604080f76030e0f0904050935010425000c3a030fba00001270e3021231530608aa0471636f696e732e31f5040c9104096e000971040fcb01080f130418075c040155010fb90000072300045107059f041522f904c0436f6e73756d61626c65227d
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	1	1	6	2027-01-04 14:40:43.574+00	19b195fe-83bf-c9b4-4f44-5339353935c0	1	\N	\\xa8183ad8bef4f3b7ae6f872ea5e08497901c8645f7de65019b0554a9bd9349f2	\\x93030000ff47003501ab1c43d13f7d930e083cdb064eff9e7db751be04d9222b51189509f6a3564f0fc6986a4b75882ea116ec61838d587c6d5f4ef42cfc06895414e1bcc236e2a3976d16213198a33a807b16bbd9eeae000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c0403aa048f4445434c494e4544000403fd1537353066303834302d636664322d346239612d623462332d3266333165383530346537637e036139313131353270030ca9032c7d016501ff36600fa74afb32d3d37a336e6388bbb3eff33097767d857098084765ccac2743bd9ffe1667e1f36af11ae213099c8246f41fc7350a0b0e56cc9517156e5ca08973000001d97b0203003f626f627e0205f501313739393037333634333532323031316e010f8b01040dd4020fd604080f76030e0f0904056339313032383835010425000d3a0316376f0312314506089c0471636f696e732e31e7040c83040960000963040fbd01080f050418074e040147010f6501000723000571040491041522eb04c0436f6e73756d61626c65227d
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	2	1	7	2027-01-04 14:40:43.585+00	64943577-321b-1d2b-cf1e-02ac81d46f28	0	(settings)	\\x0eed98c8c22d6126f7d5a731e40ced70ea46ce4b6bb26701b76629323439f491	\\x7b22647261776e223a7b226964223a2230316132653132352d336334322d373161662d383162652d366134363265633366356239222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a227370656e64222c226472617773223a5b7b22636861726765223a2231373939303733363433353232303131222c2270617274223a302c22637573746f6d6572223a22626f62222c22636f696e73223a33307d5d7d7d
b2bd761a-5661-b513-599e-6c8b08e86a14	1	1	8	2027-01-04 14:40:43.593+00	ea08ef5d-d73a-c064-8a40-6bd1d8921a56	1	\N	\\xa1e287b63a1d449035b2ec4dcf16029fb7e2d372d2ab970f38deb8ba4e1afbe5	\\x58060000ff47003501ab1c43d13f7d930e083cdb064eff1e57de564e8b515e487c8aeda06b10d4586ad9d70e483b2bde26b3646b3b24ae2caa132c0039cdea9cb635a32076b11b39b3354fd3fb622e80c777bec7c3c0ea000001467b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f34313250031112520a0103350315011a03088401026803011c0007520308fe03032e02af535542534352494245441e0403f51534613433613730652d613031392d346430662d623232312d6265343131373361323030638200040c035139303835368d0311304b030f8b04020adf032c7d029b01ff3682fa739a781858fdc1c470db65f276d48151ba0552879b7f6c4a219a3144d27020b58272afe22e10c34db479fda18bc0938d487f8c2faa1ffd51272dddda685c0000018a7b3803002f6379b30205e131373939303733363433353232308d0105ab0208c302a16d61782e6d6f6e74686c4b000fce02000d23030f25050804370408bf01017c030e8e0008a5040a85000f3f030c099101127240021f422d030d052a0005d7014433343438d701034600037f031231ef060aa3050776002c7d01df01ff35f8f11488f3930d9bd1a0d9f43be08340c1f57213579953d9a63374673ad59fa34cdedcce5765de871d61a1bc84d4664d4bb78443e1e5de7cb93f0cdd55b93ef700000289df012e1f6204010f0fc2030a0fe801190b0506094d010fc9050e0425021b5076060763010625000f4a021201d00503b7010f5802070ce60609700009c6060ffb01060855060133060f680609177301060f7807007a31343832343536da06015e050fbc03000ffd0601041d071f227707140f2f0802086c006032303133227d
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1	1	9	2027-01-04 14:40:43.596+00	d5b647a4-a89c-9ff8-c173-004ea52399f6	1	\N	\\x3a98c41c53989d5a0ca0014b84703d723b1633700bd0ac38b9ed657f4ae549a9	\\x5d060000ff47003501ab1c43d13f7d930e083cdb064effe7d41cf6cfa9f5744564e02189152b22b35ce35bb05d0bacacae460675d9532ebc4a478cac6feae1ee58d48f604e20d7325bc4564cba0bfb25667e2ea2f2c153000001467b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f34313250031112520a0103350315011a03088401026803011c000752030f350400af535542534352494245441e0403f51564343063303134362d653930382d343934662d383765352d6430386137313661323464648200049d015139333434388d0311304b03038b042552456e001c22df032c7d029b01ff36a4fbf9e2fe91439e0af690aae2d848b24ed3bcb7e952b3891be5c535d2bf792b654bd40b9efe745141adf8453ca86597400da5638dda319dd6a91b571eadcab3000001737b9c0203f80131373939303733363433353232303134940208ac02b86d61782e6d6f6e74686c79230007b7020d0c030f0e050804200408a8010165030e8e00088e040a85000f28030c097a01127229021f4216030d052a0005c00132363034bf0115301c000368031231d80602720205300006f0012c7d01c801ff35e0e371228846d9ca1b197dd814ecdfe31044a8d708712ef244753f041a1edf457f3f7870ef42fb5643911ce81d47081f73cba25a50f7dbb804356fa9b62cf173000002a5c801171f62ed000f0bd7060a94030fd101190bd7050936010f9b050e040e021b50480609c2010425000f330212736576696f75734f86060f33000c1632d50503d3010f7402070ceb0609a30009cb060f170206085a060f6d060e177306060f7d07007a31343832343536df060163050fd803000f0207010422071f227c07140f340802086c006032303135227d
c02e2d52-d517-fe18-f05a-2d2919002872	1	1	10	2027-01-04 14:40:43.613+00	d864b097-f26a-b1b1-3b99-0d12fd143b2f	3	\N	\\xde392bdf3e5edf9afde141407e41f944d22362e2542952f1776820e4c489ea0b	\\x7b226d6573736167655f6964223a2231373939303733363433353232303137222c227075626c69736865645f6174223a22323032362d31302d30325431323a30303a30305a227d0a7b226576656e7454696d654d696c6c6973223a2231373930393432343030303030222c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c22737562736372697074696f6e4e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a342c227075726368617365546f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c2276657273696f6e223a22312e30227d2c2276657273696f6e223a22312e30227d
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	1	1	14	2027-01-04 14:40:43.654+00	32d795bc-b319-7e73-3b1a-92ffaf4536d4	3	\N	\\x2116984b1acf3db74f84ee1a6e7f75d45c5346e2790155a3cf9d4061f7038c90	\\x7b226d6573736167655f6964223a2231373939303733363433353232303230222c227075626c69736865645f6174223a22323032362d31302d30395431323a30303a30305a227d0a7b226576656e7454696d654d696c6c6973223a2231373931353437323030303030222c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c22737562736372697074696f6e4e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a342c227075726368617365546f6b656e223a22313739393037333634333532323031392e414f2d4a314f383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041222c2276657273696f6e223a22312e30227d2c2276657273696f6e223a22312e30227d
c02e2d52-d517-fe18-f05a-2d2919002872	2	1	11	2027-01-04 14:40:43.626+00	\N	4	\N	\\x03018fb90027341d5eaf44696986105d0119f66bb8d9b050dd773f9cdf59ef30	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30345431343a34303a34332e3632315a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a226469227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032362d31312d30315431323a30303a30305a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d393037332d363433352d3232303136222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a226d61785f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31302d30325431323a30303a30305a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31302d30325431323a30303a30305a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31302d30325431323a30303a30305a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a226d61785f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032362d31312d30315431323a30303a30305a222c2273657276696365506572696f64537461727454696d65223a22323032362d31302d30325431323a30303a30305a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31302d30325431323a30303a30305a227d7d2c226f726465724964223a224750412e303137392d393037332d363433352d3232303136222c227075726368617365546f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
c02e2d52-d517-fe18-f05a-2d2919002872	3	1	12	2027-01-04 14:40:43.635+00	3f6b422f-b0a9-8337-d376-573a25a64e9a	3	\N	\\x3bfa8ad3e1a220a10c74ef3849bd7190f10640d6b08751f2e8f56a0c3fc141d7	\\x7b226d6573736167655f6964223a2231373939303733363433353232303138222c227075626c69736865645f6174223a22323032362d31302d31375431323a30303a30305a227d0a7b226576656e7454696d654d696c6c6973223a2231373932323338343030303030222c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c2276657273696f6e223a22312e30222c22766f6964656450757263686173654e6f74696669636174696f6e223a7b226f726465724964223a224750412e303137392d393037332d363433352d3232303136222c2270726f6475637454797065223a312c227075726368617365546f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c22726566756e6454797065223a317d7d
c02e2d52-d517-fe18-f05a-2d2919002872	4	1	13	2027-01-04 14:40:43.645+00	\N	4	\N	\\xc8e8045a720ef726fcd2938477a5077af55fbbb53f815f5320a1a0b7497bc616	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30345431343a34303a34332e3634325a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a226469227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032362d31302d31375431323a30303a30305a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d393037332d363433352d3232303136222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a226d61785f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31302d30325431323a30303a30305a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f45585049524544227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31302d30325431323a30303a30305a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3235303030303030302c22756e697473223a2234227d2c226c6173744576656e7454696d65223a22323032362d31302d31375431323a30303a30305a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a226d61785f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032362d31312d30315431323a30303a30305a222c2273657276696365506572696f64537461727454696d65223a22323032362d31302d30325431323a30303a30305a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b227061727469616c526566756e644576656e7473223a5b7b2263726561746554696d65223a22323032362d31302d31375431323a30303a30305a222c2270726f6365737354696d65223a22323032362d31302d31375431323a30303a30305a222c22726566756e6444657461696c73223a7b22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a2235227d7d2c227374617465223a2250524f4345535345445f5355434345535346554c4c59227d5d2c2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31302d30325431323a30303a30305a227d7d2c226f726465724964223a224750412e303137392d393037332d363433352d3232303136222c227075726368617365546f6b656e223a22313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a225041525449414c4c595f524546554e444544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	3	1	16	2027-01-04 14:40:43.674+00	d8b7a153-6ecd-0eb0-7e9f-930a6f1541de	0	(settings)	\\x50f7f25d396689d56e4919cfa463ace305443d249b1b0774f3adb79ab05a7a88	\\x7b22647261776e223a7b226964223a2230316132653132352d336339632d373431612d386563622d623061343561336166623430222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a227370656e64222c226472617773223a5b7b22636861726765223a224750412e303137392d393037332d363433352d32323031392f6d61785f6d6f6e74686c79222c2270617274223a302c22637573746f6d6572223a22657665222c22636f696e73223a3130307d5d7d7d
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	2	1	15	2027-01-04 14:40:43.663+00	\N	4	\N	\\x63ec1a2434cd7f39fef055e7bb8b058848b6d4a4a5e137ce2d36ffa4d01b8d01	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739393037333634333532323031392e414f2d4a314f383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30345431343a34303a34332e3636305a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a22657665227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032362d31302d31305431323a30303a30305a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d393037332d363433352d3232303139222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b2270726f726174696f6e506572696f64223a7b7d7d2c2270726f647563744964223a226d61785f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31302d30395431323a30303a30305a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31302d30395431323a30303a30305a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3137303030303030307d2c226c6173744576656e7454696d65223a22323032362d31302d30395431323a30303a30305a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3230303030303030307d2c2270726f647563744964223a226d61785f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b2270726f726174696f6e506572696f6444657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032362d31302d31305431323a30303a30305a222c2273657276696365506572696f64537461727454696d65223a22323032362d31302d30395431323a30303a30305a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3230303030303030307d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31302d30395431323a30303a30305a227d7d2c226f726465724964223a224750412e303137392d393037332d363433352d3232303139222c227075726368617365546f6b656e223a22313739393037333634333532323031392e414f2d4a314f383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3230303030303030307d7d5d7d
00000000-0000-0000-0000-000000000000	2	1	17	2027-01-04 14:40:43.767+00	\N	0	(command line)	\\xd5458f0180689c08c72690a850e0390d2ed14230e6688064bcfc33e17b867e0a	\\x7b226d6f6e7468735f636c6f736564223a7b227468726f756768223a22323032362d31302d3331227d7d
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (key, request, response, created_at) FROM stdin;
9f375a6c-0d90-11f7-67a0-9877c26feec1	71975481-2029-504c-4812-2406af2475a3	{"id":"01a2e125-3c17-77a3-9e8d-6dfd9cb5c174","balance":40}	2027-01-04 14:40:43.53856+00
6efda903-5f64-a0d4-6df5-2f5c30bac9a4	82cc49ab-5478-6c7e-b6f5-beda1f787d08	{"id":"01a2e125-3c42-71af-81be-6a462ec3f5b9","balance":170}	2027-01-04 14:40:43.584891+00
cca7fb19-041a-d42c-c4cc-afe8f58820dc	ced50a94-f7ae-e11a-4cc1-63ca1e987fd9	{"id":"01a2e125-3c9c-741a-8ecb-b0a45a3afb40","balance":200}	2027-01-04 14:40:43.674149+00
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, lane, task, wants, generation, created_at, run_at, lease, failures, last_error) FROM stdin;
6ff2e4b1-93c0-bad2-125f-c5e15a2c00a5	schedule	{"backfill": "apple"}	{}	0	2027-01-04 14:40:43.479539+00	2027-01-04 15:40:43.479539+00	\N	0	\N
d3143eb7-3ad2-9431-2d90-ae20fb138d4c	schedule	{"backfill": "google"}	{}	0	2027-01-04 14:40:43.480346+00	2027-01-04 15:40:43.480346+00	\N	0	\N
2b1f76fc-abbd-6f4e-78dd-b03e9020b242	schedule	"tidy"	{}	0	2027-01-04 14:40:43.480622+00	2027-01-04 15:40:43.480622+00	\N	0	\N
\.


--
-- Data for Name: lots; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.lots (stream, charge, wallet, part, environment, customer, promotional, since, expires_at, lapsed, granted, drawn, coins, open_until, lapses_at) FROM stdin;
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	1799073643522010	coins	0	production	ann	f	2026-10-02 12:00:00+00	9999-12-31 23:59:59.999+00	f	100	60	40	9999-12-31 23:59:59.999+00	\N
bce48451-953a-1087-4c37-92f120814179	1799073643522011	coins	0	production	bob	f	2026-10-03 12:00:00+00	9999-12-31 23:59:59.999+00	f	100	0	100	9999-12-31 23:59:59.999+00	\N
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	1799073643522011	coins	0	production	bob	f	2026-10-03 12:00:00+00	9999-12-31 23:59:59.999+00	f	100	30	70	9999-12-31 23:59:59.999+00	\N
b2bd761a-5661-b513-599e-6c8b08e86a14	1799073643522013	coins	0	production	cy	f	2026-10-01 12:00:00+00	9999-12-31 23:59:59.999+00	f	300	0	300	9999-12-31 23:59:59.999+00	\N
c02e2d52-d517-fe18-f05a-2d2919002872	GPA.0179-9073-6435-22016/max_monthly	coins	0	production	di	f	2026-10-02 12:00:00+00	9999-12-31 23:59:59.999+00	f	300	0	0	1970-01-01 00:00:00+00	\N
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	GPA.0179-9073-6435-22019/max_monthly	coins	0	production	eve	f	2026-10-09 12:00:00+00	9999-12-31 23:59:59.999+00	f	300	100	200	9999-12-31 23:59:59.999+00	\N
\.


--
-- Data for Name: message_attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.message_attempts (id, "position", endpoint, attempted_at, error) FROM stdin;
\.


--
-- Data for Name: messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.messages ("position", environment, created_at, body) FROM stdin;
1	production	2027-01-04 14:40:43.533+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.533Z","data":{"environment":"production","version":1,"customer":"ann","balances":{"coins":100}}}
2	production	2027-01-04 14:40:43.549+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.549Z","data":{"environment":"production","version":2,"customer":"ann","balances":{"coins":40}}}
3	production	2027-01-04 14:40:43.549+00	{"type":"earnings.changed","timestamp":"2027-01-04T14:40:43.549Z","data":{"environment":"production","version":3,"balances":{"USD":{"held":"0.30","paid":"0.00","payable":"0.00"}},"creator":"ada"}}
4	production	2027-01-04 14:40:43.577+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.577Z","data":{"environment":"production","version":4,"customer":"bob","balances":{"coins":200}}}
5	production	2027-01-04 14:40:43.59+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.590Z","data":{"environment":"production","version":5,"customer":"bob","balances":{"coins":170}}}
6	production	2027-01-04 14:40:43.598+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.598Z","data":{"environment":"production","version":6,"customer":"cy","balances":{"coins":300}}}
7	production	2027-01-04 14:40:43.598+00	{"type":"entitlement.changed","timestamp":"2027-01-04T14:40:43.598Z","data":{"environment":"production","version":7,"customer":"cy","entitlements":{"max":{"active":false,"expires_at":"2026-10-31T12:00:00Z"}}}}
8	production	2027-01-04 14:40:43.63+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.630Z","data":{"environment":"production","version":8,"customer":"di","balances":{"coins":300}}}
9	production	2027-01-04 14:40:43.63+00	{"type":"entitlement.changed","timestamp":"2027-01-04T14:40:43.630Z","data":{"environment":"production","version":9,"customer":"di","entitlements":{"max":{"active":false,"expires_at":"2026-11-01T12:00:00Z"}}}}
10	production	2027-01-04 14:40:43.638+00	{"type":"purchase.refunded","timestamp":"2027-01-04T14:40:43.638Z","data":{"environment":"production","version":10,"balances":{"coins":0},"currency":"USD","customer":"di","entitlements":{"max":{"active":false,"expires_at":"2026-10-17T12:00:00Z"}},"product":"max_monthly","reference":"GPA.0179-9073-6435-22016","refunded":"10.00","refunded_share":"1","store":"google"}}
11	production	2027-01-04 14:40:43.638+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.638Z","data":{"environment":"production","version":11,"customer":"di","balances":{"coins":0}}}
12	production	2027-01-04 14:40:43.638+00	{"type":"entitlement.changed","timestamp":"2027-01-04T14:40:43.638Z","data":{"environment":"production","version":12,"customer":"di","entitlements":{"max":{"active":false,"expires_at":"2026-10-17T12:00:00Z"}}}}
13	production	2027-01-04 14:40:43.666+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.666Z","data":{"environment":"production","version":13,"customer":"eve","balances":{"coins":300}}}
14	production	2027-01-04 14:40:43.666+00	{"type":"entitlement.changed","timestamp":"2027-01-04T14:40:43.666Z","data":{"environment":"production","version":14,"customer":"eve","entitlements":{"max":{"active":false,"expires_at":"2026-10-10T12:00:00Z"}}}}
15	production	2027-01-04 14:40:43.678+00	{"type":"balance.changed","timestamp":"2027-01-04T14:40:43.678Z","data":{"environment":"production","version":15,"customer":"eve","balances":{"coins":200}}}
\.


--
-- Data for Name: payout_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.payout_runs (stream, run_at, through) FROM stdin;
\.


--
-- Data for Name: payouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.payouts (stream, id, creator, currency, amount, failed_at, failure) FROM stdin;
\.


--
-- Data for Name: progress; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.progress (name, state) FROM stdin;
announcer	{"position": 15, "swept_through": "2027-01-04T14:40:43.678Z"}
\.


--
-- Data for Name: refinery_schema_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refinery_schema_history (version, name, applied_on, checksum) FROM stdin;
1	log	2027-01-04T14:40:43.330326251Z	15206278273725355417
2	projections	2027-01-04T14:40:43.330334854Z	3053154090989523463
3	work	2027-01-04T14:40:43.330337467Z	15088396760554763228
4	views	2027-01-04T14:40:43.330341223Z	18173350482146720538
\.


--
-- Data for Name: refund_requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refund_requests (stream, delivery_id, store, app, environment, reference, reason, requested_at, deadline, answered_at, answer) FROM stdin;
\.


--
-- Data for Name: repeats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.repeats (environment, day, store, kind, currency, repeats, amount) FROM stdin;
\.


--
-- Data for Name: restores; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.restores (stream, reference, charge) FROM stdin;
\.


--
-- Data for Name: rules; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rules (version, upgraded) FROM stdin;
1	t
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (hash, key_hash, expires_at) FROM stdin;
\.


--
-- Data for Name: set_aside; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.set_aside (stream, reason, since, retry_at) FROM stdin;
\.


--
-- Data for Name: streams; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.streams (stream, folded, rules, acknowledge_by, state) FROM stdin;
85be3a08-fa81-3ca7-6a1b-6d5bd0f229f3	2	1	\N	\\x0401000f636f6d2e6578616d706c652e617070103137393930373336343335323230313000000000000001103137393930373336343335323230313010313739393037333634333532323031301031373939303733363433353232303130000001103137393930373336343335323230313080b8e2c79f680080b8e2c79f680180b8e2c79f6809636f696e732e3130300202555300010180b8e2c79f680355534480dac40900000180b8e2c79f6803616e6e000000000000010000000103616e6e0103616e6e000000000000020103616e6e0000000105636f696e7300780001000000000000000000000000
7d2a0674-85bd-e395-3238-a4e5b9131bb7	1	1	\N	\\x020000000000000000000000000000000000000000
bce48451-953a-1087-4c37-92f120814179	1	1	\N	\\x0201000f636f6d2e6578616d706c652e617070103137393930373336343335323230313100000000000001103137393930373336343335323230313110313739393037333634333532323031311031373939303733363433353232303131000001103137393930373336343335323230313180a8959aa0680080a8959aa0680180a8959aa06809636f696e732e3130300202555300010180a8959aa0680355534480dac40900000180a8959aa06803626f62000000000000010000000103626f620103626f6200000000000002000000000105636f696e7300000000000000000000000000000000
7795c6cd-12c1-6b08-abe3-f4987f3ca6dc	2	1	\N	\\x0401000f636f6d2e6578616d706c652e61707002373700000000000001103137393930373336343335323230313110313739393037333634333532323031311031373939303733363433353232303131000001103137393930373336343335323230313180a8959aa0680080a8959aa068018098c8eca06809636f696e732e313030020255530001018098c8eca0680355534480dac4090000018098c8eca06803626f620000000000018098c8eca068010000000103626f620103626f62000000000000020103626f620000000105636f696e73003c0001000000000000000000000000
b2bd761a-5661-b513-599e-6c8b08e86a14	1	1	\N	\\x0201000f636f6d2e6578616d706c652e617070103137393930373336343335323230313200000000000001103137393930373336343335323230313310313739393037333634333532323031321031373939303733363433353232303133000201103137393930373336343335323230313280c8aff59e680080c8aff59e680180c8aff59e680b6d61782e6d6f6e74686c790202555300010180c8aff59e680355534480dac40900000180c8aff59e680263790180e8a59db26880c8aff59e68010180c8aff59e6880e8a59db2680000000001000000010263790102637900000000000002000000000105636f696e7300000000000000000000000000000000
fa906acc-5b57-9d3b-e0a2-d2686b87fbc9	1	1	\N	\\x0201000f636f6d2e6578616d706c652e617070103137393930373336343335323230313400000000000001103137393930373336343335323230313510313739393037333634333532323031341031373939303733363433353232303135000201103137393930373336343335323230313480e8a59db2680080e8a59db2680180e8a59db2680b6d61782e6d6f6e74686c790202555300010180e8a59db2680355534480dac4090000000180889cc5c56880e8a59db268010180e8a59db26880889cc5c5680000000001000000000000000000000002000000000105636f696e7300000000000000000000000000000000
c02e2d52-d517-fe18-f05a-2d2919002872	4	1	\N	\\x0801010f636f6d2e6578616d706c652e6170709801313739393037333634333532323031362e414f2d4a314f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f6558676d4373436b5064464c6a6a36624a7a797a7457436448674736695166597374736b53794b4f5a306f00000000000001244750412e303137392d393037332d363433352d32323031362f6d61785f6d6f6e74686c79184750412e303137392d393037332d363433352d3232303136184750412e303137392d393037332d363433352d32323031360b6d61785f6d6f6e74686c790201184750412e303137392d393037332d363433352d323230313680b8e2c79f680080b8e2c79f6801f4f1a992dc680b6d61785f6d6f6e74686c7902025553000101caf1a992dc680355534480dac409010001c0cc8d0801caf1a992dc680264690180d8d8efb26880b8e2c79f680101f4f1a992dc6880c8dd9ba968000180c8dd9ba968020480c8dd9ba96800000180c8dd9ba9680000000001026469010264690000000180c8dd9ba968000002000000000105636f696e7300000000000001184750412e303137392d393037332d363433352d323230313680c8dd9ba96801f4f1a992dc680080c8dd9ba96800000000000000000000
6e18a7a2-f2de-a8dd-b246-ef420dbfbd36	3	1	\N	\\x0601010f636f6d2e6578616d706c652e6170709801313739393037333634333532323031392e414f2d4a314f383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a733041383336376e782d4e6d5f7a4e316130476d66784e30543256716861716359656f673370566973724a73304100000000000001244750412e303137392d393037332d363433352d32323031392f6d61785f6d6f6e74686c79184750412e303137392d393037332d363433352d3232303139184750412e303137392d393037332d363433352d32323031390b6d61785f6d6f6e74686c790201184750412e303137392d393037332d363433352d323230313980c8c688a4680080c8c688a4680198f2a992dc680b6d61785f6d6f6e74686c790202555300010198f2a992dc680355534480b518010001a0e0140198f2a992dc68036576650180b8f9daa46880c8c688a468010198f2a992dc6880b8f9daa4680000000000000000010365766501036576650000000000000201036576650000000105636f696e7300c80100010000000198f2a992dc680080b8f9daa46800000000000000000000
\.


--
-- Data for Name: totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.totals (environment, day, kind, unit, store, app, product, country, store_receivable, tax, commission, sales, refunds, true_ups, deferred_revenue, revenue_deferrals, creator_payables, creator_costs, bank, withholding_tax, exchange_differences, opening_balances, wallets, customer_debt, coins_issued, coins_spent, coins_expired, coins_clawed_back) FROM stdin;
\.


--
-- Data for Name: totals_pending; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.totals_pending (environment, day, kind, unit, store, app, product, country, store_receivable, tax, commission, sales, refunds, true_ups, deferred_revenue, revenue_deferrals, creator_payables, creator_costs, bank, withholding_tax, exchange_differences, opening_balances, wallets, customer_debt, coins_issued, coins_spent, coins_expired, coins_clawed_back) FROM stdin;
production	2026-10-02	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-02	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2027-01-04	gift	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	-300000	300000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-04	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	6000000	-6000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-04	gift	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	60	\N	\N	-60	\N	\N
production	2026-10-03	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-03	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2026-10-03	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-03	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2027-01-04	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	3000000	-3000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-04	spend	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
production	2026-10-01	sale	USD	apple	com.example.app	max.monthly	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-01	grant	coins	apple	com.example.app	max.monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
production	2026-10-31	release	USD	apple	com.example.app	max.monthly	US	\N	\N	\N	\N	\N	\N	10000000	-10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	sale	USD	apple	com.example.app	max.monthly	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	release	USD	apple	com.example.app	max.monthly	US	\N	\N	\N	\N	\N	\N	166667	-166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-30	release	USD	apple	com.example.app	max.monthly	US	\N	\N	\N	\N	\N	\N	9833333	-9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-02	sale	USD	google	com.example.app	max_monthly	US	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-02	grant	coins	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
production	2026-10-31	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	9833333	-9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-01	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	166667	-166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	-9833333	9833333	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-17	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	5000000	-5000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-01	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	-166667	166667	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-17	refund	coins	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	300	\N	-300	\N	\N	\N
production	2026-10-17	refund	USD	google	com.example.app	max_monthly	US	-8500000	\N	-1500000	\N	10000000	\N	5000000	-5000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-10	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	200000	-200000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-09	sale	USD	google	com.example.app	max_monthly	US	170000	\N	30000	-200000	\N	\N	-200000	200000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-09	grant	coins	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
production	2027-01-04	spend	coins	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	100	\N	\N	-100	\N	\N
\.


--
-- Name: announcements_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.announcements_id_seq', 10, true);


--
-- Name: events_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_position_seq', 17, true);


--
-- Name: message_attempts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.message_attempts_id_seq', 1, false);


--
-- Name: announcements announcements_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.announcements
    ADD CONSTRAINT announcements_pkey PRIMARY KEY (id);


--
-- Name: api_keys api_keys_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);


--
-- Name: api_keys api_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (name);


--
-- Name: apple_headers apple_headers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.apple_headers
    ADD CONSTRAINT apple_headers_pkey PRIMARY KEY (id);


--
-- Name: charges charges_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (stream, key);


--
-- Name: customers customers_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_id_key UNIQUE (id);


--
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (stream);


--
-- Name: dirty dirty_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.dirty
    ADD CONSTRAINT dirty_pkey PRIMARY KEY (stream, n);


--
-- Name: earnings earnings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.earnings
    ADD CONSTRAINT earnings_pkey PRIMARY KEY (environment, shift, creator, bucket, currency);


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (stream, n, line);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (stream, n);


--
-- Name: idempotency_keys idempotency_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (key);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: lots lots_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.lots
    ADD CONSTRAINT lots_pkey PRIMARY KEY (stream, charge, wallet, part);


--
-- Name: message_attempts message_attempts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.message_attempts
    ADD CONSTRAINT message_attempts_pkey PRIMARY KEY (id);


--
-- Name: messages messages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (environment, "position");


--
-- Name: payout_runs payout_runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.payout_runs
    ADD CONSTRAINT payout_runs_pkey PRIMARY KEY (stream);


--
-- Name: payouts payouts_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.payouts
    ADD CONSTRAINT payouts_id_key UNIQUE (id);


--
-- Name: payouts payouts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.payouts
    ADD CONSTRAINT payouts_pkey PRIMARY KEY (stream, id);


--
-- Name: progress progress_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (name);


--
-- Name: refinery_schema_history refinery_schema_history_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refinery_schema_history
    ADD CONSTRAINT refinery_schema_history_pkey PRIMARY KEY (version);


--
-- Name: refund_requests refund_requests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refund_requests
    ADD CONSTRAINT refund_requests_pkey PRIMARY KEY (stream, delivery_id);


--
-- Name: repeats repeats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.repeats
    ADD CONSTRAINT repeats_pkey PRIMARY KEY (environment, day, store, kind, currency);


--
-- Name: restores restores_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.restores
    ADD CONSTRAINT restores_pkey PRIMARY KEY (stream, reference);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);


--
-- Name: set_aside set_aside_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (stream);


--
-- Name: streams streams_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (stream);


--
-- Name: totals totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (environment, day, kind, unit, store, app, product, country);


--
-- Name: charges_by_customer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX charges_by_customer ON public.charges USING btree (customer) WHERE (customer IS NOT NULL);


--
-- Name: charges_by_end; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX charges_by_end ON public.charges USING btree (access_until) WHERE (access_until < '9999-01-01 00:00:00+00'::timestamp with time zone);


--
-- Name: charges_by_reference; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX charges_by_reference ON public.charges USING btree (reference) WHERE (reference IS NOT NULL);


--
-- Name: charges_waiting; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX charges_waiting ON public.charges USING btree (stream) WHERE (waits IS NOT NULL);


--
-- Name: customers_aliases; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX customers_aliases ON public.customers USING btree (alias_of) WHERE (alias_of IS NOT NULL);


--
-- Name: earnings_pending_by_creator; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX earnings_pending_by_creator ON public.earnings_pending USING btree (creator);


--
-- Name: entries_by_creator; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_creator ON public.entries USING btree (creator, environment, recorded_at) WHERE (payable_at IS NOT NULL);


--
-- Name: entries_by_customer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_customer ON public.entries USING btree (customer, recorded_at) WHERE (customer IS NOT NULL);


--
-- Name: entries_by_day; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_day ON public.entries USING btree (booked_on, stream);


--
-- Name: entries_by_hold; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_hold ON public.entries USING btree (creator, payable_at) WHERE (payable_at IS NOT NULL);


--
-- Name: entries_by_recording; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_recording ON public.entries USING brin (recorded_at) WITH (pages_per_range='512', autosummarize='true');


--
-- Name: entries_in_sandbox; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_in_sandbox ON public.entries USING btree (booked_on, stream) WHERE (environment = 'sandbox'::text);


--
-- Name: events_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_key ON public.events USING btree (key) WHERE (key IS NOT NULL);


--
-- Name: jobs_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_due ON public.jobs USING btree (lane, run_at);


--
-- Name: lots_by_customer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX lots_by_customer ON public.lots USING btree (customer, environment, wallet, open_until);


--
-- Name: lots_lapsing; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX lots_lapsing ON public.lots USING btree (lapses_at) WHERE (lapses_at IS NOT NULL);


--
-- Name: message_attempts_by_message; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX message_attempts_by_message ON public.message_attempts USING btree ("position");


--
-- Name: refund_requests_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX refund_requests_by_id ON public.refund_requests USING btree (delivery_id);


--
-- Name: refund_requests_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX refund_requests_by_time ON public.refund_requests USING btree (requested_at, delivery_id);


--
-- Name: restores_by_reference; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX restores_by_reference ON public.restores USING btree (reference);


--
-- Name: rules_one_row; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX rules_one_row ON public.rules USING btree ((true));


--
-- Name: streams_unacknowledged; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX streams_unacknowledged ON public.streams USING btree (acknowledge_by) WHERE (acknowledge_by IS NOT NULL);


--
-- Name: apple_headers append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.apple_headers FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();


--
-- Name: events append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();


--
-- PostgreSQL database dump complete
--


