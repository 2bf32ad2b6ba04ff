"""The script that the user's interpreter is given. cpeditor need not be installed there."""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("It is older than Python 3.10.")
    here = Path(__file__).resolve().parent
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != here]
    spec = spec_from_file_location("_cpeditor_probe", here / "__init__.py")
    assert spec
    sys.modules[spec.name] = module_from_spec(spec)
    import_module(f"{spec.name}.worker").serve()
