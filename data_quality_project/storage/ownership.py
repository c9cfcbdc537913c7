"""A name stands for one study. Another that came by the same name would replace its release."""

from ..config.errors import InputError
from ..config.study import Study, study_name
from . import origins
from .origins import Origin
from .store import Store


def require_own_state(study: Study, store: Store, asset: str | None = None) -> None:
    """Refuse to run `study` on the state of another. `asset` is the asset that gives its table, if any."""
    workspace = store.workspace
    origin = Origin.of(study, workspace, asset)
    if "name" not in study.model_fields_set:
        _require_same_question(store, origin, 'Give this one a name of its own: Study.of(name="...").')
    for other in (_under_data(store, origin), _of_another_file(study, store, origin)):
        if other and other.table(workspace) != origin.table(workspace):
            remedy = f"That study is in {other.folder}. Give this one another name, or rename its folder."
            raise _taken(store, other, remedy)


def require_free_name(study: Study, store: Store) -> None:
    """The same for a study that is named after its table, before its study file is written."""
    workspace = store.workspace
    origin = Origin.of(study, workspace)
    remedy = f"Start another study with --name, or replace that one with `--name {store.name}`."
    if not (other := _under_data(store, origin)):
        _require_same_question(store, origin, remedy)
    elif other.file(workspace) != origin.file(workspace):
        raise _taken(store, other, remedy)


def _require_same_question(store: Store, origin: Origin, remedy: str) -> None:
    earlier = origins.possible(store, origin.asset)
    if earlier and origin.question(store.workspace) not in [one.question(store.workspace) for one in earlier]:
        raise _taken(store, earlier[0], remedy)


def _under_data(store: Store, origin: Origin) -> Origin | None:
    """The study of this name under `data/`. If its file is broken, as it last ran."""
    workspace = store.workspace
    if not (file := workspace.study_files().get(store.name)):
        return None
    if origin.asset and file.parent.resolve() == (workspace.root / origin.folder).resolve():
        return None  # The asset stands in for this very file's source.
    try:
        return Origin.of(Study.load(file), workspace)
    except InputError:
        return origins.recorded(store)


def _of_another_file(study: Study, store: Store, origin: Origin) -> Origin | None:
    """For a study that is named after its folder: one in another folder that ran under the name first."""
    earlier = origins.recorded(store)
    if not earlier or earlier.folder == origin.folder or study.name != study_name(study.folder.name):
        return None
    return earlier if (store.workspace.root / earlier.folder / "study.yaml").exists() else None


def _taken(store: Store, other: Origin, remedy: str) -> InputError:
    return InputError(f"The name {store.name!r} is taken by the study of {other}. {remedy}")
