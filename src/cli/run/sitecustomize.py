"""Python imports this as it starts. It has `phiscope_hook` run lit's tests, however lit was launched."""

import importlib.machinery
import importlib.util
import os
import sys

HERE = os.path.dirname(__file__)


class WorkerFinder:
    def find_spec(self, name, path, target=None):
        if name != "lit.worker":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        load = spec.loader.exec_module

        def load_and_hook(worker):
            import phiscope_hook

            load(worker)
            worker.execute_unrecorded, worker.execute = worker.execute, phiscope_hook.execute
            # Tests get the user's own environment. lit's workers find the hook through `sys.path`.
            own = os.environ.pop("PYTHONPATH", "").split(os.pathsep)[1:]
            if own:
                os.environ["PYTHONPATH"] = os.pathsep.join(own)

        spec.loader.exec_module = load_and_hook
        return spec


sys.meta_path.insert(0, WorkerFinder())
shadowed = importlib.machinery.PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != HERE])
if shadowed:
    shadowed.loader.exec_module(importlib.util.module_from_spec(shadowed))
