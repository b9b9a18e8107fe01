import { createHash, X509Certificate } from "node:crypto";
import type { Credentials } from "./tls.ts";

const DAY_MS = 86_400_000;
/** Browsers trust a certificate by its hash only if it is P-256 and lasts 14 days at most. */
const LIFE_MS = 10 * DAY_MS;
/** For a player whose clock is behind. */
const BACKDATED_MS = DAY_MS;

export interface OwnCertificate extends Credentials {
  /** SHA-256 of its DER form. */
  hash: Uint8Array;
  renewAtMs: number;
}

export async function makeCertificate(nowMs: number): Promise<OwnCertificate> {
  // Only a gateway that meets a browser pays for the library's memory.
  const { generate } = await import("selfsigned");
  const { cert, private: key } = await generate([{ name: "commonName", value: "Poptide" }], {
    keyType: "ec",
    curve: "P-256",
    algorithm: "sha256",
    notBeforeDate: new Date(nowMs - BACKDATED_MS),
    notAfterDate: new Date(nowMs - BACKDATED_MS + LIFE_MS),
  });
  const hash = createHash("sha256").update(new X509Certificate(cert).raw).digest();
  return { cert, key, hash, renewAtMs: nowMs + LIFE_MS / 2 };
}
