"""Trains and certifies every run of an experiment, except for what its journal already holds."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

import relunet
from relucheck.experiments.journal import NETWORKS, Journal
from relucheck.experiments.runs import INTERVALS_PER_RUN, RunResult, Setting
from relucheck.experiments.settings import Experiment, Sweep
from relunet.training import Outcome, Run, Workers, blocks

Progress = Callable[[str, int, int], None]
"""Is told the phase, and how much of how much is done."""


class Runner:
    """`false_alarm` is shared among all sampled intervals. Networks are saved under `folder`, if there is one."""

    def __init__(
        self, experiment: Experiment, journal: Journal, folder: Path | None, false_alarm: float, progress: Progress
    ) -> None:
        self._journal, self._folder, self._progress = journal, folder, progress
        prefixes = {experiment.but(sweep=Sweep()): ""}
        for key, value, swept in experiment.swept():
            prefixes.setdefault(swept, f"{key}-{value}-")
        self.alpha = false_alarm / (len(prefixes) * experiment.repetitions * INTERVALS_PER_RUN)
        settings = {prefix: Setting(swept, self.alpha) for swept, prefix in prefixes.items()}
        self._runs = {
            f"{prefix}run-{repetition}": (setting, setting.run(repetition))
            for prefix, setting in settings.items()
            for repetition in range(experiment.repetitions)
        }
        self._outcomes = dict.fromkeys(self._runs, Outcome())
        self._trained, self._restarts = 0, sum(run.algorithm.restarts for _, run in self._runs.values())

    def train(self, workers: Workers) -> None:
        """Keeps the blocks of an interrupted command, unless they no longer fit."""
        self._progress("training", 0, self._restarts)
        recorded = self._journal.get("room") or workers.room
        trained = any(self._journal.get(name) for name in self._runs)
        workers = replace(workers, room=recorded if trained else min(recorded, workers.room))
        self._journal.put("room", workers.room)
        for (name, entry), outcome in workers.finish(self._unfinished(workers)):
            self._journal.put(entry, asdict(outcome))
            self._count(name, outcome)

    def certify(self) -> dict[Experiment, list[RunResult]]:
        """The runs of each setting, once they are trained. One that an earlier release recorded is certified anew."""
        results: dict[Experiment, list[RunResult]] = {}
        for done, (name, (setting, run)) in enumerate(self._runs.items(), start=1):
            if not (self._journal.get(name) or {}).keys() >= RunResult.model_fields.keys():
                self._journal.put(name, setting.assess(run, self._outcomes[name]).model_dump(mode="json"))
            result = RunResult.model_validate(self._journal.get(name))
            if self._folder:
                result = result.model_copy(update={"network": (path := f"{NETWORKS}/{name}.json")})
                relunet.save(setting.network(self._outcomes[name].selected), self._folder / path)
            results.setdefault(setting.experiment, []).append(result)
            self._progress("certifying", done, len(self._runs))
        return results

    def networks(self) -> list[relunet.Network]:
        """Those that the experiment as it is written selects."""
        own = ((name, setting) for name, (setting, _) in self._runs.items() if name.startswith("run-"))
        return [setting.network(self._outcomes[name].selected) for name, setting in own]

    def _unfinished(self, workers: Workers) -> Iterator[tuple[tuple[str, str], Run, range]]:
        for name, (setting, plain) in self._runs.items():
            run = None
            for block in blocks(plain, workers.device, workers.room):
                entry = f"{name}/{block.start}-{block.stop}"
                if finished := self._journal.get(entry):
                    self._count(name, Outcome.from_dict(finished))
                else:
                    run = run or setting.with_reference(plain)
                    yield (name, entry), run, block

    def _count(self, name: str, outcome: Outcome) -> None:
        self._outcomes[name] |= outcome
        self._trained += outcome.restarts
        self._progress("training", self._trained, self._restarts)
