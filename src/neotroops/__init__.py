"""A rules engine for Neo-Troops IV."""

from neotroops.chance import *  # noqa: F403
from neotroops.common.errors import *  # noqa: F403
from neotroops.files.saving import from_dict, from_json, to_dict, to_json  # noqa: F401
