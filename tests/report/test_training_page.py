import pytest

from relucheck import Experiment, train
from relucheck.experiments.exhibits import MOST_CURVES, fit_plot

SETTINGS = {"target": "abs(x - 1/2)", "lipschitz": 1, "architecture": [1, 4, 1], "c": 2, "learning_rate": 0.1}


@pytest.mark.parametrize(("count", "words"), [(8, "every run"), (11, "8 of the 11 runs")])
def test_the_plot_says_which_runs_it_shows_and_has_the_worst(visit, tmp_path, count, words):
    sizes = {"restarts": 8, "steps": 3, "samples": 16, "repetitions": count}
    results = train(Experiment(**SETTINGS | sizes), out=tmp_path, device="cpu")
    errors = [float(run.l1_error) for run in results.runs]
    best, *_, worst, _ = series = fit_plot(results.experiment, results.runs, results.networks).series
    assert len(series) == MOST_CURVES + 1 and best.label.endswith("best") and worst.label.endswith("worst")
    assert errors[int(worst.label.split()[1].rstrip(","))] == max(errors) > min(errors)
    page = visit(tmp_path / "index.html", 390)
    assert words in page.locator("figcaption").inner_text()
    assert "clipped" in page.locator("dt:text('Dead') + dd").inner_text()
    assert "N = 0, which selects" in page.locator("dt:text('Without steps') + dd").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
