"""A run's settings and figures, in an MLflow store beside its data."""

import os
from collections.abc import Mapping
from pathlib import Path


class Run:
    """A resumed run goes on under the same id."""

    def __init__(self, folder: Path, game: str, settings: Mapping[str, object]) -> None:
        # MLflow reports its use unless told not to, and asks for leave to keep a store in plain files.
        os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true", MLFLOW_ALLOW_FILE_STORE="true")
        from mlflow import MlflowClient

        store = (folder / "mlruns").resolve().as_uri()
        self._client = client = MlflowClient(store, store)
        experiment = client.get_experiment_by_name(game)
        experiment_id = experiment.experiment_id if experiment else client.create_experiment(game)
        earlier = client.search_runs([experiment_id], max_results=1)
        self._id = (earlier[0] if earlier else client.create_run(experiment_id)).info.run_id
        for name, value in () if earlier else settings.items():
            client.log_param(self._id, name, value)

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        for name, value in figures.items():
            self._client.log_metric(self._id, name, float(value), step=step)

    def finish(self) -> None:
        self._client.set_terminated(self._id)
