from importlib.util import find_spec

import matplotlib as mpl
import pytest

mpl.use("agg")

NEED_EXTRAS = {"test_commands.py", "test_markup.py", "test_site.py", "test_slides.py"}


class WithoutExtras(pytest.Module):
    def collect(self):
        pytest.skip(f'{self.name} needs the extras: pip install -e ".[slides,site]"')


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.name in NEED_EXTRAS and not find_spec("math_core"):
        return WithoutExtras.from_parent(parent, path=module_path)
