"""The product's settings, in a scratch home. Set CAUSALWEB_TEST_HOME to keep one between runs."""

import atexit
import os
import shutil
import tempfile

if "CAUSALWEB_TEST_HOME" not in os.environ:
    # Through the environment, xdist's workers share the home, and so the cluster.
    os.environ["CAUSALWEB_TEST_HOME"] = tempfile.mkdtemp(prefix="causalweb-tests-")
    atexit.register(shutil.rmtree, os.environ["CAUSALWEB_TEST_HOME"], ignore_errors=True)
os.environ["CAUSALWEB_HOME"] = os.environ["CAUSALWEB_TEST_HOME"]

from causalweb.settings import *  # noqa: F403
