// What a team would build without Tillbook: verify all three signatures, store the body, keep one state row.
// Usage: node server.mjs library|tuned PORT DATABASE_URL ROOT_CERTIFICATE

import cluster from "node:cluster";
import { readFileSync } from "node:fs";
import Fastify from "fastify";
import pg from "pg";
import { libraryVerifier, tunedVerifier } from "./verifiers.mjs";

const PROCESSES = 2;
const [kind, port, connectionString, rootFile] = process.argv.slice(2);

const INSERT = { name: "insert", text: "INSERT INTO notifications VALUES ($1, $2) ON CONFLICT DO NOTHING" };
const UPSERT = {
  name: "upsert",
  text: `INSERT INTO subscriptions AS s VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id)
    DO UPDATE SET product = $3, expires_at = $4, signed_at = $5 WHERE s.signed_at < $5`,
};

if (cluster.isPrimary) {
  for (let started = 0; started < PROCESSES; started++) cluster.fork();
} else {
  const verify = (kind === "library" ? libraryVerifier : tunedVerifier)(readFileSync(rootFile));
  const pool = new pg.Pool({ connectionString, max: 8 });
  // The next run drops this database, perhaps before this process has ended.
  pool.on("error", () => process.exit());
  const app = Fastify();
  app.post("/webhooks/apple", async (request, reply) => {
    const { signedPayload } = /** @type {{signedPayload: string}} */ (request.body);
    const { id, transaction: it } = await verify(signedPayload);
    const client = await pool.connect();
    try {
      await client.query("BEGIN");
      const { rowCount } = await client.query({ ...INSERT, values: [id, signedPayload] });
      const values = [it.originalTransactionId, it.appAccountToken, it.productId, it.expiresDate, it.signedDate];
      if (rowCount) await client.query({ ...UPSERT, values });
      await client.query("COMMIT");
    } finally {
      client.release();
    }
    return reply.send();
  });
  await app.listen({ port: Number(port), host: "127.0.0.1" });
}
