-- The log: the only tables that hold anything a rebuild cannot make again, apart from those in V3.

CREATE TABLE events (
    stream uuid NOT NULL,
    -- Counts from 1 in each stream.
    n integer NOT NULL,
    -- How many global events (those of the nil stream) were logged before this one.
    epoch integer NOT NULL,
    -- Rises, but with gaps, and commits out of order: never follow it as a cursor.
    position bigint GENERATED ALWAYS AS IDENTITY,
    recorded_at timestamptz NOT NULL,
    -- What makes the event happen once, such as a hash of its delivery id.
    key uuid,
    -- 0 Tillbook's own JSON, 1 Apple notification, 2 Apple transaction, 3 Google notification, 4 Google lookup,
    -- 5 Google voided purchase.
    format smallint NOT NULL,
    -- The API key that gave a command.
    actor text,
    -- Covers this event and the hash of the one before it in the stream.
    hash bytea NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (stream, n)
) WITH (toast_tuple_target = 8160);
CREATE UNIQUE INDEX events_key ON events (key) WHERE key IS NOT NULL;

-- The JWS headers that Apple's events name by hash.
CREATE TABLE apple_headers (
    id uuid PRIMARY KEY,
    header text NOT NULL
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON apple_headers
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- One mark for each event that has not been folded, written in the event's own transaction.
CREATE TABLE dirty (
    stream uuid NOT NULL,
    n integer NOT NULL,
    -- Whom the event names, so that a spend finds a purchase that no projection shows yet.
    customer text,
    since timestamptz NOT NULL,
    PRIMARY KEY (stream, n)
);

-- Streams whose fold failed. Their marks stay.
CREATE TABLE set_aside (
    stream uuid PRIMARY KEY,
    reason text NOT NULL,
    since timestamptz NOT NULL,
    retry_at timestamptz NOT NULL
);

-- The release whose rules may fold. One row.
CREATE TABLE rules (
    version integer NOT NULL,
    -- Whether every stream has been refolded under them.
    upgraded boolean NOT NULL
);
CREATE UNIQUE INDEX rules_one_row ON rules ((true));
