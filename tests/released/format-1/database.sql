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
backend	app	\\x30112752683123e45ff612f76abcdea3d9ecb579475462369f9acda83a1920fc	2027-01-02 17:54:22.749006+00	\N
former	app	\\x3d4f9d5c6868551ff04ac9a14157fc7ad822cdca68e2b209913f8e7230ba6541	2027-01-02 17:54:22.786619+00	2027-01-02 17:54:22.822001+00
\.


--
-- Data for Name: apple_headers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.apple_headers (id, header) FROM stdin;
ad3f21e2-b851-7658-d22f-aaa9ca76bd84	eyJhbGciOiJFUzI1NiIsIng1YyI6WyJNSUlFTVRDQ0E3aWdBd0lCQWdJVWRKRHdSSGJ6OTRxNlJFbDYrSmJPTlYyVmt0SXdDZ1lJS29aSXpqMEVBd013U0RFcE1DY0dBMVVFQXd3Z1UybHRkV3hoZEdWa0lFUmxkbVZzYjNCbGNpQlNaV3hoZEdsdmJuTWdRMEV4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pBZUZ3MHhOekF4TURReE56VTBNVGhhRncweU9UQXhNekV4TnpVME1UaGFNRUV4SWpBZ0JnTlZCQU1NR1ZOcGJYVnNZWFJsWkNCU1pXTmxhWEIwSUZOcFoyNXBibWN4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkNhckJZQituQWtpeE1oRkplbU9pdEhtVDYrblpPbENhcHdQOHZ3c293eVB0cjhhZHptZUdDU2w5bTVPZWJCMFBWMEFQQjdjOFFnN1huUGpXUnNJYTBXamdnS0ZNSUlDZ1RBZkJnTlZIU01FR0RBV2dCUktCR1dOSzM0WktTa043Sm5UeXoySUt0N0d6REFPQmdOVkhROEJBZjhFQkFNQ0I0QXdIUVlEVlIwT0JCWUVGSTI4VmpadWtVRVZNVDFrWWFhWjVEMThZT1l1TUF3R0ExVWRFd0VCL3dRQ01BQXdFQVlLS29aSWh2ZGpaQVlMQVFRQ0JRQXdOd1lJS3dZQkJRVUhBUUVFS3pBcE1DY0dDQ3NHQVFVRkJ6QUJoaHRvZEhSd09pOHZNVEkzTGpBdU1DNHhPak16TlRVM0wyOWpjM0F3Z2dIVUJna3JCZ0VFQVlIOVdRRUVnZ0hGQklJQndTNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dU1Bb0dDQ3FHU000OUJBTURBMmNBTUdRQ01FeUNYb0x3WTk4STdoRXJJbzJjWFJzY1BDRmNHdUZsS1hqM2h6TlBnNEorL2pwQy9qNEpINVpEVEc2b0dkcEJFZ0l3V1hQeGVEN0JjYS96SVEwVkJkTE1oWkxYSUV2TFF5SXR4RUZFWVd5a2VVQ1o4eDNnV2ExMlp2WTR4OUl4bmhQaSIsIk1JSURGakNDQXB5Z0F3SUJBZ0lVS09keHV2TmNmMUhNbHVUUkF4Y1BKWTBZYTJVd0NnWUlLb1pJemowRUF3TXdPVEVhTUJnR0ExVUVBd3dSVTJsdGRXeGhkR1ZrSUZKdmIzUWdRMEV4R3pBWkJnTlZCQW9NRWxScGJHeGliMjlySUhOcGJYVnNZWFJ2Y2pBZUZ3MHhOekF4TURReE56VTBNVGhhRncwek5qRXlNekF4TnpVME1UaGFNRWd4S1RBbkJnTlZCQU1NSUZOcGJYVnNZWFJsWkNCRVpYWmxiRzl3WlhJZ1VtVnNZWFJwYjI1eklFTkJNUnN3R1FZRFZRUUtEQkpVYVd4c1ltOXZheUJ6YVcxMWJHRjBiM0l3ZGpBUUJnY3Foa2pPUFFJQkJnVXJnUVFBSWdOaUFBU0RjSTF1V2pLa2k5bUNETUY4S2hYak1aTnNrWWFCN24rWGtRczVaY2VZcDArdHJST2h3SVVNWCtEajZDSmdZRElQMWlEWXlJSzhjMUgrV21iL1VkMkQ1TCtVdk96Q095eUxwRXVYVFg1RG0yRERWTklQVHV2VVpkUmhFYjBzSVFPamdnRlVNSUlCVURBZkJnTlZIU01FR0RBV2dCUkgyREwvQmZBM3BLMERMYnltWEI3OERGLy9NVEFPQmdOVkhROEJBZjhFQkFNQ0FRWXdIUVlEVlIwT0JCWUVGRW9FWlkwcmZoa3BLUTNzbWRQTFBZZ3Ezc2JNTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDQVFBd0VBWUtLb1pJaHZkalpBWUNBUVFDQlFBd053WUlLd1lCQlFVSEFRRUVLekFwTUNjR0NDc0dBUVVGQnpBQmhodG9kSFJ3T2k4dk1USTNMakF1TUM0eE9qTXpOVFUzTDI5amMzQXdnWjRHQ1NzR0FRUUJnZjFaQVFTQmtBU0JqUzR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxqQUtCZ2dxaGtqT1BRUURBd05vQURCbEFqQlMvdWZJUWV6cHBsZGNyVXRxRVhPdHNjVHlmeUZjYllFUXJ1dVVMSDMxblh4S28xN2dqSFBQVGZBRVRYRVB3eVlDTVFDcmJpUzRxdFFPODhGK3luUE52TjdER3dDNmlvZWNoS0ZzSElZTHd0bHlNdm5EK1VrakxGc2p5ODJaRzltMFByQT0iLCJNSUlDUXpDQ0FjbWdBd0lCQWdJVUhYS0VoUENSdXh5YnNLNDIzakNuVG1LQ0xxc3dDZ1lJS29aSXpqMEVBd013T1RFYU1CZ0dBMVVFQXd3UlUybHRkV3hoZEdWa0lGSnZiM1FnUTBFeEd6QVpCZ05WQkFvTUVsUnBiR3hpYjI5cklITnBiWFZzWVhSdmNqQWVGdzB4TnpBeE1EUXhOelUwTVRoYUZ3MHpOakV5TXpBeE56VTBNVGhhTURreEdqQVlCZ05WQkFNTUVWTnBiWFZzWVhSbFpDQlNiMjkwSUVOQk1Sc3dHUVlEVlFRS0RCSlVhV3hzWW05dmF5QnphVzExYkdGMGIzSXdkakFRQmdjcWhrak9QUUlCQmdVcmdRUUFJZ05pQUFTZTc5c0NxVnNKdUwwb2diM05CcDAvb04ySWQ5NmdpaTcvb3JManJxTElkNnRNTjNXV0NyVHBndDZscWZqYjZPeEIyakc0N3ZpRzg4dnZVcUlFSzU0SThUYUtRZXpqVTJkQjdpVlYydUlNRzZmLy9aNmpiZk0wbERza1R1VXZjejZqZ1pFd2dZNHdEZ1lEVlIwUEFRSC9CQVFEQWdFR01CMEdBMVVkRGdRV0JCUkgyREwvQmZBM3BLMERMYnltWEI3OERGLy9NVEFQQmdOVkhSTUJBZjhFQlRBREFRSC9NRXdHQ1NzR0FRUUJnZjFaQVFRL0JEMHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dUxpNHVMaTR1TGk0dU1Bb0dDQ3FHU000OUJBTURBMmdBTUdVQ01ITDJUaEVsOUtqVHBET3JXTFdBb3hjd2R1Y3BJMmVVMnZ4L3IzWTNUeXBpNnhNQjBvUzVlMmswWUJoVWJLTWVyZ0l4QUljMjdYUE1UczRFZDRwRUg3ZXY2ZlZaNTJOZi9CY3J2LzhmNnppZCsyem9sWHVCY053N1FhMXBSMDVVV2d2L0RRPT0iXX0
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.charges (stream, key, reference, environment, store, app, product, kind, country, quantity, customer, holder, creator, purchased_at, access_from, access_until, currency, gross, proceeds, refunded_share, refunded, decided_at, before_opening, waits) FROM stdin;
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	1798912459018192	1798912459018192	production	apple	com.example.app	coins.100	one_time	US	1	0a000000-0000-4000-8000-000000000001	0a000000-0000-4000-8000-000000000001	\N	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	f	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1798912459018194	1798912459018193	production	apple	com.example.app	pro.monthly	period	DE	1	0b000000-0000-4000-8000-000000000002	0b000000-0000-4000-8000-000000000002	\N	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	2026-10-25 17:54:18+00	EUR	12000000	7058824	666667	8000000	\N	f	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1798912459018198	1798912459018197	production	apple	com.example.app	max.monthly	period	DE	1	0b000000-0000-4000-8000-000000000002	0b000000-0000-4000-8000-000000000002	\N	2026-10-25 17:54:18+00	2026-10-25 17:54:18+00	2026-11-24 17:54:18+00	EUR	12000000	7058824	0	0	\N	f	\N
91ba1b65-e745-a83e-0011-1879926a9638	1798912459018195	1798912459018195	sandbox	apple	com.example.app	coins.100	one_time	US	1	0b000000-0000-4000-8000-000000000002	0b000000-0000-4000-8000-000000000002	\N	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	f	\N
76cf9550-3193-adef-29bc-0e8925399c00	1798912459018200	1798912459018199	production	apple	com.example.app	fan.monthly	period	US	1	0b000000-0000-4000-8000-000000000002	0b000000-0000-4000-8000-000000000002	eve	2026-12-30 17:54:18+00	2026-12-30 17:54:18+00	2027-01-29 17:54:18+00	USD	10000000	7000000	0	0	\N	f	\N
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	1798912459018196	1798912459018196	production	apple	com.example.app	coins.500	one_time	US	1	0b000000-0000-4000-8000-000000000002	0b000000-0000-4000-8000-000000000002	\N	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	f	\N
7203ea85-6938-e926-c7ea-f47b7dac7396	GPA.0179-8912-4590-18201/pro_monthly	GPA.0179-8912-4590-18201	production	google	com.example.app	pro_monthly	period	US	1	0c000000-0000-4000-8000-000000000003	0c000000-0000-4000-8000-000000000003	\N	2026-12-24 17:54:18+00	2026-12-24 17:54:18+00	2026-12-30 17:54:18+00	USD	10000000	8500000	0	0	\N	f	\N
1439c0bc-969f-55f7-3928-677c917cf777	GPA.0179-8912-4590-18202/max_monthly	GPA.0179-8912-4590-18202	production	google	com.example.app	max_monthly	period	US	1	0c000000-0000-4000-8000-000000000003	0c000000-0000-4000-8000-000000000003	\N	2026-12-30 17:54:18+00	2026-12-30 17:54:18+00	2027-01-29 17:54:18+00	USD	10000000	8500000	0	0	\N	f	\N
20571213-d846-31f6-ceb6-d2c26a04fcef	purchase/coins_100	GPA.0179-8912-4590-18203	production	google	com.example.app	coins_100	one_time	US	1	0c000000-0000-4000-8000-000000000003	0c000000-0000-4000-8000-000000000003	\N	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	USD	10000000	8500000	0	0	\N	f	\N
27656523-3190-1e1e-7f05-7cec30ad161e	purchase/coins_100	GPA.0179-8912-4590-18204	production	google	com.example.app	coins_100	one_time	US	3	0c000000-0000-4000-8000-000000000003	0c000000-0000-4000-8000-000000000003	\N	2026-12-29 17:54:18+00	2026-12-29 17:54:18+00	9999-12-31 23:59:59.999+00	USD	30000000	25500000	666667	20000000	2027-01-01 17:54:18+00	f	\N
0e099699-2050-abaf-832a-df7e717a5837	1798912459018211	1798912459018211	production	apple	com.example.app	coins.100	one_time	US	1	0d000000-0000-4000-8000-000000000004	0d000000-0000-4000-8000-000000000004	\N	2026-12-28 17:54:18+00	2026-12-28 17:54:18+00	2026-12-31 17:54:18+00	USD	10000000	7000000	1000000	10000000	2026-12-31 17:54:18+00	f	\N
01a2d789-c275-75bf-91a9-4309ca4bb54f	grant	\N	production	\N	\N		manual	\N	1	0d000000-0000-4000-8000-000000000004	0d000000-0000-4000-8000-000000000004	\N	2027-01-02 17:54:19.381+00	\N	\N	\N	\N	\N	0	\N	\N	f	\N
01a2d789-c27c-72ed-a1ab-f14fdc3b6bdd	grant	\N	production	\N	\N	pro	manual	\N	1	0d000000-0000-4000-8000-000000000004	0d000000-0000-4000-8000-000000000004	\N	2027-01-02 17:54:19.387+00	2027-01-02 17:54:19.387+00	2027-02-01 17:54:18+00	\N	\N	\N	0	\N	\N	f	\N
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	grant	\N	production	\N	\N		manual	\N	1	0d000000-0000-4000-8000-000000000004	0d000000-0000-4000-8000-000000000004	\N	2027-01-02 17:54:19.39+00	\N	\N	\N	\N	\N	0	\N	\N	f	\N
eb88fd0e-5aab-7232-8e74-31a4efeeb305	1798912459018212	1798912459018212	production	apple	com.example.app	tip.ada	one_time	US	2	0a000000-0000-4000-8000-000000000001	0a000000-0000-4000-8000-000000000001	ada	2026-10-15 17:54:18+00	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	USD	20000000	14000000	0	0	\N	f	\N
21bf82db-9746-2648-6551-6f24fa9ca2b1	grant	\N	production	\N	\N		manual	\N	1	fay	fay	\N	2027-01-02 17:54:22.084+00	\N	\N	\N	\N	\N	0	\N	\N	f	\N
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	1798912459018213	1798912459018213	production	apple	com.example.app	pro.lifetime	lasting	US	1	fay	fay	\N	2025-11-28 17:54:18+00	2025-11-28 17:54:18+00	9999-12-31 23:59:59.999+00	USD	10000000	7000000	0	0	\N	t	\N
\.


--
-- Data for Name: customers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.customers (stream, id, alias_of, consent_at, consent, tester_at, tester) FROM stdin;
cc88c382-af88-321c-d0cc-650d339e5284	0b000000-0000-4000-8000-000000000002	\N	2027-01-02 17:54:19.142+00	t	\N	\N
599c8520-e2e3-7b7b-b21e-9ac8a5680630	bob's phone	0b000000-0000-4000-8000-000000000002	\N	\N	\N	\N
d89f5744-6faf-1954-4fd3-3a7ed9027370	reviewer	\N	\N	\N	2027-01-02 17:54:19.18+00	t
67acc967-e8eb-1e8f-b571-39f7a72ed841	fay's tablet	fay	\N	\N	\N	\N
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
production	eve	22	429450	USD	3500000	0
production	ada	28	6711	USD	0	0
production	eve	16	27488776	USD	400000	0
production	eve	28	6710	USD	3500000	0
production	eve	16	27484821	USD	3500000	0
production	eve	28	6711	USD	400000	0
production	eve	34	104	USD	3900000	0
production	ada	22	429512	USD	0	0
production	eve	22	429512	USD	400000	0
production	ada	16	27488776	USD	0	0
production	ada	28	0	USD	-7000000	7000000
production	ada	34	0	USD	-7000000	7000000
production	gus	34	103	USD	2500000	0
production	ada	28	6685	USD	7000000	0
production	ada	22	0	USD	-7000000	7000000
production	ada	34	104	USD	7000000	0
production	ada	22	427884	USD	7000000	0
production	gus	16	27053717	USD	2500000	0
production	gus	22	422714	USD	2500000	0
production	ada	16	0	USD	-7000000	7000000
production	gus	28	6604	USD	2500000	0
production	ada	16	27384626	USD	7000000	0
\.


