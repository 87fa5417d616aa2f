/** What the marker's scripts use of Deno. Their Pyodide is copied to stand beside them. */

declare const Deno: {
  stdin: { readable: ReadableStream };
  readFileSync(path: string): Uint8Array<ArrayBuffer>;
  writeFileSync(path: string, data: Uint8Array): void;
  permissions: { revokeSync(permission: { name: string }): void };
  exit(code: number): never;
};

interface ImportMeta {
  dirname: string;
}

declare module "*/pyodide.mjs" {
  export { loadPyodide } from "pyodide";
}
