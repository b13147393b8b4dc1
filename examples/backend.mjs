// The four things that an app's backend does with Tillbook.

import { Webhook } from "standardwebhooks";

const { LEDGER_URL = "http://127.0.0.1:8080", LEDGER_KEY, LEDGER_SECRET = "" } = process.env;

/**
 * @param {string} customer
 * @param {string} path
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>} The answer, or a problem document with a `code` for a refusal.
 */
async function call(customer, path, body, headers) {
  const response = await fetch(`${LEDGER_URL}/v1/customers/${encodeURIComponent(customer)}${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${LEDGER_KEY}`, "content-type": "application/json", ...headers },
    body: body && JSON.stringify(body),
  });
  if (response.status >= 500 || response.status === 401) throw new Error(`Tillbook answered ${response.status}`);
  return response.json();
}

/**
 * Call this when the app reports a purchase.
 * @param {string} customer
 * @param {string} signedTransaction StoreKit's `jwsRepresentation`.
 * @returns {Promise<boolean>} Whether the app should finish the transaction.
 */
export async function claim(customer, signedTransaction) {
  const { outcome } = await call(customer, "/claims", { store: "apple", signed_transaction: signedTransaction });
  return ["credited", "transferred", "before_opening", "refunded"].includes(outcome);
}

/** @type {(customer: string, entitlement: string) => Promise<boolean>} */
export async function hasAccess(customer, entitlement) {
  const { entitlements } = await call(customer, "");
  return entitlements[entitlement]?.active ?? false;
}

/**
 * @param {string} customer
 * @param {number} amount
 * @param {string} creator
 * @param {string} giftId Your own id for this gift. With it, a retry cannot spend twice.
 * @returns {Promise<number | null>} The balance afterwards, or null if it was too low.
 */
export async function give(customer, amount, creator, giftId) {
  const answer = await call(customer, "/spends", { wallet: "coins", amount, creator }, { "idempotency-key": giftId });
  if (answer.code === "insufficient_balance") return null;
  if (answer.code) throw new Error(answer.detail);
  return answer.balance;
}

/**
 * Call this with each message's raw body. It throws unless Tillbook signed it in the last five minutes.
 * @type {(body: string, headers: Record<string, string>) => {type: string, data: any}}
 */
export function readMessage(body, headers) {
  return /** @type {any} */ (new Webhook(LEDGER_SECRET).verify(body, headers));
}