--
-- Data for Name: earnings_pending; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.earnings_pending (environment, creator, currency, bucket, owed, paid) FROM stdin;
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.entries (stream, n, line, recorded_at, effective_at, booked_on, kind, environment, unit, store, app, product, country, reference, customer, creator, payable_at, cause, estimated, store_receivable, tax, commission, sales, refunds, true_ups, deferred_revenue, revenue_deferrals, creator_payables, creator_costs, bank, withholding_tax, exchange_differences, opening_balances, wallets, customer_debt, coins_issued, coins_spent, coins_expired, coins_clawed_back) FROM stdin;
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	1	1	2027-01-02 17:54:19.02+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	USD	apple	com.example.app	coins.100	US	1798912459018192	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	1	2	2027-01-02 17:54:19.02+00	2026-10-15 17:54:18+00	2026-10-15	grant	production	coins	apple	com.example.app	coins.100	US	1798912459018192	0a000000-0000-4000-8000-000000000001	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	2	1	2027-01-02 17:54:19.048+00	2027-01-02 17:54:19.048+00	2027-01-02	gift	production	USD	apple	com.example.app	coins.100	US	1798912459018192	0a000000-0000-4000-8000-000000000001	eve	2027-02-01 17:54:19.048+00	01a2d789-c129-739a-b2c3-a807e5120a60	f	\N	\N	\N	\N	\N	\N	\N	\N	-400000	400000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	2	2	2027-01-02 17:54:19.048+00	2027-01-02 17:54:19.048+00	2027-01-02	gift	production	coins	apple	com.example.app	coins.100	US	1798912459018192	0a000000-0000-4000-8000-000000000001	eve	\N	01a2d789-c129-739a-b2c3-a807e5120a60	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	80	\N	\N	-80	\N	\N
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	2	3	2027-01-02 17:54:19.048+00	2027-01-02 17:54:19.048+00	2027-01-02	release	production	USD	apple	com.example.app	coins.100	US	1798912459018192	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	8000000	-8000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1	1	2027-01-02 17:54:19.054+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	7058824	1915966	3025210	-12000000	\N	\N	-10084034	10084034	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1	2	2027-01-02 17:54:19.054+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	5463516	-5463516	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1	3	2027-01-02 17:54:19.054+00	2026-11-14 17:54:18+00	2026-11-14	release	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	4620518	-4620518	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	1	2027-01-02 17:54:19.056+00	2026-10-25 17:54:18+00	2026-10-25	sale	production	EUR	apple	com.example.app	max.monthly	DE	1798912459018197	\N	\N	\N	\N	t	7058824	1915966	3025210	-12000000	\N	\N	-10084034	10084034	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	2	2027-01-02 17:54:19.056+00	2026-10-25 17:54:18+00	2026-10-25	grant	production	coins	apple	com.example.app	max.monthly	DE	1798912459018197	0b000000-0000-4000-8000-000000000002	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	3	2027-01-02 17:54:19.056+00	2026-10-25 17:54:18+00	2026-10-25	release	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	3361345	-3361345	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	4	2027-01-02 17:54:19.056+00	2026-10-25 17:54:18+00	2026-10-25	refund	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	-4705883	-1277311	-2016806	\N	8000000	\N	6722689	-6722689	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	5	2027-01-02 17:54:19.056+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	EUR	apple	com.example.app	max.monthly	DE	1798912459018197	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	2102171	-2102171	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	6	2027-01-02 17:54:19.056+00	2026-10-31 23:59:59.999+00	2026-10-31	release	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	-5463516	5463516	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	7	2027-01-02 17:54:19.056+00	2026-11-14 17:54:18+00	2026-11-14	release	production	EUR	apple	com.example.app	pro.monthly	DE	1798912459018193	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	-4620518	4620518	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	8	2027-01-02 17:54:19.056+00	2026-11-24 17:54:18+00	2026-11-24	release	production	EUR	apple	com.example.app	max.monthly	DE	1798912459018197	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	7981863	-7981863	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
91ba1b65-e745-a83e-0011-1879926a9638	1	1	2027-01-02 17:54:19.058+00	2026-10-15 17:54:18+00	2026-10-15	sale	sandbox	USD	apple	com.example.app	coins.100	US	1798912459018195	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
91ba1b65-e745-a83e-0011-1879926a9638	1	2	2027-01-02 17:54:19.058+00	2026-10-15 17:54:18+00	2026-10-15	grant	sandbox	coins	apple	com.example.app	coins.100	US	1798912459018195	0b000000-0000-4000-8000-000000000002	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	1	1	2027-01-02 17:54:19.059+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	USD	apple	com.example.app	coins.500	US	1798912459018196	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
76cf9550-3193-adef-29bc-0e8925399c00	1	1	2027-01-02 17:54:19.132+00	2026-12-30 17:54:18+00	2026-12-30	sale	production	USD	apple	com.example.app	fan.monthly	US	1798912459018199	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
76cf9550-3193-adef-29bc-0e8925399c00	1	2	2027-01-02 17:54:19.132+00	2026-12-31 23:59:59.999+00	2026-12-31	release	production	USD	apple	com.example.app	fan.monthly	US	1798912459018199	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	417986	-417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
76cf9550-3193-adef-29bc-0e8925399c00	1	3	2027-01-02 17:54:19.132+00	2027-01-29 17:54:18+00	2027-01-29	release	production	USD	apple	com.example.app	fan.monthly	US	1798912459018199	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	9582014	-9582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
76cf9550-3193-adef-29bc-0e8925399c00	2	1	2027-01-02 17:54:19.133+00	2026-12-30 17:54:18+00	2026-12-30	earning	production	USD	apple	com.example.app	fan.monthly	US	1798912459018199	\N	eve	2027-01-29 17:54:18+00	\N	t	\N	\N	\N	\N	\N	\N	\N	\N	-3500000	3500000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	2	1	2027-01-02 17:54:19.138+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	USD	apple	com.example.app	coins.500	US	1798912459018196	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	2	2	2027-01-02 17:54:19.138+00	2026-10-15 17:54:18+00	2026-10-15	grant	production	coins	apple	com.example.app	coins.500	US	1798912459018196	0b000000-0000-4000-8000-000000000002	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-500	\N	500	\N	\N	\N
7203ea85-6938-e926-c7ea-f47b7dac7396	2	1	2027-01-02 17:54:19.191+00	2026-12-24 17:54:18+00	2026-12-24	sale	production	USD	google	com.example.app	pro_monthly	US	GPA.0179-8912-4590-18201	\N	\N	\N	\N	f	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
7203ea85-6938-e926-c7ea-f47b7dac7396	2	2	2027-01-02 17:54:19.191+00	2026-12-31 23:59:59.999+00	2026-12-31	release	production	USD	google	com.example.app	pro_monthly	US	GPA.0179-8912-4590-18201	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	2417986	-2417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
7203ea85-6938-e926-c7ea-f47b7dac7396	2	3	2027-01-02 17:54:19.191+00	2027-01-23 17:54:18+00	2027-01-23	release	production	USD	google	com.example.app	pro_monthly	US	GPA.0179-8912-4590-18201	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	7582014	-7582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1439c0bc-969f-55f7-3928-677c917cf777	2	1	2027-01-02 17:54:19.208+00	2026-12-30 17:54:18+00	2026-12-30	sale	production	USD	google	com.example.app	max_monthly	US	GPA.0179-8912-4590-18202	\N	\N	\N	\N	f	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1439c0bc-969f-55f7-3928-677c917cf777	2	2	2027-01-02 17:54:19.208+00	2026-12-31 23:59:59.999+00	2026-12-31	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-8912-4590-18202	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	417986	-417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1439c0bc-969f-55f7-3928-677c917cf777	2	3	2027-01-02 17:54:19.208+00	2027-01-29 17:54:18+00	2027-01-29	release	production	USD	google	com.example.app	max_monthly	US	GPA.0179-8912-4590-18202	\N	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	9582014	-9582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1439c0bc-969f-55f7-3928-677c917cf777	3	1	2027-01-02 17:54:19.216+00	2026-12-30 17:54:18+00	2026-12-30	grant	production	coins	google	com.example.app	max_monthly	US	GPA.0179-8912-4590-18202	0c000000-0000-4000-8000-000000000003	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
20571213-d846-31f6-ceb6-d2c26a04fcef	2	1	2027-01-02 17:54:19.242+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	USD	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18203	\N	\N	\N	\N	f	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
20571213-d846-31f6-ceb6-d2c26a04fcef	2	2	2027-01-02 17:54:19.242+00	2026-10-15 17:54:18+00	2026-10-15	grant	production	coins	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18203	0c000000-0000-4000-8000-000000000003	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
27656523-3190-1e1e-7f05-7cec30ad161e	2	1	2027-01-02 17:54:19.27+00	2026-12-29 17:54:18+00	2026-12-29	sale	production	USD	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18204	\N	\N	\N	\N	f	25500000	\N	4500000	-30000000	\N	\N	-30000000	30000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
27656523-3190-1e1e-7f05-7cec30ad161e	2	2	2027-01-02 17:54:19.27+00	2026-12-29 17:54:18+00	2026-12-29	grant	production	coins	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18204	0c000000-0000-4000-8000-000000000003	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
27656523-3190-1e1e-7f05-7cec30ad161e	5	1	2027-01-02 17:54:19.341+00	2027-01-01 17:54:18+00	2027-01-01	refund	production	USD	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18204	\N	\N	\N	\N	f	-17000000	\N	-3000000	\N	20000000	\N	20000000	-20000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
27656523-3190-1e1e-7f05-7cec30ad161e	5	2	2027-01-02 17:54:19.341+00	2027-01-01 17:54:18+00	2027-01-01	refund	production	coins	google	com.example.app	coins_100	US	GPA.0179-8912-4590-18204	0c000000-0000-4000-8000-000000000003	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	200	\N	-200	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	1	1	2027-01-02 17:54:19.352+00	2026-12-28 17:54:18+00	2026-12-28	sale	production	USD	apple	com.example.app	coins.100	US	1798912459018211	\N	\N	\N	\N	t	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	1	2	2027-01-02 17:54:19.352+00	2026-12-28 17:54:18+00	2026-12-28	grant	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	3	1	2027-01-02 17:54:19.362+00	2027-01-02 17:54:19.362+00	2027-01-02	release	production	USD	apple	com.example.app	coins.100	US	1798912459018211	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	-1000000	1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	2	1	2027-01-02 17:54:19.36+00	2027-01-02 17:54:19.36+00	2027-01-02	gift	production	USD	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	ada	2027-02-01 17:54:19.36+00	01a2d789-c260-777c-a91d-7695ed65c093	f	\N	\N	\N	\N	\N	\N	\N	\N	-50000	50000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	2	2	2027-01-02 17:54:19.36+00	2027-01-02 17:54:19.36+00	2027-01-02	gift	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	ada	\N	01a2d789-c260-777c-a91d-7695ed65c093	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	10	\N	\N	-10	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	2	3	2027-01-02 17:54:19.36+00	2027-01-02 17:54:19.36+00	2027-01-02	release	production	USD	apple	com.example.app	coins.100	US	1798912459018211	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	1000000	-1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	4	1	2027-01-02 17:54:19.368+00	2027-01-02 17:54:19.368+00	2027-01-02	spend	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	\N	\N	01a2d789-c269-713c-a193-df23993e0fa9	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	4	2	2027-01-02 17:54:19.368+00	2027-01-02 17:54:19.368+00	2027-01-02	release	production	USD	apple	com.example.app	coins.100	US	1798912459018211	\N	\N	\N	\N	t	\N	\N	\N	\N	\N	\N	3000000	-3000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	5	1	2027-01-02 17:54:19.373+00	2026-12-31 17:54:18+00	2026-12-31	refund	production	USD	apple	com.example.app	coins.100	US	1798912459018211	\N	\N	\N	\N	t	-7000000	\N	-3000000	\N	10000000	\N	7000000	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	5	2	2027-01-02 17:54:19.373+00	2026-12-31 17:54:18+00	2026-12-31	refund	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	70	30	-100	\N	\N	\N
01a2d789-c275-75bf-91a9-4309ca4bb54f	1	1	2027-01-02 17:54:19.381+00	2027-01-02 17:54:19.381+00	2027-01-02	adjustment	production	coins	\N	\N	\N	\N	\N	0d000000-0000-4000-8000-000000000004	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-50	\N	50	\N	\N	\N
eb88fd0e-5aab-7232-8e74-31a4efeeb305	1	2	2027-01-02 17:54:22.003+00	2026-10-15 17:54:18+00	2026-10-15	earning	production	USD	apple	com.example.app	tip.ada	US	1798912459018212	\N	ada	2026-11-14 17:54:18+00	\N	t	\N	\N	\N	\N	\N	\N	\N	\N	-7000000	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
01a2d789-ccbe-7103-9d31-82b27f4c6c59	1	1	2027-01-02 17:54:22.013+00	2027-01-02 17:54:22.013+00	2027-01-02	payout	production	USD	\N	\N	\N	\N	\N	\N	ada	1970-01-01 00:00:00+00	ee761c33-d94d-dcd6-086a-43baef682d9a	f	\N	\N	\N	\N	\N	\N	\N	\N	7000000	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
01a2d789-ccca-7507-82d6-996dfb9b5464	1	1	2027-01-02 17:54:22.025+00	2027-01-02 17:54:22.025+00	2027-01-02	payout	production	USD	\N	\N	\N	\N	\N	\N	ada	1970-01-01 00:00:00+00	26031b6e-5691-f62f-afd1-48885ed18b1b	f	\N	\N	\N	\N	\N	\N	\N	\N	7000000	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
eb88fd0e-5aab-7232-8e74-31a4efeeb305	1	1	2027-01-02 17:54:22.003+00	2026-10-15 17:54:18+00	2026-10-15	sale	production	USD	apple	com.example.app	tip.ada	US	1798912459018212	\N	\N	\N	\N	t	15000000	\N	5000000	-20000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	3	2	2027-01-02 17:54:19.362+00	2027-01-02 17:54:19.362+00	2027-01-02	spend_reversal	production	USD	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	ada	2027-02-01 17:54:19.36+00	01a2d789-c260-777c-a91d-7695ed65c093	f	\N	\N	\N	\N	\N	\N	\N	\N	50000	-50000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	3	3	2027-01-02 17:54:19.362+00	2027-01-02 17:54:19.362+00	2027-01-02	spend_reversal	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	ada	\N	01a2d789-c260-777c-a91d-7695ed65c093	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-10	\N	\N	10	\N	\N
01a2d789-c275-75bf-91a9-4309ca4bb54f	2	1	2027-01-02 17:54:19.384+00	2027-01-02 17:54:19.384+00	2027-01-02	settlement	production	coins	\N	\N	\N	\N	\N	0d000000-0000-4000-8000-000000000004	\N	\N	01a2d789-c279-7325-9f6b-1ae8c71d6634	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
01a2d789-c275-75bf-91a9-4309ca4bb54f	3	1	2027-01-02 17:54:19.384+00	2027-01-02 17:54:19.384+00	2027-01-02	spend	production	coins	\N	\N	\N	\N	\N	0d000000-0000-4000-8000-000000000004	\N	\N	01a2d789-c279-7325-9f6b-1ae8c71d6634	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	5	\N	\N	-5	\N	\N
0e099699-2050-abaf-832a-df7e717a5837	6	1	2027-01-02 17:54:19.384+00	2027-01-02 17:54:19.384+00	2027-01-02	settlement	production	coins	apple	com.example.app	coins.100	US	1798912459018211	0d000000-0000-4000-8000-000000000004	\N	\N	01a2d789-c279-7325-9f6b-1ae8c71d6634	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-30	\N	30	\N	\N
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	1	1	2027-01-02 17:54:19.39+00	2027-01-02 17:54:19.39+00	2027-01-02	promotion	production	gems	\N	\N	\N	\N	\N	0d000000-0000-4000-8000-000000000004	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-7	\N	7	\N	\N	\N
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	2	1	2027-01-02 17:54:21.98+00	2027-01-02 17:54:21.389+00	2027-01-02	expiry	production	gems	\N	\N	\N	\N	\N	0d000000-0000-4000-8000-000000000004	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	7	\N	\N	\N	-7	\N
01a2d789-ccbe-7103-9d31-82b27f4c6c59	2	1	2027-01-02 17:54:22.02+00	2027-01-02 17:54:22.02+00	2027-01-02	payout_failure	production	USD	\N	\N	\N	\N	\N	\N	ada	1970-01-01 00:00:00+00	ee761c33-d94d-dcd6-086a-43baef682d9a	f	\N	\N	\N	\N	\N	\N	\N	\N	-7000000	\N	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
21bf82db-9746-2648-6551-6f24fa9ca2b1	1	1	2027-01-02 17:54:22.084+00	2027-01-02 17:54:22.084+00	2027-01-02	opening	production	coins	\N	\N	\N	\N	\N	fay	\N	\N	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	60	-60	\N	\N	\N	\N	\N
55114dea-db68-3f04-ad7b-66fae59fa73d	1	1	2027-01-02 17:54:22.084+00	2026-03-08 17:54:18+00	2026-03-08	opening	production	USD	\N	\N	\N	\N	e	\N	gus	2026-03-08 17:54:18+00	\N	f	\N	\N	\N	\N	\N	\N	\N	\N	-2500000	\N	\N	\N	\N	2500000	\N	\N	\N	\N	\N	\N
c413d1d7-12e8-990f-f50d-ebac984a3018	1	1	2027-01-02 17:54:22.307+00	2026-10-31 23:59:59.999+00	2026-10-31	true_up	production	USD	google	com.example.app	coins_100	US	2026-10-01/2026-10-31	\N	\N	\N	\N	f	8500000	\N	\N	\N	\N	-8500000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
96a1c9f8-24a1-8de3-d976-e20240f7b2b7	1	1	2027-01-02 17:54:22.313+00	2026-10-31 23:59:59.999+00	2026-10-31	true_up	production	USD	apple	com.example.app	coins.100	US	2026-10-01/2026-10-31	\N	\N	\N	\N	f	7000000	\N	\N	\N	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
96a1c9f8-24a1-8de3-d976-e20240f7b2b7	1	2	2027-01-02 17:54:22.313+00	2026-10-31 23:59:59.999+00	2026-10-31	true_up	production	USD	apple	com.example.app	coins.500	US	2026-10-01/2026-10-31	\N	\N	\N	\N	f	-7000000	\N	\N	\N	\N	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
96a1c9f8-24a1-8de3-d976-e20240f7b2b7	1	3	2027-01-02 17:54:22.313+00	2026-10-31 23:59:59.999+00	2026-10-31	true_up	production	USD	apple	com.example.app	tip.ada	US	2026-10-01/2026-10-31	\N	\N	\N	\N	f	-14000000	\N	\N	\N	\N	14000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
4f309dcb-6ce9-ce87-943c-481533eb0e4c	1	1	2027-01-02 17:54:22.353+00	2026-10-31 00:00:00+00	2026-10-31	deposit	production	USD	google	\N	\N	\N	GP-1	\N	\N	\N	\N	f	-17000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	17000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
eb88fd0e-5aab-7232-8e74-31a4efeeb305	2	1	2027-01-02 17:54:22.464+00	2026-10-15 17:54:18+00	2026-11-01	sale	production	USD	apple	com.example.app	tip.ada	US	1798912459018212	\N	\N	\N	\N	t	-1000000	\N	1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (stream, n, epoch, "position", recorded_at, key, format, actor, hash, body) FROM stdin;
00000000-0000-0000-0000-000000000000	1	0	1	2027-01-02 17:54:18.923+00	\N	0	(command line)	\\xd7307421f7541d7d440fa4db51b86762ddbd5b36cfc34ed616d613c09f7a3815	\\x7b22636174616c6f675f6170706c696564223a7b226f70656e735f6174223a22323032362d30332d30385431373a35343a31385a222c226170706c65223a7b22636f6d6d697373696f6e223a22302e3330222c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a22302e3135222c227261746573223a5b7b2273746f726566726f6e74223a22444555222c2266726f6d223a22323032312d30312d3031222c22746178223a22302e3139222c22636f6d6d697373696f6e223a6e756c6c2c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a6e756c6c7d5d7d2c22676f6f676c65223a7b22636f6d6d697373696f6e223a22302e3135227d2c227061796f757473223a7b22686f6c645f64617973223a33302c226d696e696d756d223a7b22555344223a22352e3030227d2c22726566756e6465645f6769667473223a22636c61775f6261636b227d2c2263757272656e63696573223a7b227265706f7274696e67223a6e756c6c2c227061796f7574223a6e756c6c2c227261746573223a5b5d7d2c2277616c6c657473223a7b22636f696e73223a7b2263726561746f725f6561726e73223a7b22616d6f756e74223a22302e303035222c2263757272656e6379223a22555344227d7d2c2267656d73223a7b2263726561746f725f6561726e73223a6e756c6c7d7d2c2270726f6475637473223a5b7b226170706c65223a22636f696e732e313030222c22676f6f676c65223a22636f696e735f313030222c226772616e7473223a7b22636f696e73223a3130307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6d6f6e74686c79222c22676f6f676c65223a2270726f5f6d6f6e74686c79222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a226d61782e6d6f6e74686c79222c22676f6f676c65223a226d61785f6d6f6e74686c79222c226772616e7473223a7b22636f696e73223a3330307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b226d6178225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2267656d732e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b2267656d73223a34307d2c22636f696e735f6578706972655f64617973223a302c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6c69666574696d65222c22676f6f676c65223a2270726f5f6c69666574696d65222c226772616e7473223a7b22636f696e73223a35307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a227469702e616461222c22676f6f676c65223a227469705f616461222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a22616461222c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2266616e2e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2266616e3a7b63726561746f727d225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d5d7d7d
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	1	1	2	2027-01-02 17:54:19.02+00	97317dc8-24ea-2aad-997d-7dc2d05d6acd	1	\N	\\x1d7d3c766c9092e64fc0e3b1f49daf352dc014ad50a393198f9c67ff790d5f05	\\xc2030000ff4700ad3f21e2b8517658d22faaa9ca76bd846482ab7bfda4083801cde910f2271c79ffce4ab50fccb4b1b54d49bc980fa70fb4dec41e4b8057f4511d91df53f16518d69b91442ed5c6b47f4adb2c9b0ede6d000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1531306162346235632d623337332d343736622d383032612d6266613261323266333336327e03bc3932303836383538303030a9032c7d016501ff363198e365b7341d38687c3e5aaa6420c433c886cf1e24227f6500bb7b6d95861668353733a78be8407f87c8f0e02ac980e3e4501ee3a436915ed20fce68599d71000002087b020300213061f103d4302d303030302d343030302d380f000302001f319f0205f501313739383931323435393031383139328f010fac01040df5020ff704080f97030e0f2a04050956010425000c5b030fba0000127004031231740608cb0471636f696e732e3116050cb204096e000992040fec01080f340418077d040155010fb9000007230004720705c00415221a05c0436f6e73756d61626c65227d
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	2	1	3	2027-01-02 17:54:19.048+00	c78939ce-0f3b-4975-5814-7322ae904bfb	0	(settings)	\\x2cab966780f9b799a2948ef1d18e37b5469b473adbe5111173da7df72cb860d4	\\x7b22647261776e223a7b226964223a2230316132643738392d633132392d373339612d623263332d613830376535313230613630222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a7b2267696674223a7b2263726561746f72223a22657665222c2263757272656e6379223a22555344222c227065725f636f696e223a353030302c2265786368616e6765223a7b226e756d657261746f72223a312c2264656e6f6d696e61746f72223a317d2c2270617961626c655f6174223a22323032372d30322d30315431373a35343a31392e3034385a227d7d2c226472617773223a5b7b22636861726765223a2231373938393132343539303138313932222c2270617274223a302c22637573746f6d6572223a2230613030303030302d303030302d343030302d383030302d303030303030303030303031222c22636f696e73223a38307d5d7d7d
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1	1	4	2027-01-02 17:54:19.054+00	ff61f75f-d3ac-6572-afc2-c74d3537e14d	1	\N	\\xe4d6a94a6ba6b282e241952732491559e449c78ccc60f4c37a88304f4ec031bf	\\x9c060000ff4700ad3f21e2b8517658d22faaa9ca76bd84c018a52d479ac44643f5352a0562792c942448ded5271bbe91c44cdb3f310315a4aa61ecc36883749f74562adb5aa885ecd4ca9a872eced406e4dab6a893f656000001467b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f34313250031112520a0103350315011a030e6803011c0007520308fe03037f04af535542534352494245441e0403f51534303662613362382d313133322d343031352d613136362d3438353836306565343763668200049d01b139323038363835383030304b030f8b04020adf032c7d029b01ff3613e0837f7a5ee84ae0fa78049990a400445079a28c6b4abfa67521b5af28dfc21c392c1bdfb3154c80870a11dabc3db7348a5a9152e9c26f127d409319f8236f000001ac7b380300313062300100c42d303030302d343030302d380f000302001f32d50205f80131373938393132343539303138313933cd0208e502b870726f2e6d6f6e74686c79230007f0020745033f455552f7010b04590408e101019e030e8e0008c7040a85000f61030c09b301127262021f424f030d052a0005f9014434363738f90103460003a1032231320e0209c5050776002c7d010102ff35b9ebdde7606902ec708769ec91eeddc4f1871e8f025cba54adfab11b3e70e0b434151a96c9361441d0b7e4065750583949614c9f34545513213151f84fa65f7e000002ab0102501f6226010f0f06040a0f0a02190b4906096f010f0d060e0447021b50ba060785010625000f6c021201140603d9010f7a02070c2a07097000090a070f1d020608990669223a22444555bf06016005a7313433343433222c227345060fbc07007a313438323435361e070242000e50030f4107010461071f22bb07140f730802084a046038313934227d
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	1	5	2027-01-02 17:54:19.056+00	b095f7a7-db7f-22b3-5fe5-7253b60314e7	1	\N	\\x2ea1977084c5bf18c57f7c9b581b66de4893ab38511b0b85a5dfd2bc210f2974	\\xa5060000ff4700ad3f21e2b8517658d22faaa9ca76bd8474ddc31f9ebf96d7fd09d25455475b5032ed245f991945b436c17d2d5a71baba5c41d833265efae87ad2992c61eadad06a25228f96f65996686a68ef54348f390000014f7b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f34313250031112520a0103350315011a03088401026803011c0007520308fe03032e02a24449445f4348414e47453c047f414c5f505245462b0403f51565633035653137392d333035612d346364382d393665322d3938366635303666623664618f0004aa01b1393239353038353830303058030398048c5550475241444522e8032c7d02a401ff36af63879c240c719683c594b13bf0f72c3aa1bb195783338b284c0ffff8d44ab3cb5ccc56dca1624ec622095fa7105d489aae2e27fb07c0a11e03e1696288e970000001ac7b4103002130623004d4302d303030302d343030302d380f000302001f32de0205f80131373938393132343539303138313933d60208ee02b86d61782e6d6f6e74686c79230007f902074e033f45555200020b04620408ea0101a7030e8e0008d0040a85000f6a030c543932303836af0112726b021f4258030d052a0005f5014b35353432460003aa032231320a0209ce050725022c7d010102ff35f7b0293b7674936f1c69d9283848ea32bcc0dabbd2221e6d1c518471a68a8f15f4e0da550bf86988c0a64d05bf0de9ca7b9ae62751bc514a0a2171ebfecadb04000002ab0102501f6226010f0f0f040a0f0a02190b5206096f010f16060e0447021b50c30609fb010425000f6c0212011d0603d9010f7a02070c330707f5010b13070f1d020608a20669223a22444555c80601690571313433343433226d04054e060fc507007a3134383234353627070242000a50031a372300041c0a056a071f22c407140f7c0802084a046038313938227d
91ba1b65-e745-a83e-0011-1879926a9638	1	1	6	2027-01-02 17:54:19.058+00	f8952834-ffc9-0f4a-d78a-9b5d5b9cc7f6	1	\N	\\x58fe64618ed778fbbb4796ec9a2353685b27b20a987193f7a2d76961dc0626f0	\\xbc030000ff4700ad3f21e2b8517658d22faaa9ca76bd84a1b1a468160bf3471c14a59e18146bdfcc12181ea855831fcee1224d5bcef6345aa55d7db9ec786b7c2dd038d48c67984e390380c6cfbff1a086d220a43b49a40000010d7b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003d343132500305f30303ff02086901024d033a01227dd8030308020e3f0408250003fd03f51538356562663533352d383464662d343636382d383762342d3361323634316563353934387c00047c01bc3932303836383538303030a6032c7d016201ff36742b7f048729236009dfedf4a037ee3292e8de55b59595ff601371146df2a71aea3e5d98e3ede86573e420db2304d4487857a48a79af140bf59b19e0711c3645000002057bff0200213062ee03d4302d303030302d343030302d380f000302001f329c0205f501313739383931323435393031383139358c010fa901040df2020af40406a4010f91030e0f24040509530104250008ec01018e030eb7001270fe0212316e0608c50471636f696e732e3110050cac04096e00098c040265020fe901020f2e04180777040152010f700100072300046c0705ba0415221405c0436f6e73756d61626c65227d
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	1	1	7	2027-01-02 17:54:19.059+00	874a1592-e583-a27f-ce7e-b82e76130815	1	\N	\\xe81625b3e94f1f969b53f54259f8f83070cd478be588b712bee3f876bda87ad8	\\xc2030000ff4700ad3f21e2b8517658d22faaa9ca76bd84e9b1ab964f7786cea4e91ffb4ba11b74c979ea04442497743816cf8e3a66cb96477b35f55c3ddc214ceac1700279cea60140c3922f17d147b139352c949ae818000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1536623137363938662d323065332d343062662d626334342d3839633036636462623939377e03bc3932303836383538303030a9032c7d016501ff36e362f1eed5556768b78ec29f5c13e8498eabc0063d4d099b68c341edfb51b213cce1ffdffc675356c47b6dd72992fd12ccc6fd398c42c6d4e2368c6e76709ef2000002087b020300213062f103d4302d303030302d343030302d380f000302001f329f0205f501313739383931323435393031383139368f010fac01040df5020ff704080f97030e0f2a04050956010425000c5b030fba0000127004031231740608cb0471636f696e732e3516050cb204096e000992040fec01080f340418077d040155010fb9000007230004720705c00415221a05c0436f6e73756d61626c65227d
00000000-0000-0000-0000-000000000000	2	1	8	2027-01-02 17:54:19.126+00	\N	0	(command line)	\\x51dfe1c2f8822a70a57a6a1cb34f8c79748ccf9e059feeebbc1f81f5b75ca962	\\x7b22636174616c6f675f6170706c696564223a7b226f70656e735f6174223a22323032362d30332d30385431373a35343a31385a222c226170706c65223a7b22636f6d6d697373696f6e223a22302e3330222c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a22302e3135222c227261746573223a5b7b2273746f726566726f6e74223a22444555222c2266726f6d223a22323032312d30312d3031222c22746178223a22302e3139222c22636f6d6d697373696f6e223a6e756c6c2c22636f6d6d697373696f6e5f61667465725f6f6e655f79656172223a6e756c6c7d5d7d2c22676f6f676c65223a7b22636f6d6d697373696f6e223a22302e3135227d2c227061796f757473223a7b22686f6c645f64617973223a33302c226d696e696d756d223a7b22555344223a22352e3030227d2c22726566756e6465645f6769667473223a22636c61775f6261636b227d2c2263757272656e63696573223a7b227265706f7274696e67223a6e756c6c2c227061796f7574223a6e756c6c2c227261746573223a5b5d7d2c2277616c6c657473223a7b22636f696e73223a7b2263726561746f725f6561726e73223a7b22616d6f756e74223a22302e303035222c2263757272656e6379223a22555344227d7d2c2267656d73223a7b2263726561746f725f6561726e73223a6e756c6c7d7d2c2270726f6475637473223a5b7b226170706c65223a22636f696e732e313030222c22676f6f676c65223a22636f696e735f313030222c226772616e7473223a7b22636f696e73223a3130307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6d6f6e74686c79222c22676f6f676c65223a2270726f5f6d6f6e74686c79222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a226d61782e6d6f6e74686c79222c22676f6f676c65223a226d61785f6d6f6e74686c79222c226772616e7473223a7b22636f696e73223a3330307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b226d6178225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2267656d732e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b2267656d73223a34307d2c22636f696e735f6578706972655f64617973223a302c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2270726f2e6c69666574696d65222c22676f6f676c65223a2270726f5f6c69666574696d65222c226772616e7473223a7b22636f696e73223a35307d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2270726f225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a227469702e616461222c22676f6f676c65223a227469705f616461222c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a22616461222c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a2266616e2e6d6f6e74686c79222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b7d2c22636f696e735f6578706972655f64617973223a6e756c6c2c22656e7469746c656d656e7473223a5b2266616e3a7b63726561746f727d225d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a22302e3530222c22636f6e73756d61626c65223a6e756c6c7d2c7b226170706c65223a22636f696e732e353030222c22676f6f676c65223a6e756c6c2c226772616e7473223a7b22636f696e73223a3530307d2c22636f696e735f6578706972655f64617973223a312c22656e7469746c656d656e7473223a5b5d2c226163636573735f64617973223a6e756c6c2c2263726561746f72223a6e756c6c2c2263726561746f725f7368617265223a6e756c6c2c22636f6e73756d61626c65223a6e756c6c7d5d7d7d
76cf9550-3193-adef-29bc-0e8925399c00	1	2	9	2027-01-02 17:54:19.132+00	7344c2e9-ddb1-5dab-f5e8-0c8ac2f6c6fd	2	\N	\\x4641552fbc74b9452359d50cb3725da6980d917aa8d1975be6c563bf7ec93d95	\\xc7020000fc4b01ad3f21e2b8517658d22faaa9ca76bd84d9cb04fae4c226d917982db5475b523b87d06dab6a8d2a6256c75eabaf5904e3c7b31c74a09131f74647fc4080a00fb0e6ef5820ba1af8164ab862eb988e9fbb000002727b226170706b02ff0437303137393839313234353930313831393922a00010046203018702ff01636f6d2e6578616d706c652e617070227a01000f7c03080a7402cf3830313234353235383030303802100fcb020554393836353346000425000cfb000ff900001270a50112311505086c03bf66616e2e6d6f6e74686c795503000970000935030a0d040928000fd70218177370020fe703007a313438323435364903019c010fe400000f6c0301048c031f22e603140f9e0402086c006038323030227d
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	2	2	11	2027-01-02 17:54:19.138+00	7efbf794-4ce7-8fc4-bc86-a64c2b359310	0	\N	\\x1d7e43dca35717edbbc9125c8f3e96913506834155fcffbf176ede4c24d3eed0	\\x7b227265766965776564223a7b7d7d
599c8520-e2e3-7b7b-b21e-9ac8a5680630	1	2	15	2027-01-02 17:54:19.175+00	\N	0	(settings)	\\xd2d0b089cccc70c48865728733625f3218a214885a59690b3a4101210ba41a87	\\x7b22616c6961736564223a7b22637573746f6d6572223a22626f6227732070686f6e65222c22616c6961735f6f66223a2230623030303030302d303030302d343030302d383030302d303030303030303030303032227d7d
7203ea85-6938-e926-c7ea-f47b7dac7396	2	2	18	2027-01-02 17:54:19.191+00	\N	4	\N	\\x2ec068b4b53ede229266057e580994fab9715b2c080591aab331bbe548ad76b3	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3138395a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032372d30312d32335431373a35343a31385a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d383931322d343539302d3138323031222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a2270726f5f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31322d32345431373a35343a31385a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d32345431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31322d32345431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a2270726f5f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032372d30312d32335431373a35343a31385a222c2273657276696365506572696f64537461727454696d65223a22323032362d31322d32345431373a35343a31385a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d32345431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323031222c227075726368617365546f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
1439c0bc-969f-55f7-3928-677c917cf777	3	2	24	2027-01-02 17:54:19.216+00	494d69f7-c68b-1de0-9e3f-64fb21fdc1b8	0	\N	\\xa56b5a57ce8500efc546e57a61a56136c3fd32a512c3dca6943383c5bfc3cdf8	\\x7b22696e68657269746564223a7b2262657175657374223a7b226f776e6572223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033222c2263726561746f72223a6e756c6c2c227472616e73666572726564223a66616c73657d2c227265766973696f6e223a347d7d
76cf9550-3193-adef-29bc-0e8925399c00	2	2	10	2027-01-02 17:54:19.133+00	87e82900-050f-a782-1dd3-75e31448545f	0	(settings)	\\xb64f57df9ae07c127db83197bcac1d75550616e69f5af428ce8660fcfcf1d756	\\x7b22636c61696d6564223a7b22637573746f6d6572223a2230623030303030302d303030302d343030302d383030302d303030303030303030303032222c2263686172676573223a5b2231373938393132343539303138323030225d2c2263726561746f72223a22657665222c227472616e73666572223a66616c73657d7d
cc88c382-af88-321c-d0cc-650d339e5284	1	2	12	2027-01-02 17:54:19.142+00	\N	0	(settings)	\\x37bf107ae5bea81162debd217b39ecb368c8f2c8eb9e26305a5234796fc50200	\\x7b22636f6e73656e745f7265636f72646564223a7b22637573746f6d6572223a2230623030303030302d303030302d343030302d383030302d303030303030303030303032222c2273686172655f636f6e73756d7074696f6e223a747275657d7d
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	3	2	13	2027-01-02 17:54:19.148+00	3118ea6e-d43a-f619-7bdc-99b6f984fec1	1	\N	\\x800ca3f537699fee423408848ae56ddf34c7d039de8bf0b7b504098305ca7ae5	\\xf7030000ff4700ad3f21e2b8517658d22faaa9ca76bd842541eb49602a17ae969aec40d07ffa4c73133678c153effaf40f3be2fe84086749f343029a30eedd5b9eb91a7fb3c300ee0099defc6dfa2332201a11bf454c4c000001457b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e030071343132222c2263040401030174526571756573748d04c422554e494e54454e4445445fe6010f8103233a01227d0c04038d04ff04434f4e53554d5054494f4e5f52455155455354350403fd1564363633663731322d343537632d343532362d396566352d333734643366353931633733b303bc3938393033383138303030de032c7d019a01ff36da2ad1237f704b272576e7906cf7ead2cffc941cb6b8b948e55ccb5aff35a1d8a843c7924991a0f567560a21b3053fa2bf0acbe0fea44934ab82e72368c0dead000002087b3703002130622604d4302d303030302d343030302d380f000302001f32d4020501c300b53132343539303138313936c4010fe101040d2a030f2c05080fcc030e0f5f0405723932303836383556010425000c90030fba0000127039031231a90608000571636f696e732e354b050ce704096e0009c7040fec01080f69041807b2040155010fb90000072300051a03070f0303f806c0436f6e73756d61626c65227d
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	4	2	14	2027-01-02 17:54:19.162+00	902db37f-049a-cea6-bccb-5819c2885615	0	\N	\\x1937e6d61ee75e58499e7bc96f53b70d6432eafca902eaf8c3e651a7880f2d43	\\x7b22726566756e645f726571756573745f616e737765726564223a7b2272657175657374223a7b2264656c69766572795f6964223a2264363633663731322d343537632d343532362d396566352d333734643366353931633733222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c227265666572656e6365223a2231373938393132343539303138313936222c22726561736f6e223a22554e494e54454e4445445f5055524348415345222c227265717565737465645f6174223a22323032372d30312d30325431353a33303a31385a222c22646561646c696e65223a22323032372d30312d30335430333a33303a31385a227d2c22616e73776572223a7b2264656c69766572795f737461747573223a2264656c697665726564222c22636f6e73756d7074696f6e223a302c22707265666572656e6365223a6e756c6c2c2273616d706c655f636f6e74656e745f70726f7669646564223a66616c73657d7d7d
d89f5744-6faf-1954-4fd3-3a7ed9027370	1	2	16	2027-01-02 17:54:19.18+00	\N	0	(settings)	\\xcb9b63de314d50a59f2f257d6d14d4ace5f4a164aeafaa1576dfc3e86c1e5338	\\x7b227465737465725f6d61726b6564223a7b22637573746f6d6572223a227265766965776572222c22746573746572223a747275657d7d
7203ea85-6938-e926-c7ea-f47b7dac7396	1	2	17	2027-01-02 17:54:19.185+00	c3d6f29b-505a-abc5-9f9d-3cb143eb7c1c	3	\N	\\x99daf3b33236bb9ae59d836b240df75793135928436bbc1783a511cac96ddf04	\\x7b226d6573736167655f6964223a2231373938393132343539303138323035222c227075626c69736865645f6174223a22323032362d31322d32345431373a35343a31385a227d0a7b226576656e7454696d654d696c6c6973223a2231373938313334383538303030222c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c22737562736372697074696f6e4e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a342c227075726368617365546f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c2276657273696f6e223a22312e30227d2c2276657273696f6e223a22312e30227d
7203ea85-6938-e926-c7ea-f47b7dac7396	3	2	19	2027-01-02 17:54:19.196+00	968c7d6c-ce11-5f6c-bd54-f565e793b936	0	\N	\\xb39e5f295c4516c7393989f118be478afc87343af0a6bb72fd8c617e9c5e09ea	\\x7b2261636b6e6f776c6564676564223a7b7d7d
1439c0bc-969f-55f7-3928-677c917cf777	1	2	20	2027-01-02 17:54:19.201+00	e0681822-db53-b87c-98d7-2eadaddb47df	3	\N	\\x3581dc4ff333d989cfea00e2243885d54117fd1f5692cfd15abe89f92abb23bc	\\x7b226d6573736167655f6964223a2231373938393132343539303138323036222c227075626c69736865645f6174223a22323032362d31322d33305431373a35343a31385a227d0a7b226576656e7454696d654d696c6c6973223a2231373938363533323538303030222c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c22737562736372697074696f6e4e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a342c227075726368617365546f6b656e223a22313739383931323435393031383230322e414f2d4a314f414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b222c2276657273696f6e223a22312e30227d2c2276657273696f6e223a22312e30227d
1439c0bc-969f-55f7-3928-677c917cf777	2	2	21	2027-01-02 17:54:19.208+00	\N	4	\N	\\x1d7b7d0ebb76685a19c361e3afffec53032a3faf18e904416b995c8bc3ca2900	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230322e414f2d4a314f414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3230375a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032372d30312d32395431373a35343a31385a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d383931322d343539302d3138323032222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a226d61785f6d6f6e74686c79227d5d2c226c696e6b65645075726368617365546f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31322d33305431373a35343a31385a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d33305431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31322d33305431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a226d61785f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032372d30312d32395431373a35343a31385a222c2273657276696365506572696f64537461727454696d65223a22323032362d31322d33305431373a35343a31385a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d33305431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323032222c227075726368617365546f6b656e223a22313739383931323435393031383230322e414f2d4a314f414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
7203ea85-6938-e926-c7ea-f47b7dac7396	4	2	22	2027-01-02 17:54:19.213+00	63dca306-5f5c-48f0-1ec2-72cc15accfa1	0	\N	\\x4fd88153fcb84118bd8de32731bb35b9de823551f6d0f1c5414dc532da88c553	\\x7b22737563636565646564223a7b2268656972223a2231343339633062632d393639662d353566372d333932382d363737633931376366373737222c226174223a22323032362d31322d33305431373a35343a31385a222c227265706c61636564223a747275657d7d
7203ea85-6938-e926-c7ea-f47b7dac7396	5	2	23	2027-01-02 17:54:19.215+00	\N	4	\N	\\x0d7ec1016d71945b094bf63a3afa119a3173609dbfa1078aaebb0ed860c1774e	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3231335a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f41434b4e4f574c4544474544222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032372d30312d32335431373a35343a31385a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d383931322d343539302d3138323031222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a2270726f5f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31322d32345431373a35343a31385a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d32345431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31322d32345431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a2270726f5f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032372d30312d32335431373a35343a31385a222c2273657276696365506572696f64537461727454696d65223a22323032362d31322d32345431373a35343a31385a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d32345431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323031222c227075726368617365546f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
1439c0bc-969f-55f7-3928-677c917cf777	4	2	25	2027-01-02 17:54:19.229+00	82c859e2-ad62-7ab9-3ef4-bd2517624144	0	\N	\\x66ee14bd6ceba702eed6e39510ba744ea9cd50c6c6ae191d8ad61a72bb52fa8f	\\x7b2261636b6e6f776c6564676564223a7b7d7d
20571213-d846-31f6-ceb6-d2c26a04fcef	1	2	26	2027-01-02 17:54:19.234+00	9214b1f7-8c70-0341-80b0-ec0a1c56a17a	3	\N	\\x84ff07cde453165c770940e04e4243116bc2c35c1e65a8e8dcf90942bb0e32b1	\\x7b226d6573736167655f6964223a2231373938393132343539303138323037222c227075626c69736865645f6174223a22323032362d31302d31355431373a35343a31385a227d0a7b226576656e7454696d654d696c6c6973223a2231373932303836383538303030222c226f6e6554696d6550726f647563744e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a312c227075726368617365546f6b656e223a22313739383931323435393031383230332e414f2d4a314f30546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b38222c22736b75223a22636f696e735f313030222c2276657273696f6e223a22312e30227d2c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c2276657273696f6e223a22312e30227d
20571213-d846-31f6-ceb6-d2c26a04fcef	3	2	28	2027-01-02 17:54:19.251+00	4d2ead12-c571-1f01-d092-bd753ffb12d1	0	\N	\\x81636029f239a4cd08dc936592285184c7bcb1e62051867b542c5a02ec8608b6	\\x7b2261636b6e6f776c6564676564223a7b7d7d
20571213-d846-31f6-ceb6-d2c26a04fcef	2	2	27	2027-01-02 17:54:19.242+00	\N	4	\N	\\x7b1b53c06eb2b63237f5efe3d6ac04593155f46fa8e42a36581838e2ca2d7028	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230332e414f2d4a314f30546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b38222c226b696e64223a226f6e655f74696d65222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3234305a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c226b696e64223a22616e64726f69647075626c69736865722370726f6475637450757263686173655632222c226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033222c226f726465724964223a224750412e303137392d383931322d343539302d3138323033222c2270726f647563744c696e654974656d223a5b7b2270726f647563744964223a22636f696e735f313030222c2270726f647563744f6666657244657461696c73223a7b22636f6e73756d7074696f6e5374617465223a22434f4e53554d5054494f4e5f53544154455f5945545f544f5f42455f434f4e53554d4544222c227175616e74697479223a312c22726566756e6461626c655175616e74697479223a317d7d5d2c227075726368617365436f6d706c6574696f6e54696d65223a22323032362d31302d31355431373a35343a31385a222c2270757263686173655374617465436f6e74657874223a7b2270757263686173655374617465223a22505552434841534544227d2c22726567696f6e436f6465223a225553227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31302d31355431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31302d31355431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c226f6e6554696d65507572636861736544657461696c73223a7b227175616e74697479223a317d2c2270726f647563744964223a22636f696e735f313030222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31302d31355431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323033222c227075726368617365546f6b656e223a22313739383931323435393031383230332e414f2d4a314f30546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b38222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
7203ea85-6938-e926-c7ea-f47b7dac7396	6	2	35	2027-01-02 17:54:19.342+00	\N	4	\N	\\xce475084b367b5f69d0905a54be0dd1b38b06368eaa0dd38f0624fefe6118fca	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c226b696e64223a22737562736372697074696f6e222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3334305a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f41434b4e4f574c4544474544222c2265787465726e616c4163636f756e744964656e74696669657273223a7b226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033227d2c226b696e64223a22616e64726f69647075626c697368657223737562736372697074696f6e50757263686173655632222c226c696e654974656d73223a5b7b226175746f52656e6577696e67506c616e223a7b226175746f52656e6577456e61626c6564223a747275652c22726563757272696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d2c2265787069727954696d65223a22323032372d30312d32335431373a35343a31385a222c226c61746573745375636365737366756c4f726465724964223a224750412e303137392d383931322d343539302d3138323031222c226f6666657244657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79227d2c226f666665725068617365223a7b22626173655072696365223a7b7d7d2c2270726f647563744964223a2270726f5f6d6f6e74686c79227d5d2c22726567696f6e436f6465223a225553222c22737461727454696d65223a22323032362d31322d32345431373a35343a31385a222c22737562736372697074696f6e5374617465223a22535542534352495054494f4e5f53544154455f414354495645227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d32345431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032362d31322d32345431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c2270726f647563744964223a2270726f5f6d6f6e74686c79222c22737562736372697074696f6e44657461696c73223a7b2262617365506c616e4964223a226d6f6e74686c79222c226f66666572506861736544657461696c73223a7b226261736544657461696c73223a7b7d7d2c2273657276696365506572696f64456e6454696d65223a22323032372d30312d32335431373a35343a31385a222c2273657276696365506572696f64537461727454696d65223a22323032362d31322d32345431373a35343a31385a227d2c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d32345431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323031222c227075726368617365546f6b656e223a22313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d7d5d7d
0e099699-2050-abaf-832a-df7e717a5837	3	2	38	2027-01-02 17:54:19.362+00	fead1af7-6c59-06b8-207e-9d38b69f26e2	0	(settings)	\\xbb2a1c53e51eb85b433ed5fb4aadfa62ce95dc35ddca7c39b45175412d3737d1	\\x7b2272657475726e6564223a7b226964223a2230316132643738392d633236302d373737632d613931642d373639356564363563303933222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a7b2267696674223a7b2263726561746f72223a22616461222c2263757272656e6379223a22555344222c227065725f636f696e223a353030302c2265786368616e6765223a7b226e756d657261746f72223a312c2264656e6f6d696e61746f72223a317d2c2270617961626c655f6174223a22323032372d30322d30315431373a35343a31392e3336305a227d7d2c226472617773223a5b7b22636861726765223a2231373938393132343539303138323131222c2270617274223a302c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a31307d5d7d7d
01a2d789-c275-75bf-91a9-4309ca4bb54f	2	2	42	2027-01-02 17:54:19.384+00	\N	0	(settings)	\\xf889150e64804ae3d05cab9e3083c27c6ad83fbc84f869b0c07b2a17aedd6e46	\\x7b22647261776e223a7b226964223a2230316132643738392d633237392d373332352d396636622d316165386337316436363334222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a22736574746c656d656e74222c226472617773223a5b7b22636861726765223a226772616e74222c2270617274223a302c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a33307d5d7d7d
0e099699-2050-abaf-832a-df7e717a5837	6	2	43	2027-01-02 17:54:19.384+00	\N	0	(settings)	\\x2066d64c4b98ac31d85fb03be2f50e70dc6b50ac1c97dd76e6a82046c42799eb	\\x7b22726570616964223a7b22736574746c656d656e74223a2230316132643738392d633237392d373332352d396636622d316165386337316436363334222c22636861726765223a2231373938393132343539303138323131222c2277616c6c6574223a22636f696e73222c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a33302c2270726f6d6f74696f6e616c223a747275657d7d
01a2d789-c275-75bf-91a9-4309ca4bb54f	3	2	44	2027-01-02 17:54:19.384+00	ce7bc329-b04a-be97-8a8a-563b8798e79b	0	(settings)	\\x7c691101fd8e9de9e430447567259efc7b7d9cf3353976dc2ec164b9df4561a1	\\x7b22647261776e223a7b226964223a2230316132643738392d633237392d373332352d396636622d316165386337316436363334222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a227370656e64222c226472617773223a5b7b22636861726765223a226772616e74222c2270617274223a302c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a357d5d7d7d
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	1	2	46	2027-01-02 17:54:19.39+00	\N	0	(settings)	\\xd533cbe912b495ae7ccb57bae1ba4644fb4526da37c112c89283142045afc22b	\\x7b226772616e746564223a7b22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22736f75726365223a2270726f6d6f74696f6e222c22676976656e223a7b22636f696e73223a7b2277616c6c6574223a2267656d73222c22636f696e73223a372c2270726f6d6f74696f6e616c223a747275657d7d2c22657870697265735f6174223a22323032372d30312d30325431373a35343a32312e3338395a222c22726561736f6e223a22227d7d
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	2	2	47	2027-01-02 17:54:21.98+00	\N	0	\N	\\x84ddec4d5c9f19eaf117ca99ce76c7c974504c15e1f8c45efba8e9c151eae6d9	\\x7b226c6170736564223a7b22636861726765223a226772616e74222c2277616c6c6574223a2267656d73227d7d
01a2d789-ccbe-7103-9d31-82b27f4c6c59	2	2	50	2027-01-02 17:54:22.02+00	dbe34414-e1d3-1106-2c3d-3ac5b791e927	0	(settings)	\\x1333956c085795feda53e33b5d38f19bf807b1ee9bd66d950a94a93bb5c413e3	\\x7b227061796f75745f6661696c6564223a7b2272756e223a2230316132643738392d636362652d373130332d396433312d383262323766346336633539222c227061796f7574223a7b226964223a2265653736316333332d643934642d646364362d303836612d343362616566363832643961222c2263726561746f72223a22616461222c2263757272656e6379223a22555344222c22616d6f756e74223a373030303030307d2c22726561736f6e223a226120636c6f736564206163636f756e74227d7d
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	3	2	60	2027-01-02 17:54:22.239+00	08a1aba5-2e15-83ff-4610-d6d810ea8de8	0	\N	\\xb2447bef2df61cbc50644ba4de2657d5906a94a9a120a052899a57fe3795bd79	\\x7b22636c61696d6564223a7b22637573746f6d6572223a22666179222c2263686172676573223a5b5d2c2263726561746f72223a6e756c6c2c227472616e73666572223a66616c73657d7d
27656523-3190-1e1e-7f05-7cec30ad161e	1	2	29	2027-01-02 17:54:19.263+00	4d072752-c84c-82b6-f79d-baba8622d6ce	3	\N	\\xbd87d11274471e507d6a1a93406f6ac3718e6c01e39e6495d48e97b3ea277f8f	\\x7b226d6573736167655f6964223a2231373938393132343539303138323038222c227075626c69736865645f6174223a22323032362d31322d32395431373a35343a31385a227d0a7b226576656e7454696d654d696c6c6973223a2231373938353636383538303030222c226f6e6554696d6550726f647563744e6f74696669636174696f6e223a7b226e6f74696669636174696f6e54797065223a312c227075726368617365546f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c22736b75223a22636f696e735f313030222c2276657273696f6e223a22312e30227d2c227061636b6167654e616d65223a22636f6d2e6578616d706c652e617070222c2276657273696f6e223a22312e30227d
27656523-3190-1e1e-7f05-7cec30ad161e	3	2	31	2027-01-02 17:54:19.276+00	1985348a-2cee-597f-f43c-7525b6f06767	0	\N	\\xd522c67a3b90d98a2a2577f14cd3e493ef320ac38361595d14ed33543bd07644	\\x7b2261636b6e6f776c6564676564223a7b7d7d
95f37a53-0440-dbb7-fc04-557b1d20d2d6	1	2	33	2027-01-02 17:54:19.333+00	95f37a53-0440-dbb7-fc04-557b1d20d2d6	3	\N	\\xfbdbe9f4db8b17990ee2b48caca1e7ea872f7906040801dbc5547afd2e5c695e	\\x7b226d6573736167655f6964223a2231373938393132343539303138323130222c227075626c69736865645f6174223a22323032372d30312d30315431373a35343a31385a227d0a6e6f742061206e6f74696669636174696f6e
27656523-3190-1e1e-7f05-7cec30ad161e	5	2	34	2027-01-02 17:54:19.341+00	\N	4	\N	\\xd1dc43fd4541a7296af12673feb8318231f9cdaf02ee5bc5913572f74baf15cc	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c226b696e64223a226f6e655f74696d65222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3334305a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f41434b4e4f574c4544474544222c226b696e64223a22616e64726f69647075626c69736865722370726f6475637450757263686173655632222c226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033222c226f726465724964223a224750412e303137392d383931322d343539302d3138323034222c2270726f647563744c696e654974656d223a5b7b2270726f647563744964223a22636f696e735f313030222c2270726f647563744f6666657244657461696c73223a7b22636f6e73756d7074696f6e5374617465223a22434f4e53554d5054494f4e5f53544154455f434f4e53554d4544222c227175616e74697479223a332c22726566756e6461626c655175616e74697479223a317d7d5d2c227075726368617365436f6d706c6574696f6e54696d65223a22323032362d31322d32395431373a35343a31385a222c2270757263686173655374617465436f6e74657874223a7b2270757263686173655374617465223a22505552434841534544227d2c22726567696f6e436f6465223a225553227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d32395431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a2238227d2c226c6173744576656e7454696d65223a22323032372d30312d30315431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c226f6e6554696d65507572636861736544657461696c73223a7b227175616e74697479223a337d2c2270726f647563744964223a22636f696e735f313030222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223330227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b227061727469616c526566756e644576656e7473223a5b7b2263726561746554696d65223a22323032372d30312d30315431373a35343a31385a222c2270726f6365737354696d65223a22323032372d30312d30315431373a35343a31385a222c22726566756e6444657461696c73223a7b22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223230227d7d2c227374617465223a2250524f4345535345445f5355434345535346554c4c59227d5d2c2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d32395431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323034222c227075726368617365546f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a225041525449414c4c595f524546554e444544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223330227d7d5d7d
27656523-3190-1e1e-7f05-7cec30ad161e	2	2	30	2027-01-02 17:54:19.27+00	\N	4	\N	\\x26b500e680b956bd815b1f04e7f867eeb400930d8ea2fddcd58360edf5e2066d	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c226b696e64223a226f6e655f74696d65222c22626567616e5f6174223a22323032372d30312d30325431373a35343a31392e3236395a222c227075726368617365223a7b2261636b6e6f776c656467656d656e745374617465223a2241434b4e4f574c454447454d454e545f53544154455f50454e44494e47222c226b696e64223a22616e64726f69647075626c69736865722370726f6475637450757263686173655632222c226f62667573636174656445787465726e616c4163636f756e744964223a2230633030303030302d303030302d343030302d383030302d303030303030303030303033222c226f726465724964223a224750412e303137392d383931322d343539302d3138323034222c2270726f647563744c696e654974656d223a5b7b2270726f647563744964223a22636f696e735f313030222c2270726f647563744f6666657244657461696c73223a7b22636f6e73756d7074696f6e5374617465223a22434f4e53554d5054494f4e5f53544154455f5945545f544f5f42455f434f4e53554d4544222c227175616e74697479223a332c22726566756e6461626c655175616e74697479223a337d7d5d2c227075726368617365436f6d706c6574696f6e54696d65223a22323032362d31322d32395431373a35343a31385a222c2270757263686173655374617465436f6e74657874223a7b2270757263686173655374617465223a22505552434841534544227d2c22726567696f6e436f6465223a225553227d2c226f7264657273223a5b7b22627579657241646472657373223a7b226275796572436f756e747279223a225553227d2c2263726561746554696d65223a22323032362d31322d32395431373a35343a31385a222c22646576656c6f706572526576656e7565496e427579657243757272656e6379223a7b2263757272656e6379436f6465223a22555344222c226e616e6f73223a3530303030303030302c22756e697473223a223235227d2c226c6173744576656e7454696d65223a22323032362d31322d32395431373a35343a31385a222c226c696e654974656d73223a5b7b226c697374696e675072696365223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223130227d2c226f6e6554696d65507572636861736544657461696c73223a7b227175616e74697479223a337d2c2270726f647563744964223a22636f696e735f313030222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223330227d7d5d2c226f7264657244657461696c73223a7b22746178496e636c7573697665223a66616c73657d2c226f72646572486973746f7279223a7b2270726f6365737365644576656e74223a7b226576656e7454696d65223a22323032362d31322d32395431373a35343a31385a227d7d2c226f726465724964223a224750412e303137392d383931322d343539302d3138323034222c227075726368617365546f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c2273616c65734368616e6e656c223a22494e5f415050222c227374617465223a2250524f434553534544222c22746178223a7b2263757272656e6379436f6465223a22555344227d2c22746f74616c223a7b2263757272656e6379436f6465223a22555344222c22756e697473223a223330227d7d5d7d
27656523-3190-1e1e-7f05-7cec30ad161e	4	2	32	2027-01-02 17:54:19.321+00	3d6f6342-bcd7-bb01-2ec3-9ce094670831	5	\N	\\x6557ad754cd3270aca29c8a8da3f0830a0a48d5917d10201ea7ff8757fe3a723	\\x7b227061636b616765223a22636f6d2e6578616d706c652e617070222c22746f6b656e223a22313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867222c226f726465725f6964223a224750412e303137392d383931322d343539302d3138323034222c226b696e64223a226f6e655f74696d65222c22766f696465645f6174223a22323032372d30312d30315431373a35343a31385a222c2269735f7061727469616c223a747275657d
0e099699-2050-abaf-832a-df7e717a5837	1	2	36	2027-01-02 17:54:19.352+00	d6c9cc22-6eb1-e77d-4b2e-97ca92b6708d	1	\N	\\x01a18c30a62437bdd192e2cfaa54343262d570578af9cdcb79a616ede9de8327	\\xc2030000ff4700ad3f21e2b8517658d22faaa9ca76bd84579ac6b2d553d428b39f6536e3078dae90ed5021674ea6560f55408b46a8cc912670e6d80ea5b5814311ce81ca60a00691cbe9fbb0536410858ec10a227e6aca000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1533663136353264372d613561352d346235652d623061312d6432346366373136353863397e03bc3938343830343538303030a9032c7d016501ff3616f245ac7773cec5eed292cc6f4888a06af8509a76d5fdacd945e94b7a765563ca7673cf43d1c0399b6eafa55d5ea0803b407b6c53d2964ca28561b76b1c9f33000002087b020300213064f103d4302d303030302d343030302d380f000302001f349f0205f501313739383931323435393031383231318f010fac01040df5020ff704080f97030e0f2a04050956010425000c5b030fba0000127004031231740608cb0471636f696e732e3116050cb204096e000992040fec01080f340418077d040155010fb9000007230004720705c00415221a05c0436f6e73756d61626c65227d
0e099699-2050-abaf-832a-df7e717a5837	2	2	37	2027-01-02 17:54:19.36+00	992c8efe-8e8c-a131-d978-0a3a54fc471b	0	(settings)	\\x22a45bd19d6eaa8e4e650e5d2fa8ede0bef288aadf2db4fa2052f2824902a6d7	\\x7b22647261776e223a7b226964223a2230316132643738392d633236302d373737632d613931642d373639356564363563303933222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a7b2267696674223a7b2263726561746f72223a22616461222c2263757272656e6379223a22555344222c227065725f636f696e223a353030302c2265786368616e6765223a7b226e756d657261746f72223a312c2264656e6f6d696e61746f72223a317d2c2270617961626c655f6174223a22323032372d30322d30315431373a35343a31392e3336305a227d7d2c226472617773223a5b7b22636861726765223a2231373938393132343539303138323131222c2270617274223a302c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a31307d5d7d7d
0e099699-2050-abaf-832a-df7e717a5837	4	2	39	2027-01-02 17:54:19.368+00	19294777-267e-5e64-ff57-9a73cdf88bfb	0	(settings)	\\x170673b1bdb2cef492095d8ffe6d968f20220f3c6263415c5c40c2a92346cc89	\\x7b22647261776e223a7b226964223a2230316132643738392d633236392d373133632d613139332d646632333939336530666139222c2273747265616d73223a312c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c2277616c6c6574223a22636f696e73222c22707572706f7365223a227370656e64222c226472617773223a5b7b22636861726765223a2231373938393132343539303138323131222c2270617274223a302c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22636f696e73223a33307d5d7d7d
0e099699-2050-abaf-832a-df7e717a5837	5	2	40	2027-01-02 17:54:19.373+00	99b0b806-3cc5-5d57-dc4c-99da4cce4d2e	1	\N	\\xace0622550859234d9e39d1f0c0c11755fa115a250cbc4327d87b7530eff50f4	\\x2a040000ff4700ad3f21e2b8517658d22faaa9ca76bd84fdccbaa776a2289d7b4e252b099e0e69346e61d00c00f2e167dc73be0a26bfa8eccce401d157190bcfc6484469a70abf1e514d26e1c79578f3e25f720b67763a000001077b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c046f524546554e44f70303fd1562383932346166372d353735302d343939612d396238342d6366373466303236613538367503bc3938373339363538303030a0032c7d015c01ff36d02ed94ebd2910d6723bc6fb0319b5b00c6072bb166e0d7959aaf3a9157b782dc1f936521e9cd9d2050dd199ab4d593eb1fe5ae077ae039a652dc6709339cd19000002797bf90200213064e803d4302d303030302d343030302d380f000302001f34960205f5013137393839313234353930313832313186010fa301040dec020fee04080f8e030e0f2104056339383438303456010425000c52030fba00001270fb0212316b0608c20471636f696e732e310d050ca904096e0009890406cb0604660309f001061f000fea0601061e000f3c07170f5d02080f9c04181774600601b5040ee401072300049e0005280515228205c0436f6e73756d61626c65227d
01a2d789-c275-75bf-91a9-4309ca4bb54f	1	2	41	2027-01-02 17:54:19.381+00	\N	0	(settings)	\\xb5980d388e62430c0611d1ef1a21772f0e0d7a46032972cf3e9fb08726b3988b	\\x7b226772616e746564223a7b22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22736f75726365223a2261646a7573746d656e74222c22676976656e223a7b22636f696e73223a7b2277616c6c6574223a22636f696e73222c22636f696e73223a35302c2270726f6d6f74696f6e616c223a747275657d7d2c22657870697265735f6174223a6e756c6c2c22726561736f6e223a22616e206f7574616765227d7d
01a2d789-c27c-72ed-a1ab-f14fdc3b6bdd	1	2	45	2027-01-02 17:54:19.387+00	\N	0	(settings)	\\x7950d2f5f136df72e1ed45268d33a4e798b70db61c9ce9172792367a40bf320b	\\x7b226772616e746564223a7b22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22637573746f6d6572223a2230643030303030302d303030302d343030302d383030302d303030303030303030303034222c22736f75726365223a2270726f6d6f74696f6e222c22676976656e223a7b22656e7469746c656d656e74223a2270726f227d2c22657870697265735f6174223a22323032372d30322d30315431373a35343a31385a222c22726561736f6e223a22227d7d
eb88fd0e-5aab-7232-8e74-31a4efeeb305	1	2	48	2027-01-02 17:54:22.003+00	2134aa73-c7bb-e4ca-3efd-191c9943a979	1	\N	\\x6b13e643be43bdeb8746cdd46497f4a158f1f008f55a8b1d7f94595624b266f6	\\xc0030000ff4700ad3f21e2b8517658d22faaa9ca76bd84a7f0f4ba76fd613418fe6cdab19577e79aa5d996d4c2b09a4880dee7027cdc0a7b03322c2d327a7e68ad4523b2582e6251e739fd82947f0d0d8175464eb34e58000001107b400303343233343103015602ff00636f6d2e6578616d706c652e6170704e03003f3431325003233a01227ddb03035c040e4204082500030004fd1535373937613234332d353562382d346361322d623438312d3135363830396165383038657e03bc3932303836383538303030a9032c7d016501ff3656bb3c90d43b24b122f6d15b7e3e15422b245af63ff39c7478d475da5fa2d30b107102354d1b21f574302aec2f02ad50b54bd18835066ce323f3410b7499d007000002067b020300213061f103d4302d303030302d343030302d380f000302001f319f0205e1313739383931323435393031383279010fac010a0df5020ff704080f97030e0f2a04050956010425000c5b030fba0000127004031232740608cb047f7469702e616461b00400096c000690041c3268050928000f320418077b0401ff020fb7000007230004700705be0415221805c0436f6e73756d61626c65227d
01a2d789-ccbe-7103-9d31-82b27f4c6c59	1	2	49	2027-01-02 17:54:22.013+00	\N	0	(settings)	\\x17d8f09b3589adf80a8a65a9278e876cdfeedf07a4234fdca4a332602c42bab0	\\x7b227061796f7574735f72756e223a7b2272756e223a2230316132643738392d636362652d373130332d396433312d383262323766346336633539222c227468726f756768223a22323032372d30312d30325431373a35343a32322e3031335a222c227061796f757473223a5b7b226964223a2265653736316333332d643934642d646364362d303836612d343362616566363832643961222c2263726561746f72223a22616461222c2263757272656e6379223a22555344222c22616d6f756e74223a373030303030307d5d7d7d
01a2d789-ccca-7507-82d6-996dfb9b5464	1	2	51	2027-01-02 17:54:22.025+00	\N	0	(settings)	\\xeaf27b91f520a9836fe47f9a9db17ba0af8184958648278fe7d5ebd6619dc8c7	\\x7b227061796f7574735f72756e223a7b2272756e223a2230316132643738392d636363612d373530372d383264362d393936646662396235343634222c227468726f756768223a22323032372d30312d30325431373a35343a32322e3032355a222c227061796f757473223a5b7b226964223a2232363033316236652d353639312d663632662d616664312d343838383565643138623162222c2263726561746f72223a22616461222c2263757272656e6379223a22555344222c22616d6f756e74223a373030303030307d5d7d7d
67acc967-e8eb-1e8f-b571-39f7a72ed841	1	2	52	2027-01-02 17:54:22.084+00	\N	0	(command line)	\\xda688626507cd1b3694c8a81ae796322b15b844db30aafcdf8076f9ed33e09bb	\\x7b22616c6961736564223a7b22637573746f6d6572223a226661792773207461626c6574222c22616c6961735f6f66223a22666179227d7d
21bf82db-9746-2648-6551-6f24fa9ca2b1	1	2	53	2027-01-02 17:54:22.084+00	74c2036b-a1a6-4e13-a98e-834bb4d6352d	0	(command line)	\\xdcbdf15fd1f17f61179d4e09aa97273d8918264f64f8e2b2bb73903f26ae2ea7	\\x7b226772616e746564223a7b22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22637573746f6d6572223a22666179222c22736f75726365223a22696d706f7274222c22676976656e223a7b22636f696e73223a7b2277616c6c6574223a22636f696e73222c22636f696e73223a36302c2270726f6d6f74696f6e616c223a66616c73657d7d2c22657870697265735f6174223a6e756c6c2c22726561736f6e223a22696d706f72742062227d7d
55114dea-db68-3f04-ad7b-66fae59fa73d	1	2	54	2027-01-02 17:54:22.084+00	ea62912e-d55d-4ba8-1d8f-440f4b6094ca	0	(command line)	\\xf5d5990cf5817922eab0144c7b1d362d18a11ceb4cbf5b321365ef2ca6d618ff	\\x7b22706f73746564223a7b226d656d6f223a22696d706f72742065222c22656e7472696573223a5b7b226c6162656c223a7b226566666563746976655f6174223a22323032362d30332d30385431373a35343a31385a222c226b696e64223a226f70656e696e67222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a6e756c6c2c22617070223a22222c2270726f64756374223a22222c22636f756e747279223a22222c227265666572656e6365223a2265222c22637573746f6d6572223a22222c2263726561746f72223a22677573222c2270617961626c655f6174223a22323032362d30332d30385431373a35343a31385a222c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2263726561746f725f70617961626c6573223a2d323530303030302c226f70656e696e675f62616c616e636573223a323530303030307d7d5d7d7d
1d9a1f95-a0e0-e39f-5d4e-8979d3ee6ec3	1	2	55	2027-01-02 17:54:22.084+00	bf992413-840a-ae26-19bb-2483caf35490	0	(command line)	\\x7715699d9842b564b11442afbe6cafc2d10702e80f69f22c1fb7dd7894bfe1cd	\\x7b22706f73746564223a7b226d656d6f223a22696d706f72742061222c22656e7472696573223a5b5d7d7d
6d929479-0020-8fb2-ef7c-976109bd79d5	1	2	56	2027-01-02 17:54:22.084+00	9a886872-2bd9-15e3-ccd5-9afde983d46f	0	(command line)	\\x0dd472fd975d0de4876b21cf9cc67668c4af461a410dbd289091e9ef5d28fbf2	\\x7b22706f73746564223a7b226d656d6f223a22696d706f72742063222c22656e7472696573223a5b5d7d7d
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	1	2	57	2027-01-02 17:54:22.084+00	\N	0	(command line)	\\xa0d8f0d3e8e54a663a757a4d0ec3afd1e2514ae2629bb5f3a4f7b0992eee3479	\\x7b2266756c66696c6c6564223a7b227265666572656e6365223a2231373938393132343539303138323133222c2266756c66696c6c6564223a747275657d7d
3c554560-de13-c0c0-d813-5efba589d135	1	2	58	2027-01-02 17:54:22.084+00	56eb71bb-3632-dbdd-3b5f-2af9c7f9b2b7	0	(command line)	\\x26a41fd297893a4e1324eb2f5d54067a54dcaa817a2bd8001a5497f1eb4d39da	\\x7b22706f73746564223a7b226d656d6f223a22696d706f72742070222c22656e7472696573223a5b5d7d7d
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	2	2	59	2027-01-02 17:54:22.238+00	4860a321-19e0-2cd4-8f24-e8b0f82d5bc0	2	\N	\\x47465b84732638eeeaa252f1204e642f6ee8d0f0b156295010da2fb50f7a9ab4	\\x2b020000ff4701ad3f21e2b8517658d22faaa9ca76bd843ba75164f18fa6f9737f1dc200c09219f8152b18be302db1d0402d64e1ae3c1f10dad45a9068ecf18240a28a82796e87d023a6e926638c67f2443f66baddeb6a000001d67b010103f501313739383931323435393031383231333f03016402ff01636f6d2e6578616d706c652e617070225701000f5903080ff9010e0f8c0205b6363433353234353830303025000cbc000fba0000127066011231d604082d03cf70726f2e6c69666574696d6517030009710009f7020acf03022c0158363232333886020164020f99020907e202015801044a0007760107230004d70505250315227f03f0014e6f6e2d436f6e73756d61626c65227d
c413d1d7-12e8-990f-f50d-ebac984a3018	1	2	61	2027-01-02 17:54:22.307+00	\N	0	(command line)	\\xaa62c8e63fbd296f8b155ce13923e85a36f9227971657402b87766c657e6cb8d	\\x7b22706f73746564223a7b226d656d6f223a22747275652d75703b20726f777320726561643a2032222c22656e7472696573223a5b7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d33315432333a35393a35392e3939395a222c226b696e64223a22747275655f7570222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a22676f6f676c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a22636f696e735f313030222c22636f756e747279223a225553222c227265666572656e6365223a22323032362d31302d30312f323032362d31302d3331222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a383530303030302c22747275655f757073223a2d383530303030307d7d5d7d7d
96a1c9f8-24a1-8de3-d976-e20240f7b2b7	1	2	62	2027-01-02 17:54:22.313+00	\N	0	(command line)	\\x1203200b71f3fc45473171c50794ab6c6cbaf887a4e53e73826e17d7bc01ae95	\\x7b22706f73746564223a7b226d656d6f223a22747275652d7570222c22656e7472696573223a5b7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d33315432333a35393a35392e3939395a222c226b696e64223a22747275655f7570222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a22636f696e732e313030222c22636f756e747279223a225553222c227265666572656e6365223a22323032362d31302d30312f323032362d31302d3331222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a373030303030302c22747275655f757073223a2d373030303030307d7d2c7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d33315432333a35393a35392e3939395a222c226b696e64223a22747275655f7570222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a22636f696e732e353030222c22636f756e747279223a225553222c227265666572656e6365223a22323032362d31302d30312f323032362d31302d3331222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a2d373030303030302c22747275655f757073223a373030303030307d7d2c7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d33315432333a35393a35392e3939395a222c226b696e64223a22747275655f7570222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a227469702e616461222c22636f756e747279223a225553222c227265666572656e6365223a22323032362d31302d30312f323032362d31302d3331222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a2d31343030303030302c22747275655f757073223a31343030303030307d7d5d7d7d
4f309dcb-6ce9-ce87-943c-481533eb0e4c	1	2	63	2027-01-02 17:54:22.353+00	4f309dcb-6ce9-ce87-943c-481533eb0e4c	0	(command line)	\\xff9159e9e2998174192878324fc8c6de29e5e8fc876d08a27b9ad239e23aaa1a	\\x7b22706f73746564223a7b226d656d6f223a226465706f736974222c22656e7472696573223a5b7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d33315430303a30303a30305a222c226b696e64223a226465706f736974222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a22676f6f676c65222c22617070223a22222c2270726f64756374223a22222c22636f756e747279223a22222c227265666572656e6365223a2247502d31222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a66616c73657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a2d31373030303030302c2262616e6b223a31373030303030307d7d5d7d7d
00000000-0000-0000-0000-000000000000	3	2	64	2027-01-02 17:54:22.399+00	\N	0	(command line)	\\x45781324d5ee89f68845fae9d8d5dc02f5c7d8c79cdffab71880976e6aed36d8	\\x7b226d6f6e7468735f636c6f736564223a7b227468726f756768223a22323032362d31302d3331227d7d
eb88fd0e-5aab-7232-8e74-31a4efeeb305	2	3	65	2027-01-02 17:54:22.464+00	\N	0	\N	\\xd8259198a383c439ab70cafefda3a02d4e7eb6c9008f09aef77b474634807ce9	\\x7b22707265736572766564223a7b22656e7472696573223a5b7b226e223a312c226c696e65223a312c227265636f726465645f6174223a22323032372d30312d30325431373a35343a32322e3030335a222c22626f6f6b65645f6f6e223a22323032362d31302d3135222c22656e747279223a7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d31355431373a35343a31385a222c226b696e64223a2273616c65222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a227469702e616461222c22636f756e747279223a225553222c227265666572656e6365223a2231373938393132343539303138323132222c22637573746f6d6572223a22222c2263726561746f72223a22222c2270617961626c655f6174223a6e756c6c2c226361757365223a6e756c6c2c22657374696d61746564223a747275657d2c22616d6f756e7473223a7b2273746f72655f72656365697661626c65223a31353030303030302c22636f6d6d697373696f6e223a353030303030302c2273616c6573223a2d32303030303030307d7d7d2c7b226e223a312c226c696e65223a322c227265636f726465645f6174223a22323032372d30312d30325431373a35343a32322e3030335a222c22626f6f6b65645f6f6e223a22323032362d31302d3135222c22656e747279223a7b226c6162656c223a7b226566666563746976655f6174223a22323032362d31302d31355431373a35343a31385a222c226b696e64223a226561726e696e67222c22656e7669726f6e6d656e74223a2270726f64756374696f6e222c22756e6974223a22555344222c2273746f7265223a226170706c65222c22617070223a22636f6d2e6578616d706c652e617070222c2270726f64756374223a227469702e616461222c22636f756e747279223a225553222c227265666572656e6365223a2231373938393132343539303138323132222c22637573746f6d6572223a22222c2263726561746f72223a22616461222c2270617961626c655f6174223a22323032362d31312d31345431373a35343a31385a222c226361757365223a6e756c6c2c22657374696d61746564223a747275657d2c22616d6f756e7473223a7b2263726561746f725f70617961626c6573223a2d373030303030302c2263726561746f725f636f737473223a373030303030307d7d7d5d7d7d
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (key, request, response, created_at) FROM stdin;
025e6eba-5e4a-00e3-bf4a-0ac8a5769ded	b8bc9622-2e34-6735-1c80-51e21d860907	{"id":"01a2d789-c129-739a-b2c3-a807e5120a60","balance":20}	2027-01-02 17:54:19.048425+00
f6af8122-c0da-a319-57d7-025626005932	f85769c0-50c4-2b7e-fd0e-5ff64392a7f2	{"id":"01a2d789-c260-777c-a91d-7695ed65c093","balance":90}	2027-01-02 17:54:19.360012+00
d97f17d2-56cf-765f-9537-b92d71b1f0c1	900ecdfa-13ce-2145-54ce-1e269fcaa405	{"id":"01a2d789-c260-777c-a91d-7695ed65c093","balance":100}	2027-01-02 17:54:19.362569+00
a02dd61f-5e7d-6096-6340-f31b6c9cf5d0	6fd814ad-a74c-381c-e704-ed56d9778b24	{"id":"01a2d789-c269-713c-a193-df23993e0fa9","balance":70}	2027-01-02 17:54:19.368472+00
ad5924d8-f2a7-c6d4-6630-6d175f67f73a	69d04ab7-ec8d-5457-d0c2-aea758a66ab1	{"id":"01a2d789-c275-75bf-91a9-4309ca4bb54f","balance":20}	2027-01-02 17:54:19.381044+00
34971dba-e110-f82d-4ba7-ac85d2a6597d	99bc788b-5a5f-231f-63c2-a5bc45caaed0	{"id":"01a2d789-c279-7325-9f6b-1ae8c71d6634","balance":15}	2027-01-02 17:54:19.384852+00
b840a126-4f6d-d459-2259-adf78d3041e6	d759f609-e0ae-858f-67b9-70dd3816f6b3	{"id":"01a2d789-c27c-72ed-a1ab-f14fdc3b6bdd"}	2027-01-02 17:54:19.387871+00
439e743c-0c18-bb69-a16d-b2129214c946	775eff0e-dac5-f29f-ea01-26a12d2398b7	{"id":"01a2d789-c27e-7221-b8f7-1ecf90ff8ad9","balance":7}	2027-01-02 17:54:19.390061+00
72897b5c-55c7-8234-7392-761594dd464a	0c7d424f-4510-0e19-23aa-878ea52cc972	{"id":"01a2d789-ccbe-7103-9d31-82b27f4c6c59","run_at":"2027-01-02T17:54:22.013Z","through":"2027-01-02T17:54:22.013Z","payouts":[{"id":"ee761c33-d94d-dcd6-086a-43baef682d9a","creator":"ada","currency":"USD","amount":"7.00","failed_at":null,"failure":null}]}	2027-01-02 17:54:22.013825+00
906fb3ec-1533-f3d3-671e-c7e094869c2e	0c7d424f-4510-0e19-23aa-878ea52cc972	{"id":"01a2d789-ccca-7507-82d6-996dfb9b5464","run_at":"2027-01-02T17:54:22.025Z","through":"2027-01-02T17:54:22.025Z","payouts":[{"id":"26031b6e-5691-f62f-afd1-48885ed18b1b","creator":"ada","currency":"USD","amount":"7.00","failed_at":null,"failure":null}]}	2027-01-02 17:54:22.025854+00
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, lane, task, wants, generation, created_at, run_at, lease, failures, last_error) FROM stdin;
6ff2e4b1-93c0-bad2-125f-c5e15a2c00a5	schedule	{"backfill": "apple"}	{}	0	2027-01-02 17:54:18.970851+00	2027-01-02 18:54:18.970851+00	\N	0	\N
d3143eb7-3ad2-9431-2d90-ae20fb138d4c	schedule	{"backfill": "google"}	{}	0	2027-01-02 17:54:18.971426+00	2027-01-02 18:54:18.971426+00	\N	0	\N
2b1f76fc-abbd-6f4e-78dd-b03e9020b242	schedule	"tidy"	{}	0	2027-01-02 17:54:18.971684+00	2027-01-02 18:54:18.971684+00	\N	0	\N
\.


