/** Run once by runtime.py: turn the standard library, NumPy and bnlab into compiled modules. */

import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide({ indexURL: import.meta.dirname });
for (const name of ["numpy.zip", "bnlab.zip"]) {
  python.unpackArchive(Deno.readFileSync(name), "zip", { extractDir: "/packages" });
}
python.runPython(`
import py_compile, shutil, sys, zipfile
from pathlib import Path

shutil.unpack_archive(next(path for path in sys.path if path.endswith(".zip")), "/python_stdlib")
for folder in Path("/python_stdlib"), Path("/packages"):
    with zipfile.ZipFile(f"{folder}.zip", "w") as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.suffix == ".py" and "tests" not in name.parts:
                archive.write(py_compile.compile(path, "/compiled", doraise=True), f"{name}c")
            elif path.suffix in (".so", ".mo"):
                archive.write(path, name)
`);
for (const name of ["python_stdlib.zip", "packages.zip"]) {
  Deno.writeFileSync(name, python.FS.readFile(`/${name}`));
}
