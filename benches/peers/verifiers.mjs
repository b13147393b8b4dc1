import { X509Certificate, verify } from "node:crypto";
import { Environment, SignedDataVerifier } from "@apple/app-store-server-library";

const BUNDLE_ID = "com.example.app";
const APP_APPLE_ID = 1234;

/**
 * @typedef {import("@apple/app-store-server-library").JWSTransactionDecodedPayload} Transaction
 * @typedef {(signedPayload: string) => Promise<{id: string | undefined, transaction: Transaction}>} Verifier
 * @typedef {import("node:crypto").KeyObject} Key
 */

/** Apple's library checks the chain again for every JWS unless it is online. This checks each chain once. */
class MemoisedVerifier extends SignedDataVerifier {
  /** @type {Map<string, Promise<Key>>} */
  keys = new Map();

  /**
   * @param {X509Certificate[]} roots
   * @param {X509Certificate} leaf
   * @param {X509Certificate} intermediate
   * @param {Date} date
   */
  verifyCertificateChain(roots, leaf, intermediate, date) {
    const name = leaf.fingerprint256 + intermediate.fingerprint256;
    const key = this.keys.get(name) ?? super.verifyCertificateChain(roots, leaf, intermediate, date);
    this.keys.set(name, key);
    return key;
  }
}

/** @type {(root: Buffer) => Verifier} */
export function libraryVerifier(root) {
  const verifier = new MemoisedVerifier([root], false, Environment.PRODUCTION, BUNDLE_ID, APP_APPLE_ID);
  return async (signedPayload) => {
    const { notificationUUID: id, data } = await verifier.verifyAndDecodeNotification(signedPayload);
    await verifier.verifyAndDecodeRenewalInfo(data?.signedRenewalInfo ?? "");
    return { id, transaction: await verifier.verifyAndDecodeTransaction(data?.signedTransactionInfo ?? "") };
  };
}

/** @type {(root: Buffer) => Verifier} */
export function tunedVerifier(root) {
  /** @type {Map<string, Key>} */
  const keys = new Map();

  /** @param {string} header */
  function checkChain(header) {
    /** @type {{x5c: string[]}} */
    const { x5c } = JSON.parse(Buffer.from(header, "base64url").toString());
    const [leaf, intermediate] = x5c.map((text) => new X509Certificate(Buffer.from(text, "base64")));
    if (!leaf.verify(intermediate.publicKey) || !intermediate.verify(new X509Certificate(root).publicKey)) {
      throw new Error("the chain is not trusted");
    }
    keys.set(header, leaf.publicKey);
    return leaf.publicKey;
  }

  /** @param {string} jws */
  function open(jws) {
    const [header, payload, signature] = jws.split(".");
    const key = keys.get(header) ?? checkChain(header);
    const signed = Buffer.from(jws.slice(0, header.length + 1 + payload.length), "latin1");
    if (!verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url"))) {
      throw new Error("the signature does not match");
    }
    return JSON.parse(Buffer.from(payload, "base64url").toString());
  }

  return async (signedPayload) => {
    const { notificationUUID: id, data } = open(signedPayload);
    if (data.bundleId !== BUNDLE_ID) throw new Error("the notification is for another app");
    open(data.signedRenewalInfo);
    return { id, transaction: open(data.signedTransactionInfo) };
  };
}