--
-- Data for Name: lots; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.lots (stream, charge, wallet, part, environment, customer, promotional, since, expires_at, lapsed, granted, drawn, coins, open_until, lapses_at) FROM stdin;
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	1798912459018192	coins	0	production	0a000000-0000-4000-8000-000000000001	f	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	f	100	80	20	9999-12-31 23:59:59.999+00	\N
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	1798912459018198	coins	0	production	0b000000-0000-4000-8000-000000000002	f	2026-10-25 17:54:18+00	9999-12-31 23:59:59.999+00	f	300	0	300	9999-12-31 23:59:59.999+00	\N
91ba1b65-e745-a83e-0011-1879926a9638	1798912459018195	coins	0	sandbox	0b000000-0000-4000-8000-000000000002	f	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	f	100	0	100	9999-12-31 23:59:59.999+00	\N
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	1798912459018196	coins	0	production	0b000000-0000-4000-8000-000000000002	f	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	f	500	0	500	9999-12-31 23:59:59.999+00	\N
1439c0bc-969f-55f7-3928-677c917cf777	GPA.0179-8912-4590-18202/max_monthly	coins	0	production	0c000000-0000-4000-8000-000000000003	f	2026-12-30 17:54:18+00	9999-12-31 23:59:59.999+00	f	300	0	300	9999-12-31 23:59:59.999+00	\N
20571213-d846-31f6-ceb6-d2c26a04fcef	purchase/coins_100	coins	0	production	0c000000-0000-4000-8000-000000000003	f	2026-10-15 17:54:18+00	9999-12-31 23:59:59.999+00	f	100	0	100	9999-12-31 23:59:59.999+00	\N
27656523-3190-1e1e-7f05-7cec30ad161e	purchase/coins_100	coins	0	production	0c000000-0000-4000-8000-000000000003	f	2026-12-29 17:54:18+00	9999-12-31 23:59:59.999+00	f	300	0	100	9999-12-31 23:59:59.999+00	\N
01a2d789-c275-75bf-91a9-4309ca4bb54f	grant	coins	0	production	0d000000-0000-4000-8000-000000000004	t	2027-01-02 17:54:19.381+00	9999-12-31 23:59:59.999+00	f	50	35	15	9999-12-31 23:59:59.999+00	\N
0e099699-2050-abaf-832a-df7e717a5837	1798912459018211	coins	0	production	0d000000-0000-4000-8000-000000000004	f	2026-12-28 17:54:18+00	9999-12-31 23:59:59.999+00	f	100	30	0	1970-01-01 00:00:00+00	\N
0e099699-2050-abaf-832a-df7e717a5837	1798912459018211	coins	1	production	0d000000-0000-4000-8000-000000000004	t	2026-12-28 17:54:18+00	9999-12-31 23:59:59.999+00	f	30	0	0	1970-01-01 00:00:00+00	\N
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	grant	gems	0	production	0d000000-0000-4000-8000-000000000004	t	2027-01-02 17:54:19.39+00	2027-01-02 17:54:21.389+00	t	7	0	7	2027-01-02 17:54:21.389+00	\N
21bf82db-9746-2648-6551-6f24fa9ca2b1	grant	coins	0	production	fay	f	2027-01-02 17:54:22.084+00	9999-12-31 23:59:59.999+00	f	60	0	60	9999-12-31 23:59:59.999+00	\N
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	1798912459018213	coins	0	production	fay	f	2025-11-28 17:54:18+00	9999-12-31 23:59:59.999+00	f	50	0	0	1970-01-01 00:00:00+00	\N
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
1	production	2027-01-02 17:54:19.032+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.032Z","data":{"environment":"production","version":1,"customer":"0a000000-0000-4000-8000-000000000001","balances":{"coins":100}}}
2	production	2027-01-02 17:54:19.051+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.051Z","data":{"environment":"production","version":2,"customer":"0a000000-0000-4000-8000-000000000001","balances":{"coins":20}}}
3	production	2027-01-02 17:54:19.051+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:19.051Z","data":{"environment":"production","version":3,"balances":{"USD":{"held":"0.40","paid":"0.00","payable":"0.00"}},"creator":"eve"}}
4	production	2027-01-02 17:54:19.06+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.060Z","data":{"environment":"production","version":4,"customer":"0b000000-0000-4000-8000-000000000002","entitlements":{"pro":{"active":false,"expires_at":"2026-11-14T17:54:18Z"}}}}
5	production	2027-01-02 17:54:19.062+00	{"type":"purchase.refunded","timestamp":"2027-01-02T17:54:19.062Z","data":{"environment":"production","version":5,"balances":{"coins":300},"currency":"EUR","customer":"0b000000-0000-4000-8000-000000000002","entitlements":{"max":{"active":false,"expires_at":"2026-11-24T17:54:18Z"},"pro":{"active":false,"expires_at":"2026-10-25T17:54:18Z"}},"product":"pro.monthly","reference":"1798912459018193","refunded":"8.00","refunded_share":"0.666667","store":"apple"}}
6	production	2027-01-02 17:54:19.062+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.062Z","data":{"environment":"production","version":6,"customer":"0b000000-0000-4000-8000-000000000002","balances":{"coins":300}}}
7	sandbox	2027-01-02 17:54:19.062+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.062Z","data":{"environment":"sandbox","version":7,"customer":"0b000000-0000-4000-8000-000000000002","balances":{"coins":100}}}
8	production	2027-01-02 17:54:19.062+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.062Z","data":{"environment":"production","version":8,"customer":"0b000000-0000-4000-8000-000000000002","entitlements":{"max":{"active":false,"expires_at":"2026-11-24T17:54:18Z"},"pro":{"active":false,"expires_at":"2026-10-25T17:54:18Z"}}}}
9	production	2027-01-02 17:54:19.138+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.138Z","data":{"environment":"production","version":9,"customer":"0b000000-0000-4000-8000-000000000002","entitlements":{"fan:eve":{"active":true,"expires_at":"2027-01-29T17:54:18Z"},"max":{"active":false,"expires_at":"2026-11-24T17:54:18Z"},"pro":{"active":false,"expires_at":"2026-10-25T17:54:18Z"}}}}
10	production	2027-01-02 17:54:19.138+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:19.138Z","data":{"environment":"production","version":10,"balances":{"USD":{"held":"3.90","paid":"0.00","payable":"0.00"}},"creator":"eve"}}
11	production	2027-01-02 17:54:19.144+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.144Z","data":{"environment":"production","version":11,"customer":"0b000000-0000-4000-8000-000000000002","balances":{"coins":800}}}
12	production	2027-01-02 17:54:19.151+00	{"type":"refund.requested","timestamp":"2027-01-02T17:54:19.151Z","data":{"environment":"production","version":12,"delivery_id":"d663f712-457c-4526-9ef5-374d3f591c73","store":"apple","state":"open","requested_at":"2027-01-02T15:30:18Z","deadline":"2027-01-03T03:30:18Z","reference":"1798912459018196","reason":"UNINTENDED_PURCHASE","customer":"0b000000-0000-4000-8000-000000000002","product":"coins.500","answered_at":null,"answer":null}}
13	production	2027-01-02 17:54:19.193+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.193Z","data":{"environment":"production","version":13,"customer":"0c000000-0000-4000-8000-000000000003","entitlements":{"pro":{"active":true,"expires_at":"2027-01-23T17:54:18Z"}}}}
14	production	2027-01-02 17:54:19.215+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.215Z","data":{"environment":"production","version":14,"customer":"0c000000-0000-4000-8000-000000000003","entitlements":{"pro":{"active":false,"expires_at":"2026-12-30T17:54:18Z"}}}}
15	production	2027-01-02 17:54:19.225+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.225Z","data":{"environment":"production","version":15,"customer":"0c000000-0000-4000-8000-000000000003","balances":{"coins":300}}}
16	production	2027-01-02 17:54:19.225+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.225Z","data":{"environment":"production","version":16,"customer":"0c000000-0000-4000-8000-000000000003","entitlements":{"max":{"active":true,"expires_at":"2027-01-29T17:54:18Z"},"pro":{"active":false,"expires_at":"2026-12-30T17:54:18Z"}}}}
17	production	2027-01-02 17:54:19.247+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.247Z","data":{"environment":"production","version":17,"customer":"0c000000-0000-4000-8000-000000000003","balances":{"coins":400}}}
18	production	2027-01-02 17:54:19.273+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.273Z","data":{"environment":"production","version":18,"customer":"0c000000-0000-4000-8000-000000000003","balances":{"coins":700}}}
19	production	2027-01-02 17:54:19.344+00	{"type":"purchase.refunded","timestamp":"2027-01-02T17:54:19.344Z","data":{"environment":"production","version":19,"balances":{"coins":500},"currency":"USD","customer":"0c000000-0000-4000-8000-000000000003","entitlements":{"max":{"active":true,"expires_at":"2027-01-29T17:54:18Z"},"pro":{"active":false,"expires_at":"2026-12-30T17:54:18Z"}},"product":"coins_100","reference":"GPA.0179-8912-4590-18204","refunded":"20.00","refunded_share":"0.666667","store":"google"}}
20	production	2027-01-02 17:54:19.344+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.344Z","data":{"environment":"production","version":20,"customer":"0c000000-0000-4000-8000-000000000003","balances":{"coins":500}}}
21	production	2027-01-02 17:54:19.354+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.354Z","data":{"environment":"production","version":21,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":100}}}
22	production	2027-01-02 17:54:19.362+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.362Z","data":{"environment":"production","version":22,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":90}}}
23	production	2027-01-02 17:54:19.362+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:19.362Z","data":{"environment":"production","version":23,"balances":{"USD":{"held":"0.05","paid":"0.00","payable":"0.00"}},"creator":"ada"}}
24	production	2027-01-02 17:54:19.367+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.367Z","data":{"environment":"production","version":24,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":100}}}
25	production	2027-01-02 17:54:19.367+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:19.367Z","data":{"environment":"production","version":25,"balances":{"USD":{"held":"0.00","paid":"0.00","payable":"0.00"}},"creator":"ada"}}
26	production	2027-01-02 17:54:19.372+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.372Z","data":{"environment":"production","version":26,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":70}}}
27	production	2027-01-02 17:54:19.375+00	{"type":"purchase.refunded","timestamp":"2027-01-02T17:54:19.375Z","data":{"environment":"production","version":27,"balances":{"coins":-30},"currency":"USD","customer":"0d000000-0000-4000-8000-000000000004","entitlements":{},"product":"coins.100","reference":"1798912459018211","refunded":"10.00","refunded_share":"1","store":"apple"}}
28	production	2027-01-02 17:54:19.375+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.375Z","data":{"environment":"production","version":28,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":-30}}}
29	production	2027-01-02 17:54:19.384+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.384Z","data":{"environment":"production","version":29,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":20}}}
31	production	2027-01-02 17:54:19.389+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:19.389Z","data":{"environment":"production","version":31,"customer":"0d000000-0000-4000-8000-000000000004","entitlements":{"pro":{"active":true,"expires_at":"2027-02-01T17:54:18Z"}}}}
33	production	2027-01-02 17:54:21.982+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:21.982Z","data":{"environment":"production","version":33,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":15,"gems":0}}}
34	production	2027-01-02 17:54:22.006+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:22.006Z","data":{"environment":"production","version":34,"balances":{"USD":{"held":"0.00","paid":"0.00","payable":"7.00"}},"creator":"ada"}}
35	production	2027-01-02 17:54:22.018+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:22.018Z","data":{"environment":"production","version":35,"balances":{"USD":{"held":"0.00","paid":"7.00","payable":"0.00"}},"creator":"ada"}}
37	production	2027-01-02 17:54:22.029+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:22.029Z","data":{"environment":"production","version":37,"balances":{"USD":{"held":"0.00","paid":"7.00","payable":"0.00"}},"creator":"ada"}}
30	production	2027-01-02 17:54:19.387+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.387Z","data":{"environment":"production","version":30,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":15}}}
32	production	2027-01-02 17:54:19.392+00	{"type":"balance.changed","timestamp":"2027-01-02T17:54:19.392Z","data":{"environment":"production","version":32,"customer":"0d000000-0000-4000-8000-000000000004","balances":{"coins":15,"gems":7}}}
36	production	2027-01-02 17:54:22.024+00	{"type":"earnings.changed","timestamp":"2027-01-02T17:54:22.024Z","data":{"environment":"production","version":36,"balances":{"USD":{"held":"0.00","paid":"0.00","payable":"7.00"}},"creator":"ada"}}
38	production	2027-01-02 17:54:22.241+00	{"type":"entitlement.changed","timestamp":"2027-01-02T17:54:22.241Z","data":{"environment":"production","version":38,"customer":"fay","entitlements":{"pro":{"active":true,"expires_at":null}}}}
\.


