"""Every architecture with the same short training time on the industrial split, compared with both forests."""

from architecture_runs import CLASSES, ArchitectureBenchmark, BenchmarkRun, create_benchmark_parser
from scoring import print_heading, print_row

from semseg_plugin.engine.networks.architectures import ARCHITECTURES

RUNS = {
    **{name: BenchmarkRun({"architecture": name}) for name in ARCHITECTURES},
    "ground-fcn-no-terrain": BenchmarkRun({"architecture": "ground-fcn", "variant": "no-terrain"}),
    "forest": BenchmarkRun(),
    "forest-paper": BenchmarkRun({"preset": "paper"}),
}
_COST_COLUMNS = "Parameters", "Training, s", "Points/s"


def format_costs(result: dict) -> list[str]:
    parameters = f"{result['parameters']:,}" if "parameters" in result else "-"
    return [parameters, f"{result['training']:.0f}", f"{round(result['rate'], -3):,.0f}"]


def print_report(results: dict[str, dict]) -> None:
    ground_names = [name for name in results if name.startswith("ground-fcn")]
    print_heading("Model", *CLASSES["industrial"].values(), "mIoU", "Accuracy", *_COST_COLUMNS)
    for name in sorted(results.keys() - ground_names, key=lambda name: -results[name]["mean"]):
        scores = *results[name]["ious"], results[name]["mean"], results[name]["accuracy"]
        print_row(name, *(f"{score:.1f}" for score in scores), *format_costs(results[name]))
    print_heading("Model", "Ground IoU", *_COST_COLUMNS)
    for name in ground_names:
        print_row(name, f"{results[name]['ious'][1]:.1f}", *format_costs(results[name]))


def main() -> None:
    parser = create_benchmark_parser(__doc__, 1.0)
    parser.add_argument("--runs", nargs="*", choices=RUNS, default=RUNS, metavar="RUN", help=", ".join(RUNS))
    options = parser.parse_args()
    benchmark = ArchitectureBenchmark(options.data, options.work, options.minutes, options.device)
    for name in options.runs:
        benchmark.train_model(name, RUNS[name])
        benchmark.score_model(name, RUNS[name])
    print_report({name: benchmark.get_result(name) for name in options.runs})


if __name__ == "__main__":
    main()
