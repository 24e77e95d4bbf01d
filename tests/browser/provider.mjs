// A real OpenID Connect provider, whose own pages sign in anyone by any name. It prints its issuer.
// Arguments: the folder of node_modules, and a file that will hold the site's address.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [modules, addressFile] = process.argv.slice(2);
const { default: Provider } = await import(`${modules}/oidc-provider/lib/index.js`);
const server = createServer().listen(0, "127.0.0.1");
await new Promise((listening) => server.on("listening", listening));
const issuer = `http://localhost:${server.address().port}`;
let serve;

function configuration() {
  const callback = `${readFileSync(addressFile, "utf8")}/login/oidc/callback`;
  return {
    clients: [{ client_id: "duels", client_secret: "a secret", redirect_uris: [callback] }],
    claims: { profile: ["preferred_username"] },
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    findAccount: (_, name) => ({ accountId: name, claims: () => ({ sub: name, preferred_username: name }) }),
  };
}

server.on("request", (...request) => (serve ??= new Provider(issuer, configuration()).callback())(...request));
console.log(issuer);