--
-- Data for Name: payout_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.payout_runs (stream, run_at, through) FROM stdin;
01a2d789-ccbe-7103-9d31-82b27f4c6c59	2027-01-02 17:54:22.013+00	2027-01-02 17:54:22.013+00
01a2d789-ccca-7507-82d6-996dfb9b5464	2027-01-02 17:54:22.025+00	2027-01-02 17:54:22.025+00
\.


--
-- Data for Name: payouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.payouts (stream, id, creator, currency, amount, failed_at, failure) FROM stdin;
01a2d789-ccbe-7103-9d31-82b27f4c6c59	ee761c33-d94d-dcd6-086a-43baef682d9a	ada	USD	7000000	2027-01-02 17:54:22.02+00	a closed account
01a2d789-ccca-7507-82d6-996dfb9b5464	26031b6e-5691-f62f-afd1-48885ed18b1b	ada	USD	7000000	\N	\N
\.


--
-- Data for Name: progress; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.progress (name, state) FROM stdin;
backfill google com.example.app production	{"unfinished": null, "complete_through": "2027-01-02T17:54:19.316Z"}
reread google	"2027-01-02T17:54:19.324Z"
announcer	{"position": 38, "swept_through": "2027-01-02T17:54:22.241Z"}
apple report 2026-10-01	{"last": "2026-10-31", "groups": [[{"country": "US", "product": "coins.100", "currency": "USD"}, {"sides": [{"gross": 20000000, "units": 2, "proceeds": 14000000}, {"gross": 0, "units": 0, "proceeds": 0}], "paid_in": "USD", "earliest": null}]], "listed": ["coins.100"], "is_whole": false}
apple reports	{"2026-10-01": "2026-10-31"}
\.


