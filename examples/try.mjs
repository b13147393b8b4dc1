// Calls one function of the example: node examples/try.mjs hasAccess '["48213", "pro"]'

import * as backend from "./backend.mjs";

const [name, parameters] = process.argv.slice(2);
const functions = /** @type {Record<string, Function>} */ (backend);
console.log(JSON.stringify(await functions[name](...JSON.parse(parameters))));
