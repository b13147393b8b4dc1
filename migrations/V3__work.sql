-- Work in progress, access, and statistics. These are not projections: a rebuild leaves them alone.

CREATE TABLE jobs (
    id uuid PRIMARY KEY,
    -- Each lane has workers of its own, so that a slow store or endpoint delays no other.
    lane text COLLATE "C" NOT NULL,
    task jsonb NOT NULL,
    -- Orders that a lookup must read again. They add up when the job is queued again.
    wants text[] NOT NULL,
    -- Rises when the job is queued again, so that a run that began before then is not its last.
    generation integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- While it runs, this is the end of its lease.
    run_at timestamptz NOT NULL,
    lease uuid,
    failures integer NOT NULL DEFAULT 0,
    last_error text
);
CREATE INDEX jobs_due ON jobs (lane, run_at);

CREATE TABLE idempotency_keys (
    key uuid PRIMARY KEY,
    request uuid NOT NULL,
    response text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- What one transaction changed, until it has been turned into messages.
CREATE TABLE announcements (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    changes bytea NOT NULL
);
ALTER TABLE announcements ALTER changes SET STORAGE EXTERNAL;

-- One writer at a time numbers these, after the change has committed: a reader never skips one.
CREATE TABLE messages (
    position bigint NOT NULL,
    environment text COLLATE "C" NOT NULL,
    created_at timestamptz NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (environment, position)
);

CREATE TABLE message_attempts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    position bigint NOT NULL,
    endpoint text NOT NULL,
    attempted_at timestamptz NOT NULL DEFAULT now(),
    -- Null when the endpoint accepted the message.
    error text
);
CREATE INDEX message_attempts_by_message ON message_attempts (position);

-- What a task keeps between its runs: how far it has come, or the report that a period is trued up to.
CREATE TABLE progress (
    name text PRIMARY KEY,
    state jsonb NOT NULL
);

-- Counted in memory and added here now and then: a repeat itself writes nothing.
CREATE TABLE repeats (
    environment text NOT NULL,
    day date NOT NULL,
    store text NOT NULL,
    kind text NOT NULL,
    currency text NOT NULL,
    repeats bigint NOT NULL,
    -- The millionths that a handler acting on each repeat would have booked again.
    amount numeric NOT NULL,
    PRIMARY KEY (environment, day, store, kind, currency)
);

CREATE TABLE api_keys (
    name text PRIMARY KEY,
    role text NOT NULL,
    hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

CREATE TABLE sessions (
    hash bytea PRIMARY KEY,
    key_hash bytea NOT NULL,
    expires_at timestamptz NOT NULL
);