--
-- Data for Name: refinery_schema_history; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refinery_schema_history (version, name, applied_on, checksum) FROM stdin;
1	log	2027-01-02T17:54:18.866271471Z	15206278273725355417
2	projections	2027-01-02T17:54:18.866274706Z	3053154090989523463
3	work	2027-01-02T17:54:18.866275828Z	15088396760554763228
4	views	2027-01-02T17:54:18.866276519Z	18173350482146720538
\.


--
-- Data for Name: refund_requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refund_requests (stream, delivery_id, store, app, environment, reference, reason, requested_at, deadline, answered_at, answer) FROM stdin;
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	d663f712-457c-4526-9ef5-374d3f591c73	apple	com.example.app	production	1798912459018196	UNINTENDED_PURCHASE	2027-01-02 15:30:18+00	2027-01-03 03:30:18+00	2027-01-02 17:54:19.162+00	{"consumption":0,"delivery_status":"delivered","preference":null,"sample_content_provided":false}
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
01a2d789-c275-75bf-91a9-4309ca4bb54f	3	1	\N	\\x060000000000000001056772616e7400056772616e74000400ea89cef8da6800ea89cef8da6801ea89cef8da68000200000001ea89cef8da682430643030303030302d303030302d343030302d383030302d303030303030303030303034000101ea89cef8da68ea89cef8da680000000000000000012430643030303030302d303030302d343030302d383030302d303030303030303030303034012430643030303030302d303030302d343030302d383030302d30303030303030303030303400000000000004012430643030303030302d303030302d343030302d383030302d303030303030303030303034000001002430643030303030302d303030302d343030302d383030302d303030303030303030303034010005636f696e7364010009616e206f75746167650105636f696e7300460002000000000000000000000000
01a2d789-c27c-72ed-a1ab-f14fdc3b6bdd	1	1	\N	\\x020000000000000001056772616e7400056772616e74000400f689cef8da6800f689cef8da6801f689cef8da680370726f0200000001f689cef8da682430643030303030302d303030302d343030302d383030302d303030303030303030303034000101f689cef8da68a094c4a0ee680000000000000000012430643030303030302d303030302d343030302d383030302d303030303030303030303034012430643030303030302d303030302d343030302d383030302d3030303030303030303030340000000000000400000001002430643030303030302d303030302d343030302d383030302d30303030303030303030303400010370726f01a094c4a0ee680000000000000000000000000000
01a2d789-c27e-7221-b8f7-1ecf90ff8ad9	2	1	\N	\\x040000000000000001056772616e7400056772616e74000400fc89cef8da6800fc89cef8da6801fc89cef8da68000200000001fc89cef8da682430643030303030302d303030302d343030302d383030302d303030303030303030303034000101fc89cef8da68fc89cef8da680000000000000000012430643030303030302d303030302d343030302d383030302d303030303030303030303034012430643030303030302d303030302d343030302d383030302d3030303030303030303030340000000000000400000001002430643030303030302d303030302d343030302d383030302d30303030303030303030303400000467656d730e01019aa9cef8da6800010467656d7301000000000000000000000000000000
01a2d789-ccbe-7103-9d31-82b27f4c6c59	2	1	\N	\\x040000000000000000000000000000000000000000
01a2d789-ccca-7507-82d6-996dfb9b5464	1	1	\N	\\x020000000000000000000000000000000000000000
0e099699-2050-abaf-832a-df7e717a5837	6	1	\N	\\x0c01000f636f6d2e6578616d706c652e6170701031373938393132343539303138323131000000000000011031373938393132343539303138323131103137393839313234353930313832313110313739383931323435393031383231310000011031373938393132343539303138323131a0c4cfdcd76800a0c4cfdcd76801a094e8d3d96809636f696e732e31303002025553000101a094e8d3d9680355534480dac409000001a0c4cfdcd7682430643030303030302d303030302d343030302d383030302d30303030303030303030303400000001a094e8d3d9680202a094e8d3d968010001a094e8d3d96801000000012430643030303030302d303030302d343030302d383030302d303030303030303030303034012430643030303030302d303030302d343030302d383030302d30303030303030303030303400000000000004012430643030303030302d303030302d343030302d383030302d3030303030303030303030340000000105636f696e73003c013c010004000000000000000000000000
1439c0bc-969f-55f7-3928-677c917cf777	4	1	\N	\\x0801010f636f6d2e6578616d706c652e6170709801313739383931323435393031383230322e414f2d4a314f414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b414f51434e366563596a4c554d3753325a33446f7836615378736c325a756632466b325f624e583031426b000108012430633030303030302d303030302d343030302d383030302d30303030303030303030303300000000000001244750412e303137392d383931322d343539302d31383230322f6d61785f6d6f6e74686c79184750412e303137392d383931322d343539302d3138323032184750412e303137392d383931322d343539302d31383230320b6d61785f6d6f6e74686c790201184750412e303137392d383931322d343539302d3138323032a0a4b581d96800a0a4b581d968018e87cef8da680b6d61785f6d6f6e74686c79020255530001018e87cef8da680355534480dac409010001c0cc8d080001a0c4aba9ec68a0a4b581d96801018e87cef8da68a0c4aba9ec680000000000000000012430633030303030302d303030302d343030302d383030302d303030303030303030303033012430633030303030302d303030302d343030302d383030302d30303030303030303030303300000000000004000000000105636f696e7300000000000000018e87cef8da6800a0c4aba9ec68010001019801313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173000000000000
1d9a1f95-a0e0-e39f-5d4e-8979d3ee6ec3	1	1	\N	\\x020000000000000000000000000000000000000000
20571213-d846-31f6-ceb6-d2c26a04fcef	3	1	\N	\\x0601010f636f6d2e6578616d706c652e6170709801313739383931323435393031383230332e414f2d4a314f30546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b3830546b386c6956447034495058316e734f49476d39466d773261573774386e5662355a7564695551556b38000000000000011270757263686173652f636f696e735f313030184750412e303137392d383931322d343539302d313832303308707572636861736509636f696e735f3130300001184750412e303137392d383931322d343539302d3138323033a0e49a8ba86800a0e49a8ba86801d087cef8da6809636f696e735f31303002025553000101d087cef8da680355534480dac409010001c0cc8d0801d087cef8da682430633030303030302d303030302d343030302d383030302d30303030303030303030303300000000000000000000012430633030303030302d303030302d343030302d383030302d303030303030303030303033012430633030303030302d303030302d343030302d383030302d30303030303030303030303300000000000004000000000105636f696e730000000000000001d087cef8da6801feeffea1fa9d7301000100000000000000
21bf82db-9746-2648-6551-6f24fa9ca2b1	1	1	\N	\\x020000000000000001056772616e7400056772616e7400040088b4cef8da680088b4cef8da680188b4cef8da6800020000000188b4cef8da680366617900010188b4cef8da6888b4cef8da6800000000000000000103666179010366617900000000000004000000010003666179020005636f696e7378000008696d706f727420620105636f696e7300000000000000000000000000000000
23a8cc59-26ab-61de-b63f-9e0d0f684d3c	2	1	\N	\\x0401000f636f6d2e6578616d706c652e6170701031373938393132343539303138313933000000000000021031373938393132343539303138313934103137393839313234353930313831393310313739383931323435393031383139340002011031373938393132343539303138313933a0e49a8ba86800a0e49a8ba86801a0e49a8ba8680b70726f2e6d6f6e74686c7902024445000101a0e49a8ba8680345555280ecb80b000001a0e49a8ba8682430623030303030302d303030302d343030302d383030302d30303030303030303030303201a08491b3bb68a0e49a8ba8680101a0e49a8ba868a08491b3bb680000000001000000012430623030303030302d303030302d343030302d383030302d303030303030303030303032012430623030303030302d303030302d343030302d383030302d303030303030303030303032000001a0c497c3ae680001a0c497c3ae68000200000000001031373938393132343539303138313938103137393839313234353930313831393710313739383931323435393031383139380002011031373938393132343539303138313937a0c497c3ae6800a0e49a8ba86801a0c497c3ae680b6d61782e6d6f6e74686c7902024445000101a0c497c3ae680345555280ecb80b000001a0c497c3ae682430623030303030302d303030302d343030302d383030302d30303030303030303030303201a0e48debc168a0c497c3ae680101a0c497c3ae68a0e48debc1680000000001010000012430623030303030302d303030302d343030302d383030302d303030303030303030303032012430623030303030302d303030302d343030302d383030302d30303030303030303030303200000000000002000000000105636f696e7300000000000000000000000000000000
27656523-3190-1e1e-7f05-7cec30ad161e	5	1	\N	\\x0a01010f636f6d2e6578616d706c652e6170709801313739383931323435393031383230342e414f2d4a314f767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867767172646e6544306c414c324546703679512d4e666457624b6168643644484b30366f31645670326a4867000000000000011270757263686173652f636f696e735f313030184750412e303137392d383931322d343539302d313832303408707572636861736509636f696e735f3130300001184750412e303137392d383931322d343539302d3138323034a0b482afd86800a0b482afd868019889cef8da6809636f696e735f313030060255530001018a88cef8da6803555344808ece1c010001c0e5a818018a88cef8da682430633030303030302d303030302d343030302d383030302d30303030303030303030303300000001a0849ba6da680406a0849ba6da68000001a0849ba6da6800000000012430633030303030302d303030302d343030302d383030302d303030303030303030303033012430633030303030302d303030302d343030302d383030302d30303030303030303030303300000000000004000000000105636f696e7300000000000000019889cef8da6801feeffea1fa9d7301010100000000000000
38c5c7e4-8abe-4dbd-3ae8-6dbd7ced6615	3	1	\N	\\x0601000f636f6d2e6578616d706c652e617070103137393839313234353930313832313300000103666179000001103137393839313234353930313832313301011031373938393132343539303138323133103137393839313234353930313832313310313739383931323435393031383231330001011031373938393132343539303138323133a0f4cfb9d96600a0f4cfb9d96601bcb6cef8da680c70726f2e6c69666574696d6502025553000101bcb6cef8da680355534480dac40900000000000000000001000000010366617901036661790000000000010104000000000105636f696e7300000000000110313739383931323435393031383231330001011031373938393132343539303138323133a0f4cfb9d96600a0f4cfb9d96601bcb6cef8da680c70726f2e6c69666574696d6502025553000101bcb6cef8da680355534480dac40900000000000000000001000000000000000000000000
3c554560-de13-c0c0-d813-5efba589d135	1	1	\N	\\x020000000000000000000000000000000000000000
427f2fd1-3abb-f1a7-c8c4-74dbd14d841a	2	1	\N	\\x0401000f636f6d2e6578616d706c652e6170701031373938393132343539303138313932000000000000011031373938393132343539303138313932103137393839313234353930313831393210313739383931323435393031383139320000011031373938393132343539303138313932a0e49a8ba86800a0e49a8ba86801a0e49a8ba86809636f696e732e31303002025553000101a0e49a8ba8680355534480dac409000001a0e49a8ba8682430613030303030302d303030302d343030302d383030302d30303030303030303030303100000000000001000000012430613030303030302d303030302d343030302d383030302d303030303030303030303031012430613030303030302d303030302d343030302d383030302d30303030303030303030303100000000000002012430613030303030302d303030302d343030302d383030302d3030303030303030303030310000000105636f696e7300a0010001000000000000000000000000
4f309dcb-6ce9-ce87-943c-481533eb0e4c	1	1	\N	\\x020000000000000000000000000000000000000000
55114dea-db68-3f04-ad7b-66fae59fa73d	1	1	\N	\\x020000000000000000000000000000000000000000
599c8520-e2e3-7b7b-b21e-9ac8a5680630	1	1	\N	\\x02000000000000000000000000000000000b626f6227732070686f6e65012430623030303030302d303030302d343030302d383030302d3030303030303030303030320000
67acc967-e8eb-1e8f-b571-39f7a72ed841	1	1	\N	\\x02000000000000000000000000000000000c6661792773207461626c657401036661790000
6d929479-0020-8fb2-ef7c-976109bd79d5	1	1	\N	\\x020000000000000000000000000000000000000000
7203ea85-6938-e926-c7ea-f47b7dac7396	6	1	\N	\\x0c01010f636f6d2e6578616d706c652e6170709801313739383931323435393031383230312e414f2d4a314f457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d7173457a336b76386770596c5a504e365a465341444848314943706c4b79555344336f5a6b58677737702d717300000000000001244750412e303137392d383931322d343539302d31383230312f70726f5f6d6f6e74686c79184750412e303137392d383931322d343539302d3138323031184750412e303137392d383931322d343539302d31383230310b70726f5f6d6f6e74686c790201184750412e303137392d383931322d343539302d3138323031a0848493d56800a0848493d568019889cef8da680b70726f5f6d6f6e74686c79020255530001019889cef8da680355534480dac409010001c0cc8d0801ea86cef8da682430633030303030302d303030302d343030302d383030302d30303030303030303030303301a0a4fabae868a0848493d56801019889cef8da68a0a4fabae8680000000000000000012430633030303030302d303030302d343030302d383030302d303030303030303030303033012430633030303030302d303030302d343030302d383030302d3030303030303030303030330000000001a0a4b581d96800040000000000000000019889cef8da6800a0a4fabae8680100010001a0a4b581d96801101439c0bc969f55f73928677c917cf777a0a4b581d968012430633030303030302d303030302d343030302d383030302d303030303030303030303033000000000000
76cf9550-3193-adef-29bc-0e8925399c00	2	1	\N	\\x0401000f636f6d2e6578616d706c652e61707010313739383931323435393031383139390000012430623030303030302d303030302d343030302d383030302d30303030303030303030303201036576650000011031373938393132343539303138323030103137393839313234353930313831393910313739383931323435393031383230300002011031373938393132343539303138313939a0a4b581d96800a0a4b581d96801a0a4b581d9680b66616e2e6d6f6e74686c7902025553000101a0a4b581d9680355534480dac40900000001a0c4aba9ec68a0a4b581d9680101a0a4b581d968a0c4aba9ec680000000001000000012430623030303030302d303030302d343030302d383030302d303030303030303030303032012430623030303030302d303030302d343030302d383030302d3030303030303030303030320103657665000000000004012430623030303030302d303030302d343030302d383030302d3030303030303030303030320103657665000000000000000000000000000000
91ba1b65-e745-a83e-0011-1879926a9638	1	1	\N	\\x0201000f636f6d2e6578616d706c652e6170701031373938393132343539303138313935010000000000011031373938393132343539303138313935103137393839313234353930313831393510313739383931323435393031383139350000011031373938393132343539303138313935a0e49a8ba86800a0e49a8ba86801a0e49a8ba86809636f696e732e31303002025553000101a0e49a8ba8680355534480dac409000001a0e49a8ba8682430623030303030302d303030302d343030302d383030302d30303030303030303030303200000000000001000001012430623030303030302d303030302d343030302d383030302d303030303030303030303032012430623030303030302d303030302d343030302d383030302d30303030303030303030303200000000000002000000000105636f696e7300000000000000000000000000000000
95f37a53-0440-dbb7-fc04-557b1d20d2d6	1	1	\N	\\x020000000000000000000000000000000000000000
96a1c9f8-24a1-8de3-d976-e20240f7b2b7	1	1	\N	\\x020000000000000000000000000000000000000000
c413d1d7-12e8-990f-f50d-ebac984a3018	1	1	\N	\\x020000000000000000000000000000000000000000
cc88c382-af88-321c-d0cc-650d339e5284	1	1	\N	\\x02000000000000000000000000000000002430623030303030302d303030302d343030302d383030302d30303030303030303030303200018c86cef8da680100
d89f5744-6faf-1954-4fd3-3a7ed9027370	1	1	\N	\\x0200000000000000000000000000000000087265766965776572000001d886cef8da6801
e0ca9da0-fd4b-a5a4-97b9-2dd4a9dd2448	4	1	\N	\\x0801000f636f6d2e6578616d706c652e6170701031373938393132343539303138313936000000000000011031373938393132343539303138313936103137393839313234353930313831393610313739383931323435393031383139360000011031373938393132343539303138313936a0e49a8ba86800a0e49a8ba86801a09caff0da6809636f696e732e35303002025553000101a09caff0da680355534480dac409000001a0e49a8ba8682430623030303030302d303030302d343030302d383030302d30303030303030303030303200000000000001000000012430623030303030302d303030302d343030302d383030302d303030303030303030303032012430623030303030302d303030302d343030302d383030302d30303030303030303030303200000000000004000000000105636f696e7300000000000000000000000000000000
eb88fd0e-5aab-7232-8e74-31a4efeeb305	2	1	\N	\\x0401000f636f6d2e6578616d706c652e6170701031373938393132343539303138323132000000000000011031373938393132343539303138323132103137393839313234353930313832313210313739383931323435393031383231320000011031373938393132343539303138323132a0e49a8ba86800a0e49a8ba86801a0e49a8ba868077469702e61646104025553000101a0e49a8ba8680355534480b48913000001a0e49a8ba8682430613030303030302d303030302d343030302d383030302d30303030303030303030303100000000000001000000012430613030303030302d303030302d343030302d383030302d303030303030303030303031012430613030303030302d303030302d343030302d383030302d303030303030303030303031000000000000040000000000000000000000000000000000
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
production	2026-10-15	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2026-10-15	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	gift	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	80	\N	\N	-80	\N	\N
production	2027-01-02	gift	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	-400000	400000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	8000000	-8000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-14	release	EUR	apple	com.example.app	pro.monthly	DE	\N	\N	\N	\N	\N	\N	4620518	-4620518	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	sale	EUR	apple	com.example.app	pro.monthly	DE	7058824	1915966	3025210	-12000000	\N	\N	-10084034	10084034	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	release	EUR	apple	com.example.app	pro.monthly	DE	\N	\N	\N	\N	\N	\N	5463516	-5463516	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-25	refund	EUR	apple	com.example.app	pro.monthly	DE	-4705883	-1277311	-2016806	\N	8000000	\N	6722689	-6722689	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-14	release	EUR	apple	com.example.app	pro.monthly	DE	\N	\N	\N	\N	\N	\N	-4620518	4620518	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
sandbox	2026-10-15	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-24	release	EUR	apple	com.example.app	max.monthly	DE	\N	\N	\N	\N	\N	\N	7981863	-7981863	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	release	EUR	apple	com.example.app	pro.monthly	DE	\N	\N	\N	\N	\N	\N	-5463516	5463516	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-25	sale	EUR	apple	com.example.app	max.monthly	DE	7058824	1915966	3025210	-12000000	\N	\N	-10084034	10084034	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-25	grant	coins	apple	com.example.app	max.monthly	DE	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
sandbox	2026-10-15	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2026-10-31	release	EUR	apple	com.example.app	max.monthly	DE	\N	\N	\N	\N	\N	\N	2102171	-2102171	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	sale	USD	apple	com.example.app	coins.500	US	7000000	\N	3000000	-10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-25	release	EUR	apple	com.example.app	pro.monthly	DE	\N	\N	\N	\N	\N	\N	3361345	-3361345	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-30	sale	USD	apple	com.example.app	fan.monthly	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-29	release	USD	apple	com.example.app	fan.monthly	US	\N	\N	\N	\N	\N	\N	9582014	-9582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-31	release	USD	apple	com.example.app	fan.monthly	US	\N	\N	\N	\N	\N	\N	417986	-417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-30	earning	USD	apple	com.example.app	fan.monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	-3500000	3500000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	sale	USD	apple	com.example.app	coins.500	US	\N	\N	\N	\N	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	grant	coins	apple	com.example.app	coins.500	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-500	\N	500	\N	\N	\N
production	2026-12-31	release	USD	google	com.example.app	pro_monthly	US	\N	\N	\N	\N	\N	\N	2417986	-2417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-23	release	USD	google	com.example.app	pro_monthly	US	\N	\N	\N	\N	\N	\N	7582014	-7582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-24	sale	USD	google	com.example.app	pro_monthly	US	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-30	sale	USD	google	com.example.app	max_monthly	US	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-31	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	417986	-417986	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-29	release	USD	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	9582014	-9582014	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-30	grant	coins	google	com.example.app	max_monthly	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
production	2026-10-15	sale	USD	google	com.example.app	coins_100	US	8500000	\N	1500000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	grant	coins	google	com.example.app	coins_100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2026-12-29	sale	USD	google	com.example.app	coins_100	US	25500000	\N	4500000	-30000000	\N	\N	-30000000	30000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-29	grant	coins	google	com.example.app	coins_100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-300	\N	300	\N	\N	\N
production	2027-01-01	refund	USD	google	com.example.app	coins_100	US	-17000000	\N	-3000000	\N	20000000	\N	20000000	-20000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-01	refund	coins	google	com.example.app	coins_100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	200	\N	-200	\N	\N	\N
production	2026-12-28	grant	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-100	\N	100	\N	\N	\N
production	2026-12-28	sale	USD	apple	com.example.app	coins.100	US	7000000	\N	3000000	-10000000	\N	\N	-10000000	10000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	gift	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	-50000	50000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	1000000	-1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	gift	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	10	\N	\N	-10	\N	\N
production	2027-01-02	spend_reversal	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	50000	-50000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	spend_reversal	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-10	\N	\N	10	\N	\N
production	2027-01-02	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	-1000000	1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	release	USD	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	3000000	-3000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	spend	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
production	2026-12-31	refund	USD	apple	com.example.app	coins.100	US	-7000000	\N	-3000000	\N	10000000	\N	7000000	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-12-31	refund	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	70	30	-100	\N	\N	\N
production	2027-01-02	adjustment	coins					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-50	\N	50	\N	\N	\N
production	2027-01-02	spend	coins					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	5	\N	\N	-5	\N	\N
production	2027-01-02	settlement	coins	apple	com.example.app	coins.100	US	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-30	\N	30	\N	\N
production	2027-01-02	settlement	coins					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	30	\N	\N	-30	\N	\N
production	2027-01-02	promotion	gems					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	-7	\N	7	\N	\N	\N
production	2027-01-02	expiry	gems					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	7	\N	\N	\N	-7	\N
production	2026-10-15	earning	USD	apple	com.example.app	tip.ada	US	\N	\N	\N	\N	\N	\N	\N	\N	-7000000	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	payout	USD					\N	\N	\N	\N	\N	\N	\N	\N	7000000	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	payout_failure	USD					\N	\N	\N	\N	\N	\N	\N	\N	-7000000	\N	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2027-01-02	payout	USD					\N	\N	\N	\N	\N	\N	\N	\N	7000000	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-03-08	opening	USD					\N	\N	\N	\N	\N	\N	\N	\N	-2500000	\N	\N	\N	\N	2500000	\N	\N	\N	\N	\N	\N
production	2027-01-02	opening	coins					\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	60	-60	\N	\N	\N	\N	\N
production	2026-10-31	true_up	USD	google	com.example.app	coins_100	US	8500000	\N	\N	\N	\N	-8500000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	true_up	USD	apple	com.example.app	coins.100	US	7000000	\N	\N	\N	\N	-7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	true_up	USD	apple	com.example.app	coins.500	US	-7000000	\N	\N	\N	\N	7000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	true_up	USD	apple	com.example.app	tip.ada	US	-14000000	\N	\N	\N	\N	14000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-31	deposit	USD	google				-17000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	17000000	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-10-15	sale	USD	apple	com.example.app	tip.ada	US	15000000	\N	5000000	-20000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
production	2026-11-01	sale	USD	apple	com.example.app	tip.ada	US	-1000000	\N	1000000	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
\.


--
-- Name: announcements_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.announcements_id_seq', 28, true);


--
-- Name: events_position_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_position_seq', 66, true);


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


