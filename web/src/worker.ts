/** Loads Python once, and has `in_browser.py` judge each answer. The page may end it at any time. */

import type { FromWorker, ToWorker } from "./messages";

type Judge = (request: string, starting: (name: string) => void) => string;

const tell = (message: FromWorker) => postMessage(message);
let judge: Judge | undefined;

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

async function start(order: ToWorker): Promise<Judge> {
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
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["numpy.zip", "bnlab.zip"]) {
    pyodide.unpackArchive(files.get(name) as ArrayBuffer, "zip", { extractDir });
  }
  return pyodide.pyimport("in_browser").judge;
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    judge ??= await start(data);
    const verdict = judge(JSON.stringify(data.request), (name) => tell({ kind: "running", name }));
    tell({ kind: "verdict", verdict: JSON.parse(verdict) });
  } catch (error) {
    tell({ kind: "failed", reason: String(error) });
  }
};
