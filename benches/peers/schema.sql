CREATE TABLE notifications (id uuid PRIMARY KEY, body text COMPRESSION lz4 NOT NULL);
CREATE TABLE subscriptions (id text PRIMARY KEY, customer text, product text, expires_at bigint, signed_at bigint);
