/**
 * One student's interpreter, started by sandbox.py. It reads a list of requests, and writes a line
 * of JSON whenever someone's code starts to run, and another for each result.
 */

import { loadPyodide } from "./pyodide.mjs";

const requests = await new Response(Deno.stdin.readable).json();
const python = await loadPyodide({ indexURL: import.meta.dirname, stdout() {}, stderr() {} });
python.setStdin({ error: true });
const extractDir = "/packages";
python.unpackArchive(Deno.readFileSync("packages.zip"), "zip", { extractDir });
python.pyimport("sys").path.append(extractDir);
const judge = python.pyimport("bnlab.exercises.answering.judge");

// From here on it needs no file. Deno grants the first two without a permission, on its own disk.
Deno.permissions.revokeSync({ name: "read" });
for (const name of ["localStorage", "caches", "Worker"]) Reflect.deleteProperty(globalThis, name);

const write = console.log;
/** @param {object} message */
const tell = (message) => write(JSON.stringify(message));
for (const request of requests) {
  const result = judge(JSON.stringify(request), (/** @type {string} */ name) =>
    tell({ running: name }),
  );
  tell({ result: JSON.parse(result) });
}
Deno.exit(0);
