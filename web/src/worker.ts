/** Loads Python once, and calls the function that the page names. The page may end it at any time. */

import type { PyodideAPI } from "pyodide";
import type { FromWorker, ToWorker } from "./messages";

const tell = (message: FromWorker) => postMessage(message);
const fetch = self.fetch.bind(self); // Pyodide is given another
let python: PyodideAPI | undefined;
let hasDigits = false;

/** Pyodide reports neither progress nor a missing file, so fetch first what it will ask for. */
async function download({ folder, files }: ToWorker): Promise<Map<string, ArrayBuffer>> {
  const total = Object.values(files).reduce((sum, bytes) => sum + bytes);
  let done = 0;
  const fetched = Object.keys(files).map(async (name) => {
    const response = await fetch(folder + name);
    if (!response.ok) throw new Error(`${name} gave error ${response.status}`);
    const counting = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, onward) {
        done += chunk.length;
        tell({ kind: "loading", share: done / total });
        onward.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body?.pipeThrough(counting)).arrayBuffer();
    // A host may change the line endings of a text file, and does no harm by that.
    if (/\.(wasm|zip)$/.test(name) && bytes.byteLength !== files[name]) {
      throw new Error(`From the host, ${name} has ${bytes.byteLength} bytes, not ${files[name]}`);
    }
    return [name, bytes] as const;
  });
  return new Map(await Promise.all(fetched));
}

async function start(order: ToWorker): Promise<PyodideAPI> {
  const files = await download(order);
  // Pyodide gets the files from here. From a host that gives .wasm a wrong type, it never starts.
  self.fetch = async (address) => {
    const bytes = files.get(String(address).slice(order.folder.length));
    const headers = { "Content-Type": "application/wasm" }; // the others' types are not read
    return new Response(bytes, { status: bytes ? 200 : 404, headers });
  };
  const { loadPyodide }: typeof import("pyodide") = await import(`${order.folder}pyodide.js`);
  const pyodide = await loadPyodide({
    indexURL: order.folder,
    createPyodideModule: (await import(`${order.folder}pyodide.asm.js`)).default,
  });
  pyodide.setStdin({ error: true });
  const extractDir = packages(pyodide);
  for (const name of files.keys()) {
    if (!name.endsWith(".zip") || name === "python_stdlib.zip") continue;
    pyodide.unpackArchive(files.get(name) as ArrayBuffer, "zip", { extractDir });
  }
  return pyodide;
}

function packages(pyodide: PyodideAPI): string {
  return pyodide.runPython("import site; site.getsitepackages()[0]");
}

async function addDigits(pyodide: PyodideAPI, folder: string): Promise<void> {
  const response = await fetch(`${folder}digits.npz`);
  if (!response.ok) throw new Error(`digits.npz gave error ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  pyodide.FS.writeFile(`${packages(pyodide)}/bnlab/datasets/digits.npz`, bytes);
  hasDigits = true;
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    python ??= await start(data);
    if (data.call === "racing.begin" && !hasDigits) await addDigits(python, data.folder);
    const starting = (name: string) => tell({ kind: "running", name });
    const result = python.pyimport(data.call)(JSON.stringify(data.request), starting);
    tell({ kind: "result", result: JSON.parse(result) });
  } catch (error) {
    tell({ kind: "failed", reason: String(error) });
  }
};
