"""The rule that the asset graph must obey: whatever fits reaches a study's rows only through `train`."""

from collections import defaultdict

import dagster as dg

from ..config.errors import LeakageError

FITS_NOTHING = {"dq/fits": "nothing"}
"""Tags by which an asset declares that it learns nothing from its rows. Any other is taken to fit."""
ROLE_TAG = "dq/asset"
HOLD_TEST_ROWS = ("raw", "split", "test")
_PASS_NO_TEST_ROWS = ("train", "evaluation")


def fits_nothing(spec: dg.AssetSpec) -> bool:
    return FITS_NOTHING.items() <= spec.tags.items()


def check_lineage(definitions: dg.Definitions) -> dg.Definitions:
    """Return `definitions`, or raise `LeakageError` naming an edge that leads test rows to a fit."""
    specs = [
        spec
        for asset in definitions.assets or ()
        for spec in ([asset] if isinstance(asset, dg.AssetSpec) else getattr(asset, "specs", ()))
    ]
    readers = defaultdict(list)
    for spec in specs:
        for parent in spec.deps:
            readers[parent.asset_key].append(spec)
    paths = [[spec.key] for spec in specs if spec.tags.get(ROLE_TAG) in HOLD_TEST_ROWS]
    seen = {path[0] for path in paths}
    for path in paths:
        for reader in readers[path[-1]]:
            if reader.key in seen or reader.tags.get(ROLE_TAG) in _PASS_NO_TEST_ROWS:
                continue
            if not fits_nothing(reader):
                edge = " -> ".join(key.to_user_string() for key in [*path, reader.key])
                raise LeakageError(
                    f"{edge} lets test rows reach an asset that may fit on them. Read `train` instead, "
                    "or, if it learns nothing from its rows, give it `tags=FITS_NOTHING`."
                )
            seen.add(reader.key)
            paths.append([*path, reader.key])
    return definitions
