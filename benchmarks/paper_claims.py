"""The claims of the three papers, with the same budget for every network and several seeds.

As in the papers, no model is given the height above the terrain or the returns.
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
from architecture_runs import CLASSES, ArchitectureBenchmark, BenchmarkRun, create_benchmark_parser
from scoring import print_heading, print_row

_POINTNET2 = {"architecture": "pointnet2-msg", "variant": ["no-terrain"], "intensity": True, "colour": True}
_TRANSFORMER = {**_POINTNET2, "architecture": "msg-transformer", "loss": "dice"}
_ENSEMBLE_MEMBERS = "transformer", "concatenation", "pointnet2-msg"
RUNS = {
    "transformer": BenchmarkRun(_TRANSFORMER),
    "concatenation": BenchmarkRun({**_TRANSFORMER, "variant": ["no-terrain", "concatenation"]}),
    "pointnet2-msg": BenchmarkRun({**_POINTNET2, "loss": "cross-entropy"}),
    "ensemble": BenchmarkRun(models=_ENSEMBLE_MEMBERS, classifying={"views": 5}),
    "ground-attention": BenchmarkRun({"architecture": "ground-aware", "variant": ["no-terrain", "fcn-ground"]}),
    "no-ground-attention": BenchmarkRun(
        {"architecture": "ground-aware", "variant": ["no-terrain", "no-ground-attention"]}
    ),
    "deepnet": BenchmarkRun({"architecture": "deepnet", "variant": ["no-terrain"]}, "oakland"),
    "image-baseline": BenchmarkRun({"architecture": "image-baseline", "variant": ["cube-map"]}, "oakland"),
    "covariance-forest": BenchmarkRun({"preset": "paper"}, "oakland"),
}
# Each claim is that its first run beats the best of the others.
CLAIMS = {
    "Transformer fusion against concatenation": ("transformer", "concatenation"),
    "Transformer fusion against PointNet++ MSG": ("transformer", "pointnet2-msg"),
    "Ensemble with augmentation against its best member": ("ensemble", *_ENSEMBLE_MEMBERS),
    "Ground-aware attention against none": ("ground-attention", "no-ground-attention"),
    "Covariance forest against DeepNet": ("covariance-forest", "deepnet"),
    "Covariance forest against the image baseline": ("covariance-forest", "image-baseline"),
}


def create_seeded_run(run: BenchmarkRun, seed: int, batch_size: int | None) -> BenchmarkRun:
    training = {**run.training, "seed": seed, **({"batch_size": batch_size} if run.is_network else {})}
    return replace(run, training=training, models=tuple(f"{name}-{seed}" for name in run.models))


def format_range(values: np.ndarray, sign: str = "") -> str:
    return f"{values.mean():{sign}.1f} ({values.min():{sign}.1f} to {values.max():{sign}.1f})"


def print_report(results: dict[str, list[dict]]) -> None:
    """`results` has the result of each seed, by run."""
    means = {name: np.array([result["mean"] for result in seeds]) for name, seeds in results.items()}
    for site, classes in CLASSES.items():
        print_heading(site.title(), *classes.values(), "mIoU", "Steps", "Last validation gain")
        for name in (name for name in results if RUNS[name].site == site):
            ious = np.mean([result["ious"] for result in results[name]], axis=0)
            costs = ["-", "-"]
            if "steps" in results[name][0]:
                steps = np.mean([result["steps"] for result in results[name]])
                gain = np.mean([np.diff(result["validation"])[-1] for result in results[name]])
                costs = [f"{round(steps, -1):,.0f}", f"{gain:+.1f}"]
            print_row(name, *(f"{iou:.1f}" for iou in ious), format_range(means[name]), *costs)
    print_heading("Claim", "Gain in mIoU")
    for claim, (first, *others) in CLAIMS.items():
        if means.keys() >= {first, *others}:
            print_row(claim, format_range(means[first] - np.max([means[name] for name in others], axis=0), "+"))


def main() -> None:
    parser = create_benchmark_parser(__doc__, 15.0)
    parser.add_argument("--runs", nargs="*", choices=RUNS, default=RUNS, metavar="RUN", help=", ".join(RUNS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--jobs", type=int, default=1, help="the number of models that train at once")
    parser.add_argument("--train-only", action="store_true")
    options = parser.parse_args()
    benchmark = ArchitectureBenchmark(options.data, options.work, options.minutes, options.device)
    runs = {
        f"{name}-{seed}": create_seeded_run(RUNS[name], seed, options.batch_size)
        for seed in options.seeds
        for name in options.runs
    }
    for site in {run.site for run in runs.values()}:
        benchmark.prepare_cloud(site, True)
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(benchmark.train_model, runs, runs.values()))
    if not options.train_only:
        for name, run in runs.items():
            benchmark.score_model(name, run)
        print_report(
            {name: [benchmark.get_result(f"{name}-{seed}") for seed in options.seeds] for name in options.runs}
        )


if __name__ == "__main__":
    main()
